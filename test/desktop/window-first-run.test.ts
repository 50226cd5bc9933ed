import { join } from 'node:path';
import { expect, test } from 'vitest';
import { drop } from '../support/app.ts';
import { provide } from '../support/main-job.ts';
import { makeSandbox } from '../support/sandbox.ts';
import { faultsOf, openRoom, openWindow } from '../support/window.ts';

test('a folder that is dropped before any model exists waits for one', async () => {
  const { config } = await provide('openai-chat', () => ({ text: 'It adds.' }));
  const sandbox = makeSandbox({ files: { 'sum.js': '' } });
  const { page, dialog, log, send, button, errors } = await openWindow(sandbox);
  await page.getByRole('heading', { name: 'Welcome to Roundtable' }).waitFor();
  await page.setViewportSize({ width: 640, height: 480 });
  await expect.poll(async () => (await button('Try the scripted demo').boundingBox()).y).toBeLessThan(460);
  await page.setViewportSize({ width: 1440, height: 900 });

  // As an image that is dragged out of a web page: it has no path, and an empty one would mean the app's own folder.
  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([''], 'cat.png'));
    window.dispatchEvent(new DragEvent('drop', { dataTransfer }));
  });
  await page.getByRole('alert').getByText('cat.png is not a folder').waitFor();

  await drop(page, [join(sandbox.workspace, 'sum.js')]);
  await page.getByRole('alert').getByText('is a file').waitFor();
  await drop(page, [sandbox.workspace]);
  await page.getByText('To open project').waitFor();
  expect(await page.getByRole('alert').count()).toBe(0);
  expect(await faultsOf(page)).toEqual([]);
  await page.reload();

  await button('Set up a model').click();
  await button('Add provider').click();
  await button('Custom endpoint').click();
  await dialog.getByLabel('API key').fill(config.apiKey);
  await dialog.getByLabel('Name').fill('My server');
  await dialog.getByLabel('Base URL').fill('no address');
  await button('Add').click();
  await dialog.getByRole('alert').waitFor();
  await dialog.getByLabel('Base URL').fill(config.baseUrl);
  await dialog.getByRole('alert').waitFor({ state: 'detached' });
  await button('Add').click();
  await page.getByRole('heading', { name: 'My-server' }).waitFor();
  await button('Add model').click();
  await dialog.getByRole('textbox').fill('m');
  await page.keyboard.press('Enter');

  await button('Open project').click();
  await send('What does it do?');
  await log.getByText('It adds.').waitFor();

  await button('New room').click();
  await button('Start without one').click();
  await page.getByPlaceholder('Message the room').waitFor();
  await page.keyboard.press('ControlOrMeta+n');
  await page.getByRole('main').getByRole('button', { name: 'project' }).waitFor();
  expect(await button('scratch').count()).toBe(0);
  expect(errors).toEqual([]);
});

test("a failure leads to its seat's provider, in view even in the smallest window", async () => {
  const { page, send, button } = await openRoom({
    lead: () => ({}),
    tester: () => ({ status: 401, message: 'Incorrect API key.' }),
  });
  await page.setViewportSize({ width: 640, height: 480 });
  await send('@tester go.');
  await button('Check models').click();
  const keys = page.getByRole('region', { name: 'tester' }).getByRole('listitem').first();
  await expect.poll(() => keys.evaluate((row) => row.getBoundingClientRect().bottom)).toBeLessThan(480);
});
