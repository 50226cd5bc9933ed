// Makes the pictures in docs/images: `npm run screenshots`.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { root } from '../../build/prepare.mjs';
import { Ledger } from '../../main/store/ledger.ts';
import { startEngine } from '../support/engine.ts';
import { provide } from '../support/main-job.ts';
import { seedLedger } from '../support/requests.ts';
import { makeSandbox } from '../support/sandbox.ts';
import { openWindow } from '../support/window.ts';
import { FILES, OTHER_ROOMS, PROVIDERS, TEAM } from './scene.ts';

const DAY = 86_400_000;
const FULL = { width: 1440, height: 900 };

async function shoot(page, name, colorScheme) {
  await page.emulateMedia({ colorScheme });
  await page.mouse.move(120, 600);
  await page.getByRole('progressbar', { name: 'Loading', includeHidden: true }).first().waitFor({ state: 'detached' });
  await page.waitForTimeout(700);
  expect(await page.locator('body').innerText()).not.toMatch(/roundtable-|\(deleted\)|Jump to latest/);
  await page.screenshot({ path: join(root, 'docs/images', `${name}.png`) });
}

async function startProviders() {
  const providers = {};
  for (const [id, { adapter, model, script }] of Object.entries(PROVIDERS)) {
    const { config } = await provide(adapter, script);
    const local = id === 'ollama';
    providers[id] = {
      ...config,
      models: [model],
      contextWindow: local ? 32_000 : 200_000,
      modelCosts: { [model]: local ? { input: 0, output: 0 } : config.modelCosts.m },
    };
  }
  return providers;
}

/** Two weeks of made-up requests, booked to rooms that exist. */
function seedHistory(home, rooms) {
  const { record } = Ledger.prototype;
  const booking = vi.spyOn(Ledger.prototype, 'record').mockImplementation(function (row) {
    record.call(this, { ...row, room: rooms[Math.floor(Math.sqrt(row.exchange % rooms.length ** 2))] });
  });
  seedLedger(home, { count: 1_800 });
  booking.mockRestore();
}

test('the welcome screen', async () => {
  const { openrouter: _, ...others } = await startProviders();
  const { page } = await openWindow(makeSandbox({ config: { providers: others } }));
  await page.setViewportSize(FULL);
  await page.getByText('Ready').first().waitFor();
  await shoot(page, 'welcome', 'dark');
});

test('a room at work, and the other screens', async () => {
  const config = {
    providers: await startProviders(),
    subagentEffortCap: 'medium',
    budgets: { cost: 2, dailyCost: 20 },
  };
  const sandbox = makeSandbox({ config, files: FILES });
  const folder = (name) => join(sandbox.root, 'code', name);
  cpSync(sandbox.workspace, folder('ledger-api'), { recursive: true });
  execFileSync('git', ['init', '--quiet', '--initial-branch=fix/retries'], { cwd: folder('ledger-api') });

  const engine = startEngine(sandbox);
  const rooms = [];
  const now = Date.now();
  for (const [place, [project, name, message]] of OTHER_ROOMS.entries()) {
    vi.useFakeTimers({ toFake: ['Date'], now: now - (OTHER_ROOMS.length - place) * DAY });
    mkdirSync(folder(project), { recursive: true });
    const agents = [{ name: 'lead', model: 'openrouter/kimi-k2' }];
    const room = await engine.createRoom(agents, { name, workspace: folder(project) });
    await room.ask(message);
    rooms.push((await room.call('room.get')).id);
  }
  vi.useRealTimers();
  await engine.createRoom(TEAM, { name: 'Webhook retries', workspace: folder('ledger-api') });
  await engine.close();
  seedHistory(sandbox.home, rooms);

  const { page, sidebar, log, inspector, send, button, errors } = await openWindow(sandbox);
  await page.setViewportSize(FULL);
  await sidebar.getByTitle('Webhook retries').click();
  await send('Webhook retries are charging some customers twice. Find the cause and fix it.');
  await log.getByText('Done').waitFor({ timeout: 90_000 });
  await send('Close that gap too, and have the tester prove it under load.');
  await log.getByText('stop one worker mid-charge and check that').waitFor({ timeout: 90_000 });
  await inspector
    .getByRole('button', { name: /\(cap\)/ })
    .first()
    .click();
  await page.evaluate(() => document.activeElement.blur());
  await shoot(page, 'room', 'dark');

  await button('Pause').click();
  await inspector.getByRole('tab', { name: 'Changes' }).click();
  await shoot(page, 'changes', 'light');

  await page.getByRole('list', { name: 'Seats' }).getByRole('button').first().click();
  await shoot(page, 'seat', 'dark');
  await button('Cancel').click();

  await page.setViewportSize({ width: 640, height: 480 });
  await shoot(page, 'narrow', 'dark');
  await page.setViewportSize(FULL);

  for (const [screen, theme] of [
    ['Usage', 'dark'],
    ['Delegation', 'light'],
    ['Models', 'dark'],
  ]) {
    await sidebar.getByRole('button', { name: screen }).click();
    await page.getByRole('heading', { name: screen, level: 1 }).waitFor();
    await shoot(page, screen.toLowerCase(), theme);
  }
  expect(errors).toEqual([]);
});
