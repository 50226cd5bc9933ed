import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { launchBrowser } from '../support/app.ts';
import { runCli, startCli } from '../support/cli.ts';
import { mainJobSandbox, provide, soloSandbox } from '../support/main-job.ts';
import { makeSandbox } from '../support/sandbox.ts';

async function openFolder(page, folder: string) {
  await page.getByRole('button', { name: 'Choose folder' }).click();
  await page.getByRole('textbox', { name: 'Folder' }).fill(folder);
  await page.getByRole('button', { name: 'Open', exact: true }).click();
}

async function send(page, text: string) {
  await page.getByRole('textbox', { name: 'Message' }).fill(text);
  await page.keyboard.press('Enter');
}

test('the main job passes in a browser', async () => {
  const { sandbox, isMended } = await mainJobSandbox();
  const { page, errors } = await launchBrowser(sandbox);
  await openFolder(page, sandbox.workspace);
  await send(page, 'Fix add.');
  for (const text of ['It adds now.', 'Fixed, and the reviewer agrees.']) {
    await page.getByRole('log').getByText(text).waitFor();
  }
  expect([isMended(), errors]).toEqual([true, []]);
});

test('a wrong token is refused, and so is a page of another origin that has the right one', async () => {
  const sandbox = makeSandbox();
  const { page, url } = await launchBrowser(sandbox);
  const socket = `${url.replace('http', 'ws')}socket?session=s`;
  const opens = (address) =>
    page.evaluate(
      (target) =>
        new Promise((resolve) =>
          Object.assign(new WebSocket(target), { onopen: () => resolve(true), onerror: () => resolve(false) }),
        ),
      address,
    );
  const token = readFileSync(join(sandbox.home, 'token'), 'utf8').trim();
  expect([await opens(socket), await opens(socket.replace(token, 'wrong'))]).toEqual([true, false]);
  expect((await page.goto(url.replace(token, 'wrong'))).status()).toBe(401);

  await page.goto((await provide('openai-chat', undefined)).config.baseUrl);
  expect(await opens(socket)).toBe(false);
});

test('a message sent while the server is down arrives once when it is back', async () => {
  const { sandbox } = await soloSandbox();
  const { page, server, url } = await launchBrowser(sandbox);
  await openFolder(page, sandbox.workspace);
  await page.getByRole('textbox', { name: 'Message' }).waitFor();
  server.child.kill('SIGKILL');
  await page.getByText('The connection to Roundtable is lost').waitFor();
  await send(page, 'Are you there?');

  startCli(sandbox, ['serve', '--port', new URL(url).port]);
  await page.getByRole('log').getByText('Done.').waitFor();
  const { objects } = await runCli(sandbox, ['log', 'project', '--json']);
  expect(objects.filter(({ kind }) => kind === 'said').map(({ text }) => text)).toEqual(['Are you there?', 'Done.']);
  expect(await page.getByRole('textbox', { name: 'Message' }).inputValue()).toBe('');
});
