import type { Step } from '../contract/trace.ts';
import type { Database } from './database.ts';

const BRIEF_CHARS = 2_000;
const FLUSH_MS = 250;
const KEPT_BYTES = 1024 * 1024 * 1024;
const EXPIRED_AT_ONCE = 200;

/** A finished step as lists and events carry it. One that is still going stays whole, for its deltas to join. */
export function briefOf(step: Step): Step {
  if (step.endedAt === undefined && step.kind !== 'tool_call') return step;
  const longInput = step.kind === 'tool_call' && JSON.stringify(step.input ?? null).length > BRIEF_CHARS;
  const longText = step.endedAt !== undefined && step.text.length > BRIEF_CHARS;
  if (!longInput && !longText) return step;
  return {
    ...step,
    ...(longInput && { input: null }),
    ...(longText && { text: step.text.slice(0, BRIEF_CHARS) }),
    clipped: true,
  };
}

/** The stored traces. Writes are batched, and the oldest steps expire once all of them pass `keptBytes`. */
export class Steps {
  readonly #database: Database;
  readonly #keptBytes: number;
  readonly #unsaved = new Map<number, Step>();
  /** Steps that still grow. A read takes them from here, since their deltas are not written. */
  readonly #going = new Map<number, Step>();
  #lastId: number;
  #timer: NodeJS.Timeout | undefined;

  constructor(database: Database, keptBytes = KEPT_BYTES) {
    this.#database = database;
    this.#keptBytes = keptBytes;
    this.#lastId = database.get<{ id: number | null }>('SELECT max(id) AS id FROM steps')?.id ?? 0;
  }

  nextId(): number {
    return ++this.#lastId;
  }

  save(step: Step): void {
    this.#unsaved.set(step.id, step);
    if (step.endedAt === undefined) this.#going.set(step.id, step);
    else this.#going.delete(step.id);
    this.#timer ??= setTimeout(() => this.flush(), FLUSH_MS).unref();
  }

  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#unsaved.size === 0) return;
    try {
      this.#database.transaction(() => {
        for (const step of this.#unsaved.values()) this.#write(step);
        while (this.#size() > this.#keptBytes) {
          this.#database.run(
            'DELETE FROM steps WHERE id IN (SELECT id FROM steps ORDER BY id LIMIT ?)',
            EXPIRED_AT_ONCE,
          );
        }
      });
      this.#unsaved.clear();
    } catch {
      // A full disk: the steps wait for the next flush, and the journal's next write tells the person.
    }
  }

  list(room: string, exchange: number, before = Number.MAX_SAFE_INTEGER, limit = -1): Step[] {
    this.flush();
    const sql = 'SELECT brief AS json FROM steps WHERE room = ? AND exchange = ? AND id < ? ORDER BY id DESC LIMIT ?';
    return this.#read(sql, room, exchange, before, limit).reverse();
  }

  get(room: string, id: number): Step | undefined {
    this.flush();
    return this.#read('SELECT coalesce(whole, brief) AS json FROM steps WHERE room = ? AND id = ?', room, id)[0];
  }

  /** A seat's tool calls, other than its says, with `from <= at < until`. */
  toolCalls(room: string, seat: string, from: number, until: number): { tool: string; count: number; first: number }[] {
    this.flush();
    const sql = `SELECT tool, count(*) AS count, min(id) AS first FROM steps
      WHERE room = ? AND seat = ? AND at >= ? AND at < ? AND tool IS NOT NULL AND tool != 'say' GROUP BY tool`;
    return this.#database.all(sql, room, seat, from, until);
  }

  #size(): number {
    return this.#database.get<{ total: number }>('SELECT total FROM steps_size')?.total ?? 0;
  }

  #write(step: Step): void {
    const short = briefOf(step);
    const brief = JSON.stringify(short);
    const whole = short === step ? null : JSON.stringify(step);
    this.#database.run(
      `INSERT INTO steps (id, room, exchange, seat, at, tool, size, brief, whole) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET size = excluded.size, brief = excluded.brief, whole = excluded.whole`,
      ...[step.id, step.room, step.exchange, step.seat, step.at, step.kind === 'tool_call' ? step.tool : null],
      ...[brief.length + (whole?.length ?? 0), brief, whole],
    );
  }

  #read(sql: string, ...values: (string | number)[]): Step[] {
    const rows = this.#database.all<{ json: string }>(`SELECT json FROM (${sql}) WHERE json_valid(json)`, ...values);
    return rows.map(({ json }) => {
      const step: Step = JSON.parse(json);
      if (step.endedAt !== undefined) return step;
      const going = this.#going.get(step.id);
      if (going) return { ...step, text: going.text };
      // A crash left it unfinished.
      if (step.kind === 'request') step.request.state = 'cut';
      return { ...step, endedAt: step.at };
    });
  }
}
