import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { electronFlags, findElectron } from '../../build/machine.mjs';
import { root } from '../../build/prepare.mjs';
import { clickMenu, clickTray, launchApp, resize, trayItem } from '../support/app.ts';
import { runCli, startCli } from '../support/cli.ts';
import { heldScript, soloSandbox } from '../support/main-job.ts';
import { descendantsOf, isCodex, stillRunning } from '../support/processes.ts';
import { makeSandbox } from '../support/sandbox.ts';

const ready = (app) => expect.poll(() => trayItem(app, 'Quit')).toBeTruthy();
const onWindow = (app, method: string) =>
  app.evaluate(({ BrowserWindow }, name) => BrowserWindow.getAllWindows()[0][name](), method);

async function send(page, text: string) {
  await page.getByRole('textbox', { name: 'Message' }).fill(text);
  await page.keyboard.press('Enter');
}

/** Puts the window in the background, and gives the way to read the notifications from then on. */
async function noteNotifications(app) {
  await app.evaluate(({ Notification, BrowserWindow }) => {
    globalThis.told = [];
    Notification.prototype.show = function () {
      globalThis.told.push([this.title, this.body]);
    };
    // With no window manager a window never loses the focus.
    BrowserWindow.getAllWindows()[0].isFocused = () => false;
  });
  return () => app.evaluate(() => globalThis.told);
}

/** Quits, presses `button` in the question that follows, and gives that question. */
const quitAnswering = (app, button: string) =>
  app.evaluate(
    ({ app, dialog }, label) =>
      new Promise((asked) => {
        dialog.showMessageBox = async (_window, { message, buttons }) => {
          asked(message);
          await new Promise(setImmediate);
          return { response: buttons.indexOf(label) };
        };
        app.quit();
      }),
    button,
  );

/** The app, opened on the project, with a seat at work. */
async function launchWorking() {
  const { script, release } = heldScript({ text: 'All done.' });
  const { sandbox, provider } = await soloSandbox(script);
  const launched = await launchApp(sandbox, { args: ['project'] });
  await send(launched.page, 'Think.');
  await expect.poll(() => provider.requests.length).toBe(1);
  await expect.poll(() => trayItem(launched.app, 'Working')).toBeTruthy();
  return { ...launched, sandbox, provider, release };
}

test('the page has no Node, runs no injected script, and stays where it is', async () => {
  const { app, page, errors } = await launchApp(makeSandbox());
  await ready(app);
  expect(errors).toEqual([]);
  await app.evaluate(({ shell }) => {
    globalThis.opened = [];
    shell.openExternal = async (url) => void globalThis.opened.push(url);
  });
  const seen = await page.evaluate(() => {
    document.head.append(Object.assign(document.createElement('script'), { textContent: 'window.ran = true' }));
    for (const url of ['file:///', 'https://example.com/']) window.open(url);
    location.href = 'roundtable://elsewhere/';
    return [typeof require, typeof process, window.ran];
  });
  expect(seen).toEqual(['undefined', 'undefined', undefined]);
  await expect.poll(() => app.evaluate(() => globalThis.opened)).toEqual(['https://example.com/']);
  expect(app.windows().map((window) => new URL(window.url()).host)).toEqual(['app']);
});

test('another window gets no answer from the main process', async () => {
  const { app } = await launchApp(makeSandbox());
  const answer = await app.evaluate(
    async ({ BrowserWindow }, preload) => {
      const stranger = new BrowserWindow({ webPreferences: { preload } });
      await stranger.loadURL('roundtable://app/nothing');
      return stranger.webContents.executeJavaScript('roundtable.chooseFolder().catch(String)');
    },
    join(root, 'dist/preload.cjs'),
  );
  expect(answer).toContain('own page');
});

test('a source file is opened, and one that could run is only shown', async () => {
  const sandbox = makeSandbox({ files: { 'a.ts': '', 'b.command': '' } });
  const { app, page } = await launchApp(sandbox);
  await app.evaluate(({ shell }) => {
    globalThis.done = [];
    shell.openPath = async () => globalThis.done.push('opened') && '';
    shell.showItemInFolder = () => globalThis.done.push('shown');
  });
  for (const name of ['a.ts', 'b.command']) {
    await page.evaluate((path) => window.roundtable.openPath(path), join(sandbox.workspace, name));
  }
  expect(await app.evaluate(() => globalThis.done)).toEqual(['opened', 'shown']);
});

test('a second launch hands its folder to the first, menus reach the page, and the size is remembered', async () => {
  const { sandbox } = await soloSandbox();
  const first = await launchApp(sandbox);
  await ready(first.app);
  await onWindow(first.app, 'hide');
  const options = { cwd: sandbox.root, env: sandbox.env, stdio: 'ignore' };
  expect(await once(spawn(findElectron().path, [...electronFlags, root, 'project'], options), 'exit')).toEqual([
    0,
    null,
  ]);
  await first.page.getByRole('textbox', { name: 'Message' }).waitFor();
  expect(await onWindow(first.app, 'isVisible')).toBe(true);
  expect((await runCli(sandbox, ['rooms', '--json'])).objects).toMatchObject([{ workspace: sandbox.workspace }]);

  await clickMenu(first.app, 'View', 'Usage');
  await first.page.getByRole('heading', { name: 'Usage', exact: true }).waitFor();
  await resize(first.app, 801, 602);
  await expect.poll(() => first.page.evaluate(() => innerWidth)).toBe(801);
  await first.quit();
  expect(await onWindow((await launchApp(sandbox)).app, 'getContentSize')).toEqual([801, 602]);
});

test('work goes on behind a closed window, keeps the machine awake, and ends in a notification', async () => {
  const { app, release } = await launchWorking();
  const isAwake = () => app.evaluate(({ powerSaveBlocker }) => [0, 1].some((id) => powerSaveBlocker.isStarted(id)));
  expect(await isAwake()).toBe(true);
  const told = await noteNotifications(app);
  await onWindow(app, 'close');
  await expect.poll(() => trayItem(app, 'Working')).toBeTruthy();
  release();
  await expect.poll(told).toEqual([['project is done', expect.stringMatching(/All done/)]]);
  await expect.poll(isAwake).toBe(false);
});

test('an approval, a pause and a question each call the person back', async () => {
  const answers = [
    { calls: [{ name: 'write', input: { path: '.git/note', content: 'x' } }] },
    { calls: [{ name: 'say', input: { to: 'you', text: 'Which one?', asks: true } }] },
  ];
  const { sandbox } = await soloSandbox(() => answers.shift() ?? {}, { budgets: { requests: 1 } });
  const { app, page } = await launchApp(sandbox, { args: ['project'] });
  await ready(app);
  const told = await noteNotifications(app);
  const titles = async () => (await told()).map(([title]) => title.replace('project ', ''));
  await send(page, 'Write.');
  await expect.poll(titles).toEqual(['needs your approval']);
  await expect.poll(() => trayItem(app, 'project: needs you')).toBeTruthy();

  const [{ approvals }] = (await runCli(sandbox, ['show', 'project', '--json'])).objects;
  await runCli(sandbox, ['approve', 'project', approvals[0].id]);
  await expect.poll(titles).toEqual(['needs your approval', 'is paused']);
  expect(existsSync(join(sandbox.workspace, '.git/note'))).toBe(true);
  await runCli(sandbox, ['run', '--max-requests', '9']);
  await expect.poll(titles).toEqual(['needs your approval', 'is paused', 'has a question']);
});

test('quitting in mid-work asks first, pauses the work and leaves no process', async () => {
  const { app, sandbox, ended } = await launchWorking();
  const children = descendantsOf(app.process().pid);
  expect(children.filter(isCodex)).toHaveLength(1);
  expect(await quitAnswering(app, 'Keep Working')).toContain('1 room');
  expect((await runCli(sandbox, ['rooms', '--json'])).objects).toMatchObject([{ status: 'working' }]);
  await quitAnswering(app, 'Quit');
  await ended;
  await expect.poll(() => stillRunning(children)).toEqual([]);
  expect((await runCli(sandbox, ['rooms', '--json'])).objects).toMatchObject([{ status: 'paused' }]);
});

test('quitting pauses the work even though a guest keeps the engine up, and coming back calls it off', async () => {
  const { app, sandbox, release } = await launchWorking();
  const guest = startCli(sandbox, ['proxy', '--port', '0']);
  await guest.printed(/already running/);
  await quitAnswering(app, 'Quit');
  await expect.poll(() => onWindow(app, 'isVisible')).toBe(false);
  const statuses = async () => (await runCli(sandbox, ['rooms', '--json'])).objects.map(({ status }) => status);
  expect(await statuses()).toEqual(['paused']);
  release();

  await clickTray(app, 'Open Roundtable');
  await expect.poll(() => onWindow(app, 'isVisible')).toBe(true);
  await onWindow(app, 'hide');
  guest.child.kill('SIGTERM');
  await guest.ended;
  await startCli(sandbox, ['proxy', '--port', '0']).printed(/already running|token is in/);
  expect(await onWindow(app, 'isDestroyed')).toBe(false);
});

test('the folder dialog starts at home, and then beside the last choice', async () => {
  const sandbox = makeSandbox();
  const { app, page } = await launchApp(sandbox);
  const home = await app.evaluate(({ app, dialog }, choice) => {
    globalThis.starts = [];
    dialog.showOpenDialog = async (_window, { defaultPath }) => {
      globalThis.starts.push(defaultPath);
      return { filePaths: [choice] };
    };
    return app.getPath('home');
  }, sandbox.workspace);
  await page.evaluate(() => window.roundtable.chooseFolder().then(window.roundtable.chooseFolder));
  expect(await app.evaluate(() => globalThis.starts)).toEqual([home, sandbox.root]);
});

test('no process is left after SIGKILL', async () => {
  const { app } = await launchWorking();
  const children = descendantsOf(app.process().pid);
  expect(children.filter(isCodex)).toHaveLength(1);
  app.process().kill('SIGKILL');
  await expect.poll(() => stillRunning(children)).toEqual([]);
});

test('the app takes over from a command that was killed, and then outstays its own guest', async () => {
  const { sandbox } = await soloSandbox();
  const owner = startCli(sandbox, ['proxy', '--port', '0']);
  await owner.printed(/http:/);
  const { app, page, ended } = await launchApp(sandbox, { args: ['project'] });
  await page.getByRole('textbox', { name: 'Message' }).waitFor();
  await Promise.all([page.waitForEvent('load'), owner.child.kill('SIGKILL')]);
  await send(page, 'Still there?');
  await page.getByRole('log').getByText('Done.').waitFor();

  const guest = startCli(sandbox, ['proxy', '--port', '0']);
  await guest.printed(/already running/);
  await app.evaluate(({ app }) => app.quit());
  await expect.poll(() => onWindow(app, 'isVisible')).toBe(false);
  guest.child.kill('SIGTERM');
  expect([(await guest.ended).code, await ended]).toEqual([0, [0, null]]);
});

test('started from a dock, it takes keys from the login shell, even a slow one', async () => {
  const { sandbox, provider } = await soloSandbox();
  const config = { defaultProvider: 'p', providers: { p: { ...provider.config, apiKey: '$P_KEY' } } };
  writeFileSync(sandbox.configFile, JSON.stringify(config));
  for (const profile of ['.bash_profile', '.zprofile']) {
    writeFileSync(join(sandbox.userHome, profile), `sleep 3.5\nexport P_KEY=${provider.keys[0]}\n`);
  }
  await ready((await launchApp({ ...sandbox, env: { ...sandbox.env, TERM: '' } })).app);
  expect((await runCli(sandbox, ['run', 'Hi.'])).code).toBe(0);
});
