import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export interface Place {
  /** The data folder. */
  home: string;
  env: NodeJS.ProcessEnv;
}

/** Every folder and file that a Codex reads on our account. */
export function paths({ home, env }: Place) {
  const codexHome = resolve(home, 'codex');
  const hostHome = (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir();
  const ownHome = resolve(env.CODEX_HOME || join(hostHome, '.codex'));
  return {
    /** The seats' `CODEX_HOME`. */
    codexHome,
    /** Their `HOME`, since Codex also looks for skills there. */
    userHome: join(codexHome, 'home'),
    /** Their working directory, which stays empty. */
    cwd: join(codexHome, 'empty'),
    catalogs: join(codexHome, 'catalogs'),
    /** What each binary said of itself, and the catalog made for it. */
    probes: join(codexHome, 'probes'),
    /** A sign-in made in the app, or else a link to the person's own. */
    seatAuth: join(codexHome, 'auth.json'),
    /** The `CODEX_HOME` for signing in and out. */
    signInHome: join(codexHome, 'sign-in'),
    signInAuth: join(codexHome, 'sign-in', 'auth.json'),
    /** Exists while the person's config.toml holds our lines, so that they can be undone after a crash. */
    connection: join(codexHome, 'connection.json'),
    hostHome,
    /** The `CODEX_HOME` of the person's own Codex. */
    ownHome,
    ownAuth: join(ownHome, 'auth.json'),
    ownConfig: join(ownHome, 'config.toml'),
  };
}
