import { once } from 'node:events';
import { dirname, join } from 'node:path';
import { app, BrowserWindow, dialog, nativeTheme, protocol, session, shell } from 'electron';
import { type HostAction, isWebAddress } from '../../main/contract/host.ts';
import { readPage } from '../host/pages.ts';
import { rememberPlace, savedPlace } from './window-place.ts';

/** A page that dies again this soon is left for the person to reload. */
const CRASH_LOOP_MS = 10_000;
const SCHEME = 'roundtable';
export const PAGE = `${SCHEME}://app/`;

/** Must run before the app is ready. The page has an origin of its own, so it needs none of `file:`'s privileges. */
export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

export function prepareSession(): void {
  protocol.handle(SCHEME, async ({ url }) => {
    const { body, ...init } = await readPage(new URL(url).pathname);
    return new Response(body, init);
  });
  const isAllowed = (permission: string) => permission === 'clipboard-sanitized-write';
  session.defaultSession.setPermissionCheckHandler((_page, permission) => isAllowed(permission));
  session.defaultSession.setPermissionRequestHandler((_page, permission, answer) => answer(isAllowed(permission)));
  // Off macOS the spell checker downloads its dictionaries from Google.
  if (process.platform !== 'darwin') session.defaultSession.setSpellCheckerLanguages([]);
}

function createWindow(): BrowserWindow {
  const { bounds, maximized } = savedPlace();
  const window = new BrowserWindow({
    ...bounds,
    minWidth: 640,
    minHeight: 480,
    title: 'Roundtable',
    autoHideMenuBar: true,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#141518' : '#ffffff',
    webPreferences: {
      preload: join(import.meta.dirname, 'preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      spellcheck: process.platform === 'darwin',
    },
  });
  void window.loadURL(PAGE);
  if (maximized) window.maximize();
  rememberPlace(window);

  const page = window.webContents;
  page.setWindowOpenHandler(({ url }) => {
    if (isWebAddress(url)) void shell.openExternal(url);
    return { action: 'deny' };
  });
  page.on('will-navigate', (event) => {
    // The page may reload itself, and go nowhere else.
    if (event.url !== page.getURL()) event.preventDefault();
  });
  let crashedAt = 0;
  page.on('render-process-gone', () => {
    if (Date.now() - crashedAt > CRASH_LOOP_MS) page.reload();
    crashedAt = Date.now();
  });
  return window;
}

/** The app's one window. Closing it only puts it away, so it lasts as long as the app. */
export class MainWindow {
  readonly native = createWindow();
  /** Actions that wait for the page to listen; null once it does. */
  #waiting: HostAction[] | null = [];
  /** Left to itself, the folder dialog would start in Downloads each time. */
  #dialogFolder = app.getPath('home');

  constructor() {
    this.native.webContents.on('did-navigate', () => {
      this.#waiting ??= [];
    });
  }

  show(action?: HostAction): void {
    if (this.native.isDestroyed()) return;
    if (this.native.isMinimized()) this.native.restore();
    this.native.show();
    if (action && this.#waiting) this.#waiting.push(action);
    else if (action) this.native.webContents.send('action', action);
  }

  async hide(): Promise<void> {
    // On macOS, hiding a full-screen window leaves its space behind, black.
    if (process.platform === 'darwin' && this.native.isFullScreen()) {
      this.native.setFullScreen(false);
      await once(this.native, 'leave-full-screen');
    }
    this.native.hide();
  }

  pageListens(): void {
    for (const action of this.#waiting ?? []) this.native.webContents.send('action', action);
    this.#waiting = null;
  }

  async chooseFolder(): Promise<string | null> {
    this.show();
    const { filePaths } = await dialog.showOpenDialog(this.native, {
      defaultPath: this.#dialogFolder,
      properties: ['openDirectory', 'createDirectory'],
    });
    const [folder = null] = filePaths;
    if (folder) this.#dialogFolder = dirname(folder);
    return folder;
  }

  async openFolder(): Promise<void> {
    const path = await this.chooseFolder();
    if (path) this.show({ type: 'open-folder', path });
  }
}
