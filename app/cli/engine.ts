import { once } from 'node:events';
import type { Api } from '../../main/contract/api.ts';
import { plural } from '../../main/contract/format.ts';
import { note } from './output.ts';

export interface Context {
  /** The data folder. */
  home: string;
  /** False when the engine is another process's, and so has that one's environment and working folder. */
  owner: boolean;
  /** Starts Codex ahead of the first seat. */
  warm(): void;
  /** From this call on, Ctrl-C or a termination signal resolves the promise; a second one ends the process. */
  interrupted(): Promise<NodeJS.Signals>;
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Runs a command on the data folder's engine: the one that is running, else one of its own. */
export async function withEngine<Result>(run: (api: Api, context: Context) => Promise<Result>): Promise<Result> {
  const [{ openDataFolder }, { connectEngine }] = await Promise.all([
    import('../host/data-folder.ts'),
    import('../host/connection.ts'),
  ]);
  const home = openDataFolder(process.env);
  const connection = await connectEngine({ home, env: process.env });
  let listening = new AbortController();
  const interrupted = () => {
    listening.abort();
    const mine = new AbortController();
    listening = mine;
    return new Promise<NodeJS.Signals>((resolve) => {
      const signals = SIGNALS.map((name) => once(process, name, { signal: mine.signal }).then(() => name));
      Promise.race(signals).then(
        (name) => {
          mine.abort();
          resolve(name);
        },
        () => {},
      );
    });
  };

  try {
    const { api, owner, warm, lost } = connection;
    return await Promise.race([
      run(api, { home, owner, warm, interrupted }),
      lost.then((error) => Promise.reject(error)),
    ]);
  } finally {
    if (connection.guests > 0) {
      const guests = plural(connection.guests, 'other Roundtable process', 'other Roundtable processes');
      const patience = setTimeout(() => note(`Keeping the engine up for ${guests}. Ctrl-C ends it now.`), 500);
      await Promise.race([connection.idle(), interrupted()]);
      clearTimeout(patience);
    }
    listening.abort();
    await connection.close();
  }
}
