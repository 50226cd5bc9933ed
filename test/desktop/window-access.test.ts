import { expect, test } from 'vitest';
import { soloSandbox } from '../support/main-job.ts';
import { seedLedger } from '../support/requests.ts';
import { faultsOf, openWindow } from '../support/window.ts';

test('axe finds no serious fault on any screen in either theme, and each fits 640×480', async () => {
  const { sandbox } = await soloSandbox();
  seedLedger(sandbox.home, { count: 60 });
  const { page, log, sidebar, inspector, dialog, composer, button, errors } = await openWindow(sandbox);
  const faults = [];

  async function check(screen) {
    await page
      .getByRole('progressbar', { name: 'Loading', includeHidden: true })
      .first()
      .waitFor({ state: 'detached' });
    faults.push(...(await faultsOf(page)).map((fault) => `${screen}, ${fault}`));
  }

  async function checkAndClose(name, shown = dialog) {
    await shown.waitFor();
    await check(name);
    await page.keyboard.press('Escape');
    await shown.waitFor({ state: 'hidden' });
  }

  async function checkNarrow(screen) {
    await page.setViewportSize({ width: 640, height: 480 });
    await button('Show sidebar').waitFor();
    const beyond = await page
      .getByRole('main')
      .evaluate((main) =>
        [...main.querySelectorAll('button, input, textarea')]
          .filter((part) => part.getBoundingClientRect().right > 640)
          .map((part) => part.outerHTML),
      );
    faults.push(...beyond.map((part) => `${screen}, narrow: ${part}`));
    await page.setViewportSize({ width: 1440, height: 900 });
  }

  await page.getByRole('radio', { name: /Solo/ }).waitFor();
  await check('welcome');

  await button('Try the scripted demo').click();
  await page.getByRole('heading', { name: 'Scripted demo' }).waitFor();
  expect(await page.locator('header').getByText('Scripted demo').count()).toBe(1);
  await log.getByRole('button', { name: 'Review' }).waitFor({ timeout: 90_000 });
  await inspector
    .getByRole('button', { name: /^\d:\d\d Edit/ })
    .first()
    .click();
  await check('room');
  await checkNarrow('room');
  await log.getByRole('button', { name: 'Review' }).click();
  await button('Undo exchange').waitFor();
  await check('changes');
  await inspector.getByRole('tab', { name: 'Usage' }).click();
  await inspector.getByText('Requests').first().waitFor();
  await check('room usage');

  await composer.pressSequentially('@');
  await checkAndClose('completion', page.getByRole('listbox'));
  await page.getByRole('list', { name: 'Seats' }).getByRole('button').first().click();
  await dialog.getByRole('combobox', { name: 'Model' }).click();
  await checkAndClose('model picker', page.getByRole('listbox'));
  await checkAndClose('seat editor');
  await button('Room actions').click();
  await page.getByRole('menuitem', { name: 'Room settings' }).click();
  await checkAndClose('room settings');
  await page.keyboard.press('ControlOrMeta+k');
  await checkAndClose('palette');
  await page.keyboard.press('ControlOrMeta+/');
  await checkAndClose('shortcuts');

  for (const screen of ['New room', 'Usage', 'Models', 'Delegation', 'Settings']) {
    await sidebar.getByRole('button', { name: screen, exact: true }).click();
    await page.getByRole('heading', { name: screen, level: 1 }).waitFor();
    await check(screen);
    await checkNarrow(screen);
  }
  expect([...faults, ...errors]).toEqual([]);
}, 240_000);
