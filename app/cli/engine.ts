import type { Api } from '../../main/contract/api.ts';
import { plural } from '../../main/contract/format.ts';
import { note } from './output.ts';
import { interrupted } from './signals.ts';

interface Context {
  /** The data folder. */
  home: string;
  /** False when the engine is another process's, and so has that one's environment and working folder. */
  owner: boolean;
  /** From this call on, Ctrl-C or a termination signal resolves the promise; a second one ends the process. */
  interrupted(): Promise<NodeJS.Signals>;
  /** Rejects if the engine's owner ends first. So does `withEngine`: race it only to clean up. */
  lost: Promise<never>;
}

/** Runs a command on the data folder's engine: the one that is running, else one of its own. */
export async function withEngine<Result>(run: (api: Api, context: Context) => Promise<Result>): Promise<Result> {
  const [{ openDataFolder }, { connectEngine }] = await Promise.all([
    import('../host/data-folder.ts'),
    import('../host/connection.ts'),
  ]);
  const home = openDataFolder(process.env);
  const connection = await connectEngine({ home, env: process.env });
  const lost = connection.lost.then((error) => Promise.reject(error));

  try {
    const { api, owner } = connection;
    return await Promise.race([run(api, { home, owner, interrupted, lost }), lost]);
  } finally {
    if (connection.guests() > 0) {
      const guests = plural(connection.guests(), 'other Roundtable process', 'other Roundtable processes');
      const patience = setTimeout(() => note(`Keeping the engine up for ${guests}. Ctrl-C ends it now.`), 500);
      await Promise.race([connection.idle(), interrupted()]);
      clearTimeout(patience);
    }
    await connection.close();
  }
}
