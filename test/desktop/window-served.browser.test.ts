import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { launchBrowser } from '../support/app.ts';
import { startCli } from '../support/cli.ts';
import { soloSandbox } from '../support/main-job.ts';
import { partsOf } from '../support/window.ts';

/** Keeps the page's calls from the server until `window.release()`. */
const holdCalls = (page) =>
  page.evaluate(() => {
    const { send } = WebSocket.prototype;
    const held = [];
    WebSocket.prototype.send = function (frame) {
      held.push(() => send.call(this, frame));
    };
    window.release = () => {
      WebSocket.prototype.send = send;
      for (const call of held) call();
    };
  });

test('the folder picker and the completion follow what is typed, however late the server answers', async () => {
  const { sandbox } = await soloSandbox();
  for (const name of ['api', 'Apps', 'web']) mkdirSync(join(sandbox.userHome, 'code', name), { recursive: true });
  writeFileSync(join(sandbox.userHome, 'code/api/notes.txt'), '');
  const { page } = await launchBrowser(sandbox);
  const { dialog, composer, button } = partsOf(page);
  const field = dialog.getByRole('textbox', { name: 'Folder' });
  await button('Choose folder').click();

  await field.fill(join(sandbox.userHome, 'nowhere/'));
  await dialog.getByText('does not exist').waitFor();
  expect(await button('Open').isDisabled()).toBe(true);

  await field.fill(join(sandbox.userHome, 'code/ap'));
  await button('Apps').waitFor();
  expect(await button('web').count()).toBe(0);
  await holdCalls(page);
  await button('api').click();
  await expect.poll(() => field.inputValue()).toBe(join(sandbox.userHome, 'code/api'));
  await button('Open').click();
  await page.evaluate(() => window.release());
  await page.getByRole('heading', { name: 'api' }).waitFor();

  await composer.pressSequentially('@no');
  await page.getByRole('option', { name: 'notes.txt' }).waitFor();
  await holdCalls(page);
  await composer.pressSequentially('de');
  expect(await page.getByRole('option').count()).toBe(0);
});

test('messages that are sent while the server is down wait in sight, each by itself', async () => {
  const { sandbox } = await soloSandbox(() => ({}));
  const { page, server, url } = await launchBrowser(sandbox);
  const { composer, log, send, button } = partsOf(page);
  await button('Start without one').click();
  await composer.waitFor();
  server.child.kill('SIGKILL');
  await page.getByText('The connection to Roundtable is lost').waitFor();

  await send('One.');
  await composer.pressSequentially('Two.\nHalf a thou');
  await page.getByText('Sending… One.').waitFor();
  await page.getByText('Sending… Two.').waitFor();

  startCli(sandbox, ['serve', '--port', new URL(url).port]);
  await page.waitForEvent('load');
  await expect.poll(() => log.getByRole('article').locator('p').allInnerTexts()).toEqual(['One.', 'Two.']);
  expect(await composer.inputValue()).toBe('Half a thou');
});

test('queued messages leave the composer in view, and come back in their order when refused', async () => {
  const { sandbox } = await soloSandbox(() => ({}));
  const { page } = await launchBrowser(sandbox);
  const { composer, send, button } = partsOf(page);
  await button('Start without one').click();
  await composer.waitFor();
  await page.setViewportSize({ width: 640, height: 480 });
  await holdCalls(page);
  const tooLong = ['One', 'Two'].map((name) => `${name} ${'x'.repeat(265_000)}`);
  for (const text of [...tooLong, ...'abcdefg']) await send(text);
  await page.getByText('Sending… g').waitFor();
  expect(await button('Send').evaluate((element) => element.getBoundingClientRect().bottom - innerHeight)).toBeLessThan(
    0,
  );
  expect((await page.getByRole('heading', { name: 'New room' }).boundingBox()).y).toBeGreaterThan(0);

  await composer.fill('Three');
  await page.evaluate(() => window.release());
  await page.getByText('Sending…').first().waitFor({ state: 'detached' });
  await page.getByRole('alert').getByText('Not sent').waitFor();
  expect((await composer.inputValue()).replace(/ x+/g, '')).toBe('One\n\nTwo\n\nThree');
});

test('a proxy that cannot listen says so above the composer, until a retry starts it', async () => {
  const { sandbox } = await soloSandbox();
  const [fault, preload] = ['fault', 'preload.cjs'].map((name) => join(sandbox.root, name));
  writeFileSync(fault, '');
  // Of the engine's servers only the proxy keeps its connections for longer than a minute.
  writeFileSync(
    preload,
    `const { prototype } = require('node:http').Server;
    const { listen } = prototype;
    prototype.listen = function (...args) {
      if (this.keepAliveTimeout < 60_000 || !require('node:fs').existsSync(${JSON.stringify(fault)})) return listen.apply(this, args);
      process.nextTick(() => this.emit('error', Object.assign(new Error(), { code: 'EMFILE' })));
      return this;
    };`,
  );
  sandbox.env.NODE_OPTIONS = `--require ${JSON.stringify(preload)}`;
  const { page } = await launchBrowser(sandbox);
  const { sidebar, log, send, button } = partsOf(page);
  await button('Start without one').click();
  await page.getByRole('alert').getByText('EMFILE').waitFor();
  await sidebar.getByText('Proxy failed').waitFor();

  rmSync(fault);
  await button('Retry').click();
  await sidebar.getByText('Ready').waitFor();
  await send('Go.');
  await log.getByText('Done.').waitFor();
  expect(await page.getByRole('alert').count()).toBe(0);
});
