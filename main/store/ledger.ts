import { plural } from '../contract/format.ts';
import { messageOf } from '../contract/refusal.ts';
import { dayOf, NO_USAGE, type RequestRow, sumOf, type Usage, usageOf } from '../contract/usage.ts';
import type { Database } from './database.ts';
import {
  budgetTokensOf,
  decodeRequest,
  encodeRequest,
  REQUEST_COLUMNS,
  SAVE_REQUEST,
  type StoredRequest,
  USAGE_SUMS,
  whereAll,
} from './ledger-rows.ts';

const BATCH_MS = 100;
const RETRY_MS = 5_000;

/** The requests of a room with `from <= at < until`. */
interface RoomRequests {
  room: string;
  exchange?: number;
  seat?: string;
  from?: number;
  until?: number;
}

/**
 * The record of upstream requests. Rows wait in memory for the next batch, and for as long as the disk refuses them.
 * The reads here write nothing and count the waiting rows, so budgets hold on a full disk too.
 */
export class Ledger {
  readonly #database: Database;
  readonly #waiting = new Map<string, RequestRow>();
  readonly #roomNames = new Map<string, string>();
  readonly #unsavedNames = new Set<string>();
  readonly #listeners = new Set<(row: RequestRow) => void>();
  #timer: NodeJS.Timeout | undefined;
  #writeError: string | null = null;

  constructor(database: Database) {
    this.#database = database;
    // A data folder has one engine, so whatever still streams was left by a crash.
    const left = database.all<StoredRequest>(`SELECT ${REQUEST_COLUMNS} FROM requests WHERE state = 'streaming'`);
    for (const stored of left) this.record({ ...decodeRequest(stored), state: 'cut' });
  }

  /** Says why rows are not reaching the disk, while that is so. */
  get problem(): string | null {
    if (this.#writeError === null) return null;
    return (
      `The usage of ${plural(this.#waiting.size, 'request')} could not be saved: ${this.#writeError}. ` +
      'Free some disk space before Roundtable quits, or it is lost.'
    );
  }

  /** Called at a request's start, with no tokens yet, and again at its end, under the same id. */
  record(row: RequestRow): void {
    const snapshot = { ...row };
    this.#waiting.set(row.id, snapshot);
    this.#flushIn(BATCH_MS);
    for (const listener of this.#listeners) listener(snapshot);
  }

  /** Keeps a room's name for reports, which outlive the room. */
  nameRoom(room: string, name: string): void {
    if (this.#roomNames.get(room) === name) return;
    this.#roomNames.set(room, name);
    this.#unsavedNames.add(room);
    this.#flushIn(BATCH_MS);
  }

  onRow(listener: (row: RequestRow) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Writes what waits. It never throws: a failure becomes `problem`, and the rows are tried again. */
  flush(): void {
    this.#stopTimer();
    if (this.#waiting.size + this.#unsavedNames.size === 0) return;
    try {
      this.#database.transaction(() => this.#write());
      this.#waiting.clear();
      this.#unsavedNames.clear();
      this.#writeError = null;
    } catch (error) {
      const known = this.#writeError !== null;
      this.#writeError = messageOf(error);
      if (!known) console.error(this.problem);
      this.#flushIn(RETRY_MS);
    }
  }

  close(): void {
    // So that a last failure is told again, with the final count.
    this.#writeError = null;
    this.flush();
    this.#stopTimer();
  }

  usage(requests: RoomRequests): Usage {
    const { where, values, waiting } = this.#select(requests);
    const sql = `SELECT count(*) AS requests, ${USAGE_SUMS} FROM requests WHERE ${where}`;
    return sumOf(NO_USAGE, [...this.#database.all<Usage>(sql, ...values), ...waiting.map(usageOf)]);
  }

  /** The seat's own latest request, not a sub-agent's. */
  last(requests: RoomRequests): RequestRow | undefined {
    const { where, values, waiting } = this.#select(requests);
    const sql = `SELECT ${REQUEST_COLUMNS} FROM requests WHERE ${where} AND NOT subagent
      ORDER BY at DESC, rowid DESC LIMIT 1`;
    const stored = this.#database.all<StoredRequest>(sql, ...values).map(decodeRequest);
    return [...stored, ...waiting.filter((row) => !row.subagent)].sort((a, b) => a.at - b.at).at(-1);
  }

  /** What counts against a room's budgets. Requests under way count too. */
  spent(room: string, from: number): { requests: number; cost: number; tokens: number } {
    type Spent = ReturnType<Ledger['spent']>;
    const { where, values, waiting } = this.#select({ room, from });
    const sql = `SELECT count(*) AS requests, total(billedCost) AS cost, total(budgetTokens) AS tokens
      FROM requests WHERE ${where}`;
    return sumOf({ requests: 0, cost: 0, tokens: 0 }, [
      ...this.#database.all<Spent>(sql, ...values),
      ...waiting.map((row) => ({ requests: 1, cost: usageOf(row).cost, tokens: budgetTokensOf(row) })),
    ]);
  }

  /** Billed dollars, over all rooms and other callers. */
  costToday(): number {
    const today = dayOf(Date.now());
    const sql = `SELECT total(billedCost) AS cost FROM usage_sums WHERE span = 'day' AND period = ?`;
    let cost = this.#database.get<{ cost: number }>(sql, today)?.cost ?? 0;
    for (const row of this.#waiting.values()) if (dayOf(row.at) === today) cost += usageOf(row).cost;
    return cost;
  }

  /** The waiting rows that match, and the condition for the stored ones that they do not replace. */
  #select({ room, exchange, seat, from = 0, until = Number.MAX_SAFE_INTEGER }: RoomRequests) {
    const waiting = [...this.#waiting.values()].filter(
      (row) =>
        row.room === room &&
        (exchange === undefined || row.exchange === exchange) &&
        (seat === undefined || row.seat === seat) &&
        row.at >= from &&
        row.at < until,
    );
    const stored = whereAll({
      'room = ?': room,
      'exchange = ?': exchange,
      'seat = ?': seat,
      'at >= ?': from,
      'at < ?': until,
      'id NOT IN (SELECT value FROM json_each(?))': JSON.stringify(waiting.map((row) => row.id)),
    });
    return { ...stored, waiting };
  }

  #write(): void {
    for (const row of this.#waiting.values()) this.#database.run(SAVE_REQUEST, ...encodeRequest(row));
    for (const room of this.#unsavedNames) {
      this.#database.run('REPLACE INTO usage_rooms VALUES (?, ?)', room, this.#roomNames.get(room) ?? room);
    }
  }

  #flushIn(ms: number): void {
    this.#timer ??= setTimeout(() => this.flush(), ms).unref();
  }

  #stopTimer(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }
}
