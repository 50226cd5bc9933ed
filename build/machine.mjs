// What this machine offers for showing the interface.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { root } from './prepare.mjs';

const DOWNLOAD_PATIENCE_MS = 600_000;

const onPath = (name) =>
  (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);

export const hasDisplay = process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

/** The command that gives a program a display of its own, where there is one. */
export const virtualDisplay = onPath('xvfb-run') ? ['xvfb-run', '-a', '-s', '-screen 0 1600x1000x24'] : undefined;

/** Chromium will not start as root inside its sandbox. */
export const electronFlags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];

/** `{path}`, or `{problem}`. The electron package downloads its binary when it is first asked for the path. */
export function findElectron() {
  const options = { cwd: root, encoding: 'utf8', timeout: DOWNLOAD_PATIENCE_MS };
  const asked = spawnSync(process.execPath, ['-p', 'require("electron")'], options);
  if (asked.status !== 0) return { problem: 'Electron could not be downloaded' };
  const path = asked.stdout.trim().split('\n').at(-1);
  const tried = spawnSync(path, ['-e', '0'], { ...options, env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' } });
  if (tried.status === 0) return { path };
  return { problem: `Electron does not start (${tried.error?.message ?? tried.stderr.trim().split('\n')[0]})` };
}

export const findChromium = () =>
  [
    process.env.CHROMIUM_PATH,
    ...['chromium', 'google-chrome', 'chromium-browser'].map(onPath),
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
  ].find((path) => path && existsSync(path));
