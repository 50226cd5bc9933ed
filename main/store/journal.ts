import { createHash } from 'node:crypto';
import { type Entry, isMessage } from '../contract/journal.ts';
import { Refusal } from '../contract/refusal.ts';
import type { RoomStatus, RoomSummary } from '../contract/rooms.ts';
import { apply } from '../room/apply.ts';
import { decide, type RoomCommand } from '../room/kernel.ts';
import { emptyRoom, openExchange, type RoomState } from '../room/state.ts';
import type { Database } from './database.ts';
import { ENTRY_COLUMNS, type EntryRow, toEntry } from './entries.ts';

const SNAPSHOT_EVERY = 100;

export interface Commit {
  /** What this write appended: nothing where its key was used before. */
  entries: Entry[];
  /** The message that it made, now or the first time. */
  message?: Entry;
}

export const digestOf = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('base64url').slice(0, 22);

/** One room's journal and its fold. A write is decided against `state`, and is on the disk when `commit` returns. */
export class Journal {
  readonly #database: Database;
  #state: RoomState;
  #snapshotSeq: number;

  constructor(
    database: Database,
    readonly room: string,
  ) {
    this.#database = database;
    this.#state = readSnapshot(database, room) ?? emptyRoom();
    this.#snapshotSeq = this.#state.seq;
    const tail = `SELECT ${ENTRY_COLUMNS} FROM journal WHERE room = ? AND seq > ? ORDER BY seq`;
    for (const row of database.all<EntryRow>(tail, room, this.#state.seq)) apply(this.#state, toEntry(row));
    if (this.#state.seq - this.#snapshotSeq < SNAPSHOT_EVERY) return;
    try {
      // After a migration there is none, and a room that is only read must not be replayed each time.
      this.#cache(this.#state, true);
      this.#snapshotSeq = this.#state.seq;
    } catch {
      // A full disk. The room can be read all the same.
    }
  }

  get state(): RoomState {
    return this.#state;
  }

  commit(commands: RoomCommand[], now: number, key?: string): Commit {
    const digest = key === undefined ? null : digestOf(commands);
    const earlier = key === undefined ? undefined : this.#written(key);
    if (earlier && earlier.digest !== digest) {
      throw new Refusal(`The key "${key}" belongs to another message, #${earlier.seq}. Send this one with a new key.`);
    }
    if (earlier) return { entries: [], message: toEntry(earlier) };

    const { state, entries } = decide(this.#state, commands, now);
    if (entries.length === 0) return { entries };
    const message = entries.find(isMessage);
    const snapshot = state.seq - this.#snapshotSeq >= SNAPSHOT_EVERY;
    this.#database.durably(() => {
      for (const entry of entries) this.#insert(entry, entry === message ? (key ?? null) : null, digest);
      this.#cache(state, snapshot);
    });
    this.#state = state;
    if (snapshot) this.#snapshotSeq = state.seq;
    return { entries, message };
  }

  #written(key: string) {
    const sql = `SELECT ${ENTRY_COLUMNS}, digest FROM journal WHERE room = ? AND key = ?`;
    return this.#database.get<EntryRow & { digest: string }>(sql, this.room, key);
  }

  #insert(entry: Entry, key: string | null, digest: string | null): void {
    const { seq, at, exchange, ...body } = entry;
    this.#database.run(
      'INSERT INTO journal (room, seq, at, exchange, kind, key, digest, body) VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
      ...[this.room, seq, at, exchange, body.kind, key, key && digest, JSON.stringify(body)],
    );
    if ('text' in body)
      this.#database.run('INSERT INTO journal_text (rowid, text) VALUES (last_insert_rowid(), ?)', body.text);
  }

  #cache(state: RoomState, snapshot: boolean): void {
    const restless = openExchange(state) || state.scheduled.length > 0 || state.members.some((seat) => seat.activation);
    this.#database.run(
      `INSERT INTO rooms (id, summary, snapshot, restless) VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE
       SET summary = excluded.summary, snapshot = coalesce(excluded.snapshot, snapshot), restless = excluded.restless`,
      ...[
        this.room,
        JSON.stringify(summarize(this.room, state)),
        snapshot ? JSON.stringify(state) : null,
        restless ? 1 : 0,
      ],
    );
  }
}

function readSnapshot(database: Database, room: string): RoomState | undefined {
  const sql = 'SELECT snapshot FROM rooms WHERE id = ? AND json_valid(snapshot)';
  const row = database.get<{ snapshot: string }>(sql, room);
  return row && JSON.parse(row.snapshot);
}

function statusOf({ exchange }: RoomState): RoomStatus {
  if (!exchange) return 'idle';
  if (!exchange.closed) return exchange.pause ? 'paused' : 'working';
  const { outcome } = exchange.closed;
  return outcome === 'failed' ? 'failed' : outcome === 'awaiting' ? 'needs-you' : 'idle';
}

export function summarize(id: string, state: RoomState): RoomSummary {
  const { name, workspace, archived, demo } = state.settings;
  return { id, name, workspace, archived, demo, status: statusOf(state), updatedAt: state.at };
}

export function listRooms(database: Database): (RoomSummary & { restless: boolean })[] {
  const sql = 'SELECT id, iif(json_valid(summary), summary, NULL) AS summary, restless FROM rooms';
  return database
    .all<{ id: string; summary: string | null; restless: number }>(sql)
    .map(({ id, summary, restless }) => ({
      ...(summary ? JSON.parse(summary) : summarize(id, new Journal(database, id).state)),
      restless: restless === 1,
    }));
}

export function deleteRoom(database: Database, room: string): void {
  database.durably(() => {
    database.run('DELETE FROM journal_text WHERE rowid IN (SELECT id FROM journal WHERE room = ?)', room);
    for (const table of ['journal', 'steps', 'threads']) database.run(`DELETE FROM ${table} WHERE room = ?`, room);
    database.run('DELETE FROM rooms WHERE id = ?', room);
  });
}
