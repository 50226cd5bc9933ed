import { randomUUID } from 'node:crypto';
import { sameName } from '../contract/agent.ts';
import { Refusal } from '../contract/refusal.ts';
import type { RoomSummary } from '../contract/rooms.ts';
import type { RequestRow } from '../contract/usage.ts';
import type { RoomCommand } from '../room/kernel.ts';
import { deleteRoom, listRooms } from '../store/journal.ts';
import { isLine, toLine } from './lines.ts';
import { Room, type RoomParts } from './room.ts';

/** A request ends soon after the message that it wrote, so that message is among the last few. */
const RECENT_LINES = 8;

/** Every room of the data folder. One is loaded when it is first needed. */
export class Rooms {
  readonly #parts: RoomParts;
  readonly #open = new Map<string, Room>();
  readonly #stops: (() => void)[];
  readonly #errands = new Set<Promise<unknown>>();
  #closed = false;

  constructor(parts: RoomParts) {
    this.#parts = parts;
    for (const { id, restless } of listRooms(parts.database)) {
      // No driver runs yet, so whatever the journal shows as running was cut short by a crash.
      if (restless) this.#load(id).recover();
    }
    let { paused } = parts.settings.config;
    this.#stops = [
      parts.ledger.onRow((row) => this.#requestChanged(row)),
      parts.settings.onChange(() => {
        const wasPaused = paused;
        ({ paused } = parts.settings.config);
        for (const room of this.#open.values()) {
          if (paused !== wasPaused) room.hold(paused);
          room.seatChanged();
        }
      }),
    ];
  }

  /** Newest first. */
  list(): RoomSummary[] {
    return listRooms(this.#parts.database)
      .map(({ restless: _restless, ...room }) => ({
        ...room,
        status: this.#open.get(room.id)?.approvals.list.length ? 'needs-you' : room.status,
      }))
      .sort((a, b) => b.updatedAt - a.updatedAt);
  }

  /** By its id, or by its name in any letter case. */
  open(reference: string): Room {
    this.#requireRunning();
    const loaded = this.#open.get(reference);
    if (loaded) return loaded;
    const rooms = this.list();
    const found =
      rooms.find(({ id }) => id === reference) ?? rooms.find(({ name }) => sameName(name, reference.trim()));
    if (!found) throw new Refusal(`There is no room "${reference}". "roundtable rooms" lists them.`);
    return this.#load(found.id);
  }

  /** Runs work that ends by writing to the room. A quit waits for it. */
  keepOpen<Result>(reference: string, work: (room: Room) => Promise<Result>): Promise<Result> {
    const errand = work(this.open(reference));
    this.#errands.add(errand);
    return errand.finally(() => this.#errands.delete(errand));
  }

  create(commands: RoomCommand[]): Room {
    this.#requireRunning();
    const room = new Room(randomUUID().slice(0, 8), this.#parts);
    room.commit(commands);
    this.#open.set(room.id, room);
    return room;
  }

  async delete(reference: string): Promise<void> {
    const room = this.open(reference);
    const { database, steps, workspaces, emit } = this.#parts;
    await room.discard();
    steps.flush();
    deleteRoom(database, room.id);
    this.#open.delete(room.id);
    await workspaces.forget(room.id);
    emit({ type: 'room.deleted', room: room.id });
  }

  /** Lets reminders return in every room. A command that only looks at the rooms must not set seats working. */
  attend(): void {
    for (const room of this.#open.values()) room.watchReminders();
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const stop of this.#stops) stop();
    if (this.#errands.size > 0) await Promise.allSettled(this.#errands);
    await Promise.all([...this.#open.values()].map((room) => room.close()));
  }

  /** A room that was loaded after `close` would have nobody to end its work. */
  #requireRunning(): void {
    if (this.#closed) throw new Refusal('Roundtable is closing. Start it again first.');
  }

  #load(id: string): Room {
    const room = this.#open.get(id) ?? new Room(id, this.#parts);
    this.#open.set(id, room);
    return room;
  }

  /** A say lands before its request's usage is known, and a stopped exchange closes before its cut requests end. */
  #requestChanged({ room: id, seat, exchange, at, state }: RequestRow): void {
    const room = id === null ? undefined : this.#open.get(id);
    if (!room || state === 'streaming') return;
    room.seatChanged();
    for (const entry of this.#parts.entries.lines(room.id, { limit: RECENT_LINES, newest: true }).filter(isLine)) {
      const affected = entry.kind === 'closed' || (entry.kind === 'said' && entry.from === seat && entry.at >= at);
      if (affected && entry.exchange === exchange) {
        this.#parts.emit({ type: 'line', room: room.id, line: toLine(this.#parts, room.id, entry) });
      }
    }
  }
}
