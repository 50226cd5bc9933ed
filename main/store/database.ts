import Libsql from 'libsql';

const DISK_FULL = 'The disk is full, so nothing can be saved. Free some space where the data folder is, and try again.';

/** SQLite gives the second code where it cannot grow the index of its log, which it must to open the database at all. */
const FULL_CODES: unknown[] = ['SQLITE_FULL', 'SQLITE_IOERR_SHMSIZE'];

/** The error to show for one of SQLite's. */
export const explained = (error: unknown): unknown =>
  error instanceof Error && 'code' in error && FULL_CODES.includes(error.code)
    ? new Error(DISK_FULL, { cause: error })
    : error;

export type SqlValue = string | number | null;

/**
 * libsql behind a surface that avoids its traps: it aborts the process on a boolean or a lone Buffer,
 * turns a missing named parameter into NULL, and adds `_metadata` to the row that `get` returns.
 */
export class Database {
  readonly #connection: Libsql.Database;
  readonly #statements = new Map<string, Libsql.Statement>();
  #depth = 0;

  constructor(file: string) {
    this.#connection = new Libsql(file);
  }

  exec(sql: string): void {
    this.#connection.exec(sql);
  }

  run(sql: string, ...values: SqlValue[]): number {
    return this.#prepare(sql).run(values).changes;
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.#prepare(sql).all(values) as Row[];
  }

  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined {
    const row = this.#prepare(sql).get(values) as (Row & { _metadata?: unknown }) | undefined;
    if (row === undefined) return undefined;
    const { _metadata, ...columns } = row;
    return columns as Row;
  }

  /** All or nothing. Inside another transaction it joins that one. */
  transaction<Result>(work: () => Result): Result {
    if (this.#depth > 0) return work();
    this.exec('BEGIN IMMEDIATE');
    this.#depth++;
    try {
      const result = work();
      this.exec('COMMIT');
      return result;
    } catch (error) {
      // After a full disk SQLite has rolled back by itself.
      if (this.#connection.inTransaction) this.exec('ROLLBACK');
      throw explained(error);
    } finally {
      this.#depth--;
    }
  }

  /** A transaction that is on the disk when it returns; others survive a crash of the app, but not a power cut. */
  durably<Result>(work: () => Result): Result {
    this.exec('PRAGMA synchronous = FULL');
    try {
      return this.transaction(work);
    } finally {
      this.exec('PRAGMA synchronous = NORMAL');
    }
  }

  close(): void {
    this.#statements.clear();
    this.#connection.close();
  }

  #prepare(sql: string): Libsql.Statement {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.#connection.prepare(sql);
      this.#statements.set(sql, statement);
    }
    return statement;
  }
}
