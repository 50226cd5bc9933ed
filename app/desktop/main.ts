import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { app, dialog, Menu } from 'electron';
import { messageOf } from '../../main/contract/refusal.ts';
import { openDataFolder } from '../host/data-folder.ts';
import { AppEngine } from './engine.ts';
import { preferKeyring } from './environment.ts';
import { answerWindow } from './ipc.ts';
import { MainWindow, prepareSession, registerScheme } from './window.ts';

/** The page's head start on the tray and on Codex, which would compete with it for the processor. */
const FIRST_SCREEN_MS = 600;

/** The folders on the command line. Unpackaged, they follow Electron's own arguments and the app's folder. */
function folderArguments(): string[] {
  const paths = process.argv
    .slice(1)
    .filter((argument) => !argument.startsWith('-'))
    .map((argument) => (argument.startsWith('file://') ? fileURLToPath(argument) : resolve(argument)));
  return process.defaultApp ? paths.slice(Math.max(paths.indexOf(app.getAppPath()), 0) + 1) : paths;
}

function fail(error: unknown): void {
  console.error(messageOf(error));
  dialog.showErrorBox('Roundtable cannot start', messageOf(error));
  app.exit(1);
}

async function openWindow(home: string): Promise<MainWindow> {
  await app.whenReady();
  prepareSession();
  const window = new MainWindow();
  const engine = new AppEngine(home).on('error', fail).on('takeover', () => window.native.reload());
  answerWindow(window, engine);
  app.once('will-quit', (event) => {
    event.preventDefault();
    engine.connection.then((connection) => connection.close()).finally(() => app.exit());
  });

  Promise.all([engine.connection, once(window.native.webContents, 'did-stop-loading')])
    .then(() => sleep(FIRST_SCREEN_MS))
    .then(async () => (await import('./habits.ts')).takeUpHabits(engine, window))
    .catch(console.error);
  return window;
}

async function launch(): Promise<void> {
  const home = openDataFolder(process.env);
  // Electron keeps one instance for each of these folders.
  const userData = join(home, 'desktop');
  mkdirSync(userData, { recursive: true });
  app.setPath('userData', userData);
  const folders = folderArguments();
  if (!app.requestSingleInstanceLock({ folders })) return app.exit();
  registerScheme();
  preferKeyring();
  // Windows shows notifications only under the id that the installer registered.
  if (process.platform === 'win32') app.setAppUserModelId('app.roundtable.desktop');
  // Spares Electron building its own, which ours replaces.
  Menu.setApplicationMenu(null);

  const opening = openWindow(home);
  const show = async (paths: string[]) => {
    const window = await opening;
    window.show();
    for (const path of paths) window.show({ type: 'open-folder', path });
  };
  app.on('second-instance', (_event, _argv, _cwd, data) => show((data as { folders: string[] } | null)?.folders ?? []));
  app.on('activate', () => show([]));
  app.on('open-file', (event, path) => {
    event.preventDefault();
    void show([path]);
  });
  await show(folders);
}

// Not awaited: Electron becomes ready only after this module has run.
launch().catch(fail);
