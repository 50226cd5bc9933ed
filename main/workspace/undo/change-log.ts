import type { Doubt } from '../../contract/changes.ts';
import type { Database } from '../../store/database.ts';
import { kindOf, partsOf, type State } from './contents.ts';

export interface ExchangeKey {
  room: string;
  exchange: number;
}

/** All that one exchange did to one path. */
export interface Change extends ExchangeKey {
  path: string;
  before: State;
  after: State;
  seats: string[];
  doubt: Doubt | null;
  undone: boolean;
  lines?: { added: number; removed: number };
}

type Row = Omit<Change, 'seats' | 'doubt' | 'undone' | 'lines'> & {
  seats: string;
  shared: number;
  undone: number;
  added: number | null;
  removed: number;
};

/** The column `shared` holds the index. */
const DOUBTS = [null, 'shared', 'unsure'] as const;
const COLUMNS = 'room, exchange, path, before, after, seats, shared, undone, added, removed';
/** Long lists are read a page at a time, so that the caller can rest between rows. */
const PAGE = 200;
const OF_EXCHANGE = 'FROM changes WHERE room = ? AND exchange = ?';
/** `isFile`, for SQL. */
const IS_FILE = "(before NOT LIKE 'folder%' OR after NOT LIKE 'folder%')";
const EXPIRED = 'Its checkpoint has expired, so its changes can no longer be shown or undone.';

/** Folders are restored with the files, and never listed. */
export const isFile = ({ before, after }: Change): boolean =>
  [before, after].some((state) => state !== null && kindOf(state) !== 'folder');

export class ChangeLog {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** Adds one step to what an exchange has done to a path. */
  record(step: Omit<Change, 'undone'>): void {
    const earlier = this.find(step, step.path);
    if (!earlier || earlier.undone) {
      this.save({ ...step, undone: false });
      return;
    }
    this.save({
      ...step,
      before: earlier.before,
      seats: [...new Set([...earlier.seats, ...step.seats])],
      doubt: earlier.after !== step.before || earlier.doubt === 'shared' ? 'shared' : (step.doubt ?? earlier.doubt),
      undone: false,
    });
  }

  save({ room, exchange, path, before, after, seats, doubt, undone, lines }: Change): void {
    if (before === after) {
      this.#database.run(`DELETE ${OF_EXCHANGE} AND path = ?`, room, exchange, path);
      return;
    }
    this.#database.run(
      `INSERT OR REPLACE INTO changes (${COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      ...[room, exchange, path, before, after, JSON.stringify(seats), DOUBTS.indexOf(doubt), Number(undone)],
      ...[lines?.added ?? null, lines?.removed ?? null],
    );
  }

  /** Changes nothing where the path has changed again since it was counted. */
  saveLines({ room, exchange, path, before, after }: Change, lines: { added: number; removed: number }): void {
    this.#database.run(
      'UPDATE changes SET added = ?, removed = ? WHERE room = ? AND exchange = ? AND path = ? AND before IS ? AND after IS ?',
      ...[lines.added, lines.removed, room, exchange, path, before, after],
    );
  }

  find({ room, exchange }: ExchangeKey, path: string): Change | undefined {
    const row = this.#database.get<Row>(`SELECT ${COLUMNS} ${OF_EXCHANGE} AND path = ?`, room, exchange, path);
    return row && toChange(row);
  }

  /** In order of path, so a folder comes before what it holds. */
  *of({ room, exchange }: ExchangeKey): Generator<Change> {
    const select = `SELECT ${COLUMNS} ${OF_EXCHANGE} AND path > ? ORDER BY path LIMIT ${PAGE}`;
    for (let after: string | undefined = ''; after !== undefined; ) {
      const rows: Row[] = this.#database.all(select, room, exchange, after);
      yield* rows.map(toChange);
      after = rows.at(-1)?.path;
    }
  }

  /** Those that changed files or may have, newest first; with `undone`, those that have a file in that state. */
  exchanges(room: string, undone?: boolean): number[] {
    const select = `SELECT DISTINCT exchange FROM changes
      WHERE room = ?1 AND undone = coalesce(?2, undone) AND ${IS_FILE}
      UNION SELECT exchange FROM change_gaps WHERE room = ?1 AND ?2 IS NULL ORDER BY exchange DESC`;
    const rows = this.#database.all<ExchangeKey>(select, room, undone === undefined ? null : Number(undone));
    return rows.map(({ exchange }) => exchange);
  }

  gapOf({ room, exchange }: ExchangeKey): string | null {
    const select = 'SELECT reason FROM change_gaps WHERE room = ? AND exchange = ?';
    return this.#database.get<{ reason: string }>(select, room, exchange)?.reason ?? null;
  }

  noteGap({ room, exchange }: ExchangeKey, reason: string): void {
    this.#database.run('INSERT OR REPLACE INTO change_gaps VALUES (?, ?, ?)', room, exchange, reason);
  }

  forget(room: string): void {
    this.#database.run('DELETE FROM changes WHERE room = ?', room);
    this.#database.run('DELETE FROM change_gaps WHERE room = ?', room);
  }

  /** Oldest first. A change that is saved meanwhile becomes the newest, so in this order none is missed. */
  *all(): Generator<Change> {
    const select = `SELECT rowid, ${COLUMNS} FROM changes WHERE rowid > ? ORDER BY rowid LIMIT ${PAGE}`;
    for (let after: number | undefined = 0; after !== undefined; ) {
      const rows: (Row & { rowid: number })[] = this.#database.all(select, after);
      yield* rows.map(toChange);
      after = rows.at(-1)?.rowid;
    }
  }

  expire(key: ExchangeKey): void {
    this.#database.transaction(() => {
      this.#database.run(`DELETE ${OF_EXCHANGE}`, key.room, key.exchange);
      this.noteGap(key, EXPIRED);
    });
  }
}

/** The bytes that the store holds for a change. */
export const sizeOf = ({ before, after }: Change): number =>
  [before, after].reduce((sum, state) => sum + (state && kindOf(state) === 'file' ? partsOf(state).size : 0), 0);

function toChange({ seats, shared, undone, added, removed, ...rest }: Row): Change {
  const lines = added === null ? undefined : { added, removed };
  return { ...rest, seats: JSON.parse(seats), doubt: DOUBTS[shared] ?? null, undone: undone === 1, lines };
}
