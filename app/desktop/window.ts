import { join } from 'node:path';
import { BrowserWindow, nativeTheme, protocol, session, shell } from 'electron';
import { type HostAction, isWebAddress } from '../../main/contract/host.ts';
import { readPage } from '../host/pages.ts';
import { rememberPlace, savedPlace } from './window-place.ts';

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

/** The app's one window, which is made again when it is wanted after being closed. */
export class MainWindow {
  readonly #onCreate: (window: BrowserWindow) => void;
  #window: BrowserWindow | undefined;
  /** Actions that wait for the page to listen; null once it does. */
  #waiting: HostAction[] | null = [];

  constructor(onCreate: (window: BrowserWindow) => void) {
    this.#onCreate = onCreate;
  }

  get current(): BrowserWindow | undefined {
    return this.#window;
  }

  show(action?: HostAction): BrowserWindow {
    this.#window ??= this.#create();
    if (this.#window.isMinimized()) this.#window.restore();
    this.#window.show();
    if (action && this.#waiting) this.#waiting.push(action);
    else if (action) this.#window.webContents.send('action', action);
    return this.#window;
  }

  pageListens(): void {
    for (const action of this.#waiting ?? []) this.#window?.webContents.send('action', action);
    this.#waiting = null;
  }

  #create(): BrowserWindow {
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
    const page = window.webContents;
    page.setWindowOpenHandler(({ url }) => {
      if (isWebAddress(url)) void shell.openExternal(url);
      return { action: 'deny' };
    });
    page.on('will-navigate', (event) => event.preventDefault());
    page.on('did-navigate', () => {
      this.#waiting ??= [];
    });
    page.on('render-process-gone', (_event, { reason }) => {
      if (reason === 'crashed' || reason === 'oom' || reason === 'killed') page.reload();
    });
    window.on('closed', () => {
      this.#window = undefined;
      this.#waiting = [];
    });
    void window.loadURL(PAGE);
    if (maximized) window.maximize();
    rememberPlace(window);
    this.#onCreate(window);
    return window;
  }
}
