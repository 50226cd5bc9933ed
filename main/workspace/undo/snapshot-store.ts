import type { Database } from '../../store/database.ts';
import type { Claims } from './claims.ts';

export interface Entry {
  /** Changes whenever the file does. 0 where the file must be read to be sure. */
  stamp: number;
  state: string;
}

/** A command that may be changing files. */
export interface Writer {
  room: string;
  seat: string;
  root: string;
  /** Null once its exchange has closed. */
  exchange: number | null;
  /** A tool call is waiting for it. In the background, a change is as likely to be the person's. */
  attended: boolean;
  /** Lost in a crash. */
  claims?: Claims;
}

const PAGE = 1_000;

/** One workspace's snapshot in the database, so that a restart neither reads every file again nor forgets a command. */
export class SnapshotStore {
  readonly #database: Database;
  readonly #id: number;
  readonly #unsaved = new Map<string, Entry | undefined>();

  constructor(database: Database, root: string) {
    this.#database = database;
    const upsert = `INSERT INTO snapshots (root, used_at, writers) VALUES (?, ?, '[]')
      ON CONFLICT (root) DO UPDATE SET used_at = excluded.used_at`;
    database.run(upsert, root, Date.now());
    this.#id = database.get<{ id: number }>('SELECT id FROM snapshots WHERE root = ?', root)?.id ?? 0;
  }

  /** Those that were running when the app last ended. */
  static interruptedWriters(database: Database): Writer[] {
    const rows = database.all<{ writers: string }>("SELECT writers FROM snapshots WHERE writers <> '[]'");
    return rows.flatMap(({ writers }) => JSON.parse(writers) as Writer[]);
  }

  static dropUnusedSince(database: Database, time: number): number {
    const unused = "FROM snapshots WHERE used_at < ? AND writers = '[]'";
    return database.transaction(() => {
      database.run(`DELETE FROM snapshot_entries WHERE snapshot IN (SELECT id ${unused})`, time);
      return database.run(`DELETE ${unused}`, time);
    });
  }

  static *allStates(database: Database): Generator<string> {
    for (const { id } of database.all<{ id: number }>('SELECT id FROM snapshots')) {
      for (const [, , state] of entriesOf(database, id)) yield state;
    }
  }

  entries(): Generator<Row> {
    return entriesOf(this.#database, this.#id);
  }

  set(path: string, entry: Entry | undefined): void {
    this.#unsaved.set(path, entry);
  }

  flush(): void {
    if (this.#unsaved.size === 0) return;
    const rows = [...this.#unsaved];
    this.#database.transaction(() => {
      this.#database.run(
        'INSERT OR REPLACE INTO snapshot_entries SELECT ?, value ->> 0, value ->> 1, value ->> 2 FROM json_each(?)',
        this.#id,
        JSON.stringify(rows.flatMap(([path, entry]) => (entry ? [[path, entry.stamp, entry.state]] : []))),
      );
      this.#database.run(
        'DELETE FROM snapshot_entries WHERE snapshot = ? AND path IN (SELECT value FROM json_each(?))',
        this.#id,
        JSON.stringify(rows.flatMap(([path, entry]) => (entry ? [] : [path]))),
      );
    });
    this.#unsaved.clear();
  }

  saveWriters(writers: Writer[]): void {
    const update = 'UPDATE snapshots SET writers = ?, used_at = ? WHERE id = ?';
    this.#database.run(update, JSON.stringify(writers), Date.now(), this.#id);
  }
}

type Row = [path: string, stamp: number, state: string];

/** In order of path, so a folder comes before what it holds. */
function* entriesOf(database: Database, snapshot: number): Generator<Row> {
  const select = `SELECT json_group_array(json_array(path, stamp, state)) AS page
    FROM (SELECT * FROM snapshot_entries WHERE snapshot = ? AND path > ? ORDER BY path LIMIT ${PAGE})`;
  for (let after: string | undefined = ''; after !== undefined; ) {
    const rows: Row[] = JSON.parse(database.get<{ page: string }>(select, snapshot, after)?.page ?? '[]');
    yield* rows;
    after = rows.at(-1)?.[0];
  }
}
