import { once } from 'node:events';
import { _electron, chromium, type ElectronApplication, type Page } from 'playwright';
import { expect } from 'vitest';
import { findChromium } from '../../build/machine.mjs';
import { root } from '../../build/prepare.mjs';
import { startCli } from './cli.ts';
import { cleanUp, type Sandbox } from './sandbox.ts';

/** What a page logs as an error or throws, breaches of the content security policy included. */
function errorsOf(page: Page): string[] {
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  return errors;
}

/** Launches the built desktop app, or a packaged one. It is ended with the test. */
export async function launchApp(sandbox: Sandbox, { args = [], executablePath = undefined, cwd = sandbox.root } = {}) {
  const app = await _electron.launch({
    args: executablePath ? args : [root, ...args],
    executablePath,
    cwd,
    env: sandbox.env,
    colorScheme: null,
  });
  const process = app.process();
  const ended = once(process, 'exit');
  /** Ends the app as a logout would, with no question asked. */
  const quit = async () => {
    process.kill('SIGTERM');
    await ended;
  };
  cleanUp(async () => {
    const deadline = setTimeout(() => process.kill('SIGKILL'), 10_000);
    await quit();
    clearTimeout(deadline);
  });
  const page = await app.firstWindow();
  const errors = errorsOf(page);
  // Electron has no way to read a tray's menu back, so note each one that is set. A change of theme redraws the tray.
  await app.evaluate(({ Tray, nativeTheme }) => {
    const { setContextMenu } = Tray.prototype;
    Tray.prototype.setContextMenu = function (menu) {
      globalThis.trayMenu = menu;
      setContextMenu.call(this, menu);
    };
    nativeTheme.emit('updated');
  });
  return { app, page, errors, quit, ended };
}

/** Runs `roundtable serve`, and opens it in Chromium. Both are ended with the test. */
export async function launchBrowser(sandbox: Sandbox, { args = ['--port', '0'], ...options } = {}) {
  const server = startCli(sandbox, ['serve', ...args], options);
  const [url] = await server.printed(/http:\S+(?=\n)/);
  const browser = await chromium.launch({ executablePath: findChromium() });
  cleanUp(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const errors = errorsOf(page);
  await page.goto(url);
  return { server, url, browser, page, errors };
}

/** Drops files or folders on the page, as a file manager does. */
export async function drop(page: Page, paths: string[], at = { x: 320, y: 240 }): Promise<void> {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: paths, dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await session.send('Input.dispatchDragEvent', { type, ...at, data });
  }
  await session.detach();
}

export const resize = (app: ElectronApplication, width: number, height: number) =>
  app.evaluate(({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0].setContentSize(...size), [width, height]);

/** Finds a menu's item by the start of each label on the way to it, and clicks it or only describes it. */
function reach({ Menu }, { menu, labels, click }) {
  let items = (menu === 'tray' ? globalThis.trayMenu : Menu.getApplicationMenu())?.items ?? [];
  let item = null;
  for (const label of labels) {
    item = items.find((candidate) => candidate.label.replace('&', '').startsWith(label));
    if (!item) return null;
    items = item.submenu?.items ?? [];
  }
  if (click) item.click();
  return { label: item.label, checked: item.checked, enabled: item.enabled };
}

/** `{label, checked, enabled}`, or null where the tray has no such item. */
export const trayItem = (app: ElectronApplication, ...labels: string[]) =>
  app.evaluate(reach, { menu: 'tray', labels, click: false });

const clicker =
  (menu: string) =>
  (app: ElectronApplication, ...labels: string[]) =>
    expect.poll(() => app.evaluate(reach, { menu, labels, click: true }), { message: labels.join(' > ') }).toBeTruthy();

export const clickTray = clicker('tray');
export const clickMenu = clicker('application');
