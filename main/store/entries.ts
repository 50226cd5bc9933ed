import { type Entry, EntryBody, MESSAGE_KINDS, type Message, type Stamp } from '../contract/journal.ts';
import type { Database } from './database.ts';

export const ENTRY_COLUMNS = 'seq, at, exchange, body';
export type EntryRow = Stamp & { body: string };

/** A damaged entry reads as a notice about itself, so the rest of its room still opens. Its row is left as it is. */
export function toEntry({ seq, at, exchange, body }: EntryRow): Entry {
  try {
    return { seq, at, exchange, ...EntryBody.parse(JSON.parse(body)) };
  } catch {
    return { seq, at, exchange, kind: 'system', text: `Entry #${seq} is damaged and was set aside.`, wakes: [] };
  }
}

const kinds = (names: readonly string[]) => `kind IN (${names.map((name) => `'${name}'`).join(', ')})`;
const FILTERS = {
  messages: kinds(MESSAGE_KINDS),
  lines: `(${kinds([...MESSAGE_KINDS, 'paused', 'closed'])} OR NOT json_valid(body)
    OR kind = 'ended' AND body ->> 'ending' = 'failed')`,
};

export interface Page {
  after?: number;
  before?: number;
  limit?: number;
  /** Where more than `limit` lie between the two, take the newest rather than the oldest. */
  newest?: boolean;
}

/** Reads what the journals hold. */
export class Entries {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  messages(room: string, page: Page): Message[] {
    return this.#page(room, FILTERS.messages, page) as Message[];
  }

  /** The messages, pauses, failures and closes. */
  lines(room: string, page: Page): Entry[] {
    return this.#page(room, FILTERS.lines, page);
  }

  /** Newest first. */
  closes(room: string, beforeExchange: number, limit: number): Entry<'closed'>[] {
    const sql = `SELECT ${ENTRY_COLUMNS} FROM journal WHERE room = ? AND kind = 'closed' AND exchange < ?
      ORDER BY exchange DESC LIMIT ?`;
    const entries = this.#database.all<EntryRow>(sql, room, beforeExchange, limit).map(toEntry);
    return entries.filter((entry) => entry.kind === 'closed');
  }

  /** The newest messages that hold every word of `query`, in one room or in all. The last word may be unfinished. */
  search(query: string, limit: number, room: string | null = null): { room: string; message: Message }[] {
    // Each word is quoted, so nothing in it is query syntax.
    const words = query.split(/[\s\0]+/).filter(Boolean);
    if (words.length === 0) return [];
    const match = `${words.map((word) => `"${word.replaceAll('"', '""')}"`).join(' ')}*`;
    const sql = `SELECT room, ${ENTRY_COLUMNS} FROM journal_text CROSS JOIN journal ON journal.id = journal_text.rowid
      WHERE journal_text MATCH ? AND room = coalesce(?, room) ORDER BY journal_text.rowid DESC LIMIT ?`;
    return this.#database
      .all<EntryRow & { room: string }>(sql, match, room, limit)
      .map((row) => ({ room: row.room, message: toEntry(row) as Message }));
  }

  /** Oldest first. */
  #page(
    room: string,
    filter: string,
    { after = 0, before = Number.MAX_SAFE_INTEGER, limit = -1, newest }: Page,
  ): Entry[] {
    const sql = `SELECT ${ENTRY_COLUMNS} FROM journal WHERE room = ? AND seq > ? AND seq < ? AND ${filter}
      ORDER BY seq ${newest ? 'DESC' : 'ASC'} LIMIT ?`;
    const entries = this.#database.all<EntryRow>(sql, room, after, before, limit).map(toEntry);
    return newest ? entries.reverse() : entries;
  }
}
