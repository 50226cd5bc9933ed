import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, onTestFinished } from 'vitest';

const leftovers = [];
afterAll(async () => {
  for (const end of leftovers.reverse()) await end();
});

/** Runs `end` after the current test or, when called outside one, after the file. */
export function cleanUp(end: () => unknown): void {
  try {
    onTestFinished(async () => void (await end()));
  } catch {
    leftovers.push(end);
  }
}

const INHERITED = /^(PATH|PATHEXT|DISPLAY|XAUTHORITY|WAYLAND_DISPLAY|XDG_RUNTIME_DIR|SystemRoot|ComSpec|TEMP|TMPDIR)$/i;

export type Sandbox = ReturnType<typeof makeSandbox>;

/**
 * A person's machine in a temporary folder: a HOME, a data folder with `config`, a project with `files`, and an
 * environment that holds none of the real one's keys.
 */
export function makeSandbox({ config = undefined, files = {}, env = {} } = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'roundtable-')));
  cleanUp(() => rmSync(root, { recursive: true, force: true, maxRetries: 5 }));
  const [userHome, home, workspace] = ['user', 'data', 'project'].map((name) => join(root, name));
  for (const folder of [userHome, home, workspace]) mkdirSync(folder);
  const configFile = join(home, 'config.json');
  if (config) writeFileSync(configFile, typeof config === 'string' ? config : JSON.stringify(config, null, 2));
  for (const [name, content] of Object.entries<string>(files)) {
    mkdirSync(dirname(join(workspace, name)), { recursive: true });
    writeFileSync(join(workspace, name), content);
  }
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name)));
  return {
    root,
    userHome,
    home,
    workspace,
    configFile,
    env: {
      ...inherited,
      TERM: 'xterm',
      HOME: userHome,
      USERPROFILE: userHome,
      ROUNDTABLE_HOME: home,
      // Keeps the app from asking the usual ports for the machine's own model servers.
      ROUNDTABLE_LOCAL_SERVERS: 'none',
      ...env,
    },
  };
}
