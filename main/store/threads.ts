import type { Database } from './database.ts';

/** The Codex thread that a seat keeps. It is a cache: without it, the seat starts afresh from the journal. */
export interface KeptThread {
  id: string;
  /** A digest of its tools, which Codex cannot change. */
  tools: string;
  /** A digest of the goal and the roster, as it was last told them. */
  briefing: string;
  model: string;
  /** The tokens of its last request and answer. */
  used: number;
}

export function keptThread(database: Database, room: string, seat: string): KeptThread | undefined {
  return database.get('SELECT id, tools, briefing, model, used FROM threads WHERE room = ? AND seat = ?', room, seat);
}

export function keepThread(
  database: Database,
  room: string,
  seat: string,
  { id, tools, briefing, model, used }: KeptThread,
): void {
  database.run(
    'INSERT OR REPLACE INTO threads VALUES (?, ?, ?, ?, ?, ?, ?)',
    room,
    seat,
    id,
    tools,
    briefing,
    model,
    used,
  );
}

export function dropThread(database: Database, room: string, seat: string): void {
  database.run('DELETE FROM threads WHERE room = ? AND seat = ?', room, seat);
}
