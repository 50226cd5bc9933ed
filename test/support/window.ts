import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Locator, Page } from 'playwright';
import { launchApp, resize } from './app.ts';
import { startRoom } from './engine.ts';

/** The parts of the room screen, found as a screen reader finds them. */
export function partsOf(page: Page) {
  const composer = page.getByRole('textbox', { name: 'Message' });
  return {
    composer,
    log: page.getByRole('log'),
    sidebar: page.getByRole('navigation'),
    inspector: page.getByRole('complementary', { name: 'Inspector' }),
    dialog: page.getByRole('dialog'),
    button: (name: string | RegExp) => page.getByRole('button', { name, exact: true }),
    async send(text: string) {
      await composer.fill(text);
      await composer.press('Enter');
    },
  };
}

export async function openWindow(sandbox) {
  const launched = await launchApp(sandbox);
  await resize(launched.app, 1440, 900);
  return { ...launched, ...partsOf(launched.page) };
}

/** The app, open on a room of scripted seats. `prepare({room, engine})` may fill it before the app starts. */
export async function openRoom(seats, { prepare = async (_started) => {}, ...options } = {}) {
  const started = await startRoom(seats, options);
  await prepare(started);
  const { name } = await started.room.call('room.get');
  await started.engine.close();
  const window = await openWindow(started.sandbox);
  await window.sidebar.getByTitle(name, { exact: true }).click();
  await window.composer.waitFor();
  return { ...window, sandbox: started.sandbox, providers: started.providers };
}

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

/** What axe finds serious or critical on the page as it is, in each theme. */
export async function faultsOf(page: Page): Promise<string[]> {
  await page.evaluate(`if (!window.axe) {${AXE}\n}; 0`);
  const faults = [];
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(() => window.axe.run({ preload: false, resultTypes: ['violations'] }));
    for (const { id, impact, nodes } of violations) {
      if (impact !== 'serious' && impact !== 'critical') continue;
      faults.push(...nodes.map(({ html, failureSummary }) => `${colorScheme}: ${id}: ${html} ${failureSummary}`));
    }
  }
  return faults;
}

export const isFocused = (part: Locator) => part.evaluate((element) => element === document.activeElement);

export async function tabTo(part: Locator): Promise<void> {
  for (let presses = 0; !(await isFocused(part)); presses++) {
    if (presses === 80) throw new Error(`Tab never reaches ${part}.`);
    await part.page().keyboard.press('Tab');
  }
}
