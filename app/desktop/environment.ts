import { delimiter } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { app, safeStorage } from 'electron';
import type { SecretCipher } from '../../main/settings/secrets.ts';

/** A shell that loads version managers can take seconds on a machine that has just started. */
const SHELL_PATIENCE_MS = 10_000;

async function loginShellEnvironment(): Promise<NodeJS.ProcessEnv> {
  const { shellEnv } = await import('shell-env');
  return Promise.race([shellEnv(), sleep(SHELL_PATIENCE_MS, {}, { ref: false })]);
}

/** The environment that the person has in a terminal: started from a dock or a menu, an app lacks their PATH and keys. */
export async function personalEnvironment(): Promise<NodeJS.ProcessEnv> {
  // There every program inherits it, and a copy would no longer find `Path` under PATH.
  if (process.platform === 'win32') return process.env;
  const inTerminal = process.env.TERM && !['dumb', 'linux'].includes(process.env.TERM);
  const { ELECTRON_RUN_AS_NODE, APPDIR, ...env } = {
    ...process.env,
    ...(!inTerminal && (await loginShellEnvironment())),
  };
  // An AppImage puts its own folders first in these, which breaks the person's tools.
  for (const name of APPDIR ? ['PATH', 'LD_LIBRARY_PATH', 'XDG_DATA_DIRS'] : []) {
    const theirs = env[name]?.split(delimiter).filter((folder) => !folder.startsWith(APPDIR as string));
    env[name] = theirs?.join(delimiter) || undefined;
  }
  return env;
}

/** Must run before the app is ready. On a Linux desktop that it does not know, Chromium tries no keyring at all. */
export function preferKeyring(): void {
  if (process.platform !== 'linux' || app.commandLine.hasSwitch('password-store')) return;
  if (!process.env.XDG_CURRENT_DESKTOP?.includes('KDE'))
    app.commandLine.appendSwitch('password-store', 'gnome-libsecret');
}

/**
 * The system keychain, where there is one. Only Linux is asked now: macOS would prompt the person for it.
 * Electron 46 drops these synchronous calls; see "Upgrading Electron" in docs/packaging.md.
 */
export function keychain(): SecretCipher | undefined {
  if (process.platform === 'linux' && !safeStorage.isEncryptionAvailable()) return undefined;
  return { encrypt: (text) => safeStorage.encryptString(text), decrypt: (data) => safeStorage.decryptString(data) };
}
