import type { Budgets } from '../contract/budgets.ts';
import { formatDollars } from '../contract/format.ts';
import type { Entry, Grant } from '../contract/journal.ts';
import { Refusal } from '../contract/refusal.ts';
import type { Approval, RoomView } from '../contract/rooms.ts';
import type { RoomCommand } from '../room/kernel.ts';
import { openExchange, type RoomState, requireMember, roster } from '../room/state.ts';
import { Driver } from '../seat/driver.ts';
import type { Parts, Table } from '../seat/table.ts';
import { type Commit, Journal } from '../store/journal.ts';
import type { Ledger } from '../store/ledger.ts';
import { Allowance, HELD, raiseDailyBudget } from './allowance.ts';
import { Approvals } from './approvals.ts';
import { isLine, toLine } from './lines.ts';
import { viewOf } from './room-view.ts';

const VIEW_EVERY_MS = 40;
/** Long enough for the request that was admitted to have left. */
const PREPARE_AFTER_MS = 50;
const PREPARED_SEATS = 8;
const WRITE_AGAIN_MS = 2_000;
/** Timers stand still while the computer sleeps, so a long wait is made of short ones. */
const LOOK_AGAIN_MS = 30_000;

export type RoomParts = Parts & { readonly ledger: Ledger };

/** An open room: its journal, and the effects of what is written there. */
export class Room implements Table {
  readonly allowance: Allowance;
  readonly approvals = new Approvals(() => this.#announce());
  readonly #journal: Journal;
  readonly #drivers = new Map<string, Driver>();
  /** What goes on behind the commits, for `close` to wait for. */
  #chores: Promise<void> = Promise.resolve();
  /** Set for an exchange with nobody there to ask: these are granted, and all else is refused. */
  #unattended: { exchange?: number; grants?: Grant[] } = {};
  #reminderTimer: NodeJS.Timeout | undefined;
  #viewTimer: NodeJS.Timeout | undefined;
  #prepareTimer: NodeJS.Timeout | undefined;
  /** Somebody has asked this engine for work here, so it will stay to do it. */
  #attended = false;
  /** The journal still shows work that a crash ended. */
  #crashed = false;
  #closed = false;

  constructor(
    readonly id: string,
    readonly parts: RoomParts,
  ) {
    this.#journal = new Journal(parts.database, id);
    this.allowance = new Allowance(parts, id);
  }

  get state(): RoomState {
    return this.#journal.state;
  }

  get budgets(): Budgets {
    return this.allowance.budgets(this.state);
  }

  view(): RoomView {
    return viewOf(this, (name) => this.#drivers.get(name)?.status);
  }

  commit(commands: RoomCommand[], key?: string): Commit {
    if (this.#closed) throw new Refusal('This room is closed.');
    if (this.#crashed) this.#noteCrash();
    const commit = this.#journal.commit(commands, Date.now(), key);
    if (commit.entries.some(({ kind }) => kind !== 'read')) this.#react(commit.entries);
    return commit;
  }

  /** Pauses what a crash cut short. A full disk only puts that off, since deleting a room is one way to free it. */
  recover(): void {
    this.#crashed = true;
    try {
      this.#noteCrash();
    } catch {
      setTimeout(() => this.#crashed && !this.#closed && this.recover(), WRITE_AGAIN_MS).unref();
    }
  }

  /** The person's message or Continue. Either lifts a pause, and with it the day's budget where that was the cause. */
  proceed(command: RoomCommand, unattended: Grant[] | undefined, key?: string): Commit {
    const pause = openExchange(this.state)?.pause;
    if (this.parts.settings.config.paused && command.type === 'resume') {
      throw new Refusal('Everything is paused. Lift that in the tray, or with: roundtable resume');
    }
    const commit = this.commit([command], key);
    if (commit.entries.length === 0) return commit;
    this.#unattended = { exchange: this.state.exchange?.number, grants: unattended };
    this.watchReminders();
    const raised = pause?.cause === 'daily-budget' && raiseDailyBudget(this.parts);
    if (raised) this.notify(`The budget for all rooms is now ${formatDollars(raised)}, for today only.`);
    return commit;
  }

  /** Follows the pause of everything. An engine that only changed the setting is about to end, so it resumes nothing. */
  hold(held: boolean): void {
    try {
      if (held) this.commit([{ type: 'pause', pause: HELD }]);
      else if (this.#attended && openExchange(this.state)?.pause?.cause === 'held') this.commit([{ type: 'resume' }]);
    } catch {
      // The disk is full. `admit` holds the next request all the same, and Continue still lifts the pause.
    }
  }

  notify(text: string, to?: string[]): void {
    const before = this.state;
    try {
      this.commit([{ type: 'notify', text, to }]);
    } catch {
      if (this.#closed || this.state !== before) return;
      // The disk is full. What the message tells of has happened, so there is nobody to refuse.
      setTimeout(() => {
        if (!to || this.state.stoppedAt === before.stoppedAt) this.notify(text, to);
      }, WRITE_AGAIN_MS).unref();
    }
  }

  admit(subagent: string | null): void {
    const pause = openExchange(this.state)?.pause ?? this.allowance.obstacle(this.state, subagent);
    if (pause) {
      this.commit([{ type: 'pause', pause }]);
      throw new Refusal(`Paused. ${pause.reason}`);
    }
    if (!subagent) this.#prepareTimer ??= setTimeout(() => this.#prepareSeats(), PREPARE_AFTER_MS).unref();
  }

  async approve(request: Omit<Approval, 'id'>, signal: AbortSignal): Promise<boolean> {
    if (this.state.settings.grants.includes(request.grant)) return true;
    const { exchange, grants } = this.#unattended;
    if (grants && exchange === this.state.exchange?.number) return grants.includes(request.grant);
    return this.approvals.ask(request, signal);
  }

  seatChanged(): void {
    if (!this.#closed) this.#viewTimer ??= setTimeout(() => this.#announce(), VIEW_EVERY_MS);
  }

  resetSeat(name: string): void {
    this.#driver(requireMember(this.state, name).agent.name).forgetThread('You reset it.');
    this.#announce();
  }

  stop(): void {
    for (const driver of this.#drivers.values()) driver.cancelCommands();
    this.commit([{ type: 'stop' }]);
  }

  /** Returns the reminders that are due, now and from now on. */
  watchReminders(): void {
    this.#attended = true;
    clearTimeout(this.#reminderTimer);
    const dueAt = Math.min(...this.state.scheduled.map((reminder) => reminder.dueAt));
    if (dueAt === Number.POSITIVE_INFINITY || this.#closed) return;
    const wait = (ms: number) => {
      this.#reminderTimer = setTimeout(() => {
        try {
          this.commit([{ type: 'returnDue' }]);
          this.watchReminders();
        } catch {
          // The disk is full. The reminder is still in the journal.
          wait(LOOK_AGAIN_MS);
        }
      }, ms).unref();
    };
    wait(Math.max(0, Math.min(dueAt - Date.now(), LOOK_AGAIN_MS)));
  }

  /** Stops it for good, and removes what its seats' threads hold. */
  async discard(): Promise<void> {
    this.stop();
    for (const { agent } of this.state.members) this.#driver(agent.name).forgetThread('Its room is gone.');
    await this.close();
  }

  async close(): Promise<void> {
    try {
      this.commit([{ type: 'interrupt' }]);
    } catch {
      // The next start does the same, as it does after a crash.
    }
    this.#closed = true;
    clearTimeout(this.#reminderTimer);
    clearTimeout(this.#viewTimer);
    clearTimeout(this.#prepareTimer);
    await Promise.all([...[...this.#drivers.values()].map((driver) => driver.close()), this.#chores]);
  }

  #noteCrash(): void {
    // The pause began with the last sign of life, and not with this start.
    const [step] = this.parts.steps.list(this.id, this.state.exchange?.number ?? 0, undefined, 1);
    const { entries } = this.#journal.commit([{ type: 'interrupt' }], Math.max(this.state.at, step?.endedAt ?? 0));
    this.#crashed = false;
    this.#react(entries);
  }

  #driver(name: string): Driver {
    const driver = this.#drivers.get(name) ?? new Driver(this, name);
    this.#drivers.set(name, driver);
    return driver;
  }

  #prepareSeats(): void {
    this.#prepareTimer = undefined;
    const reachable = roster(this.state).filter(({ agent }) => agent.attention !== 'none');
    for (const { agent } of reachable.slice(0, PREPARED_SEATS)) void this.#driver(agent.name).prepare();
  }

  #react(entries: Entry[]): void {
    const { parts, id } = this;
    for (const entry of entries) {
      if (entry.kind === 'ended') this.#drivers.get(entry.seat)?.sync(entry.ending);
      if (entry.kind === 'started') this.#driver(entry.seat);
      if (entry.kind === 'unseated') this.#drivers.get(entry.subject)?.cancelCommands();
      if (entry.kind === 'removed') this.#dismissDriver(entry.subject);
      if (entry.kind === 'closed') this.#checkpoint(entry.exchange);
    }
    for (const driver of this.#drivers.values()) driver.sync();
    if (this.#attended) this.watchReminders();
    for (const entry of entries.filter(isLine)) parts.emit({ type: 'line', room: id, line: toLine(parts, id, entry) });
    this.#announce();
  }

  #checkpoint(exchange: number): void {
    this.#addChore(this.parts.workspaces.closeExchange({ room: this.id, exchange }));
  }

  #dismissDriver(name: string): void {
    const driver = this.#driver(name);
    this.#drivers.delete(name);
    driver.forgetThread('It was removed.');
    this.#addChore(driver.close());
  }

  /** The journal holds the outcome already, so a chore that fails must not fail the room. */
  #addChore(chore: Promise<void>): void {
    this.#chores = Promise.allSettled([this.#chores, chore]).then(() => {});
  }

  #announce(): void {
    clearTimeout(this.#viewTimer);
    this.#viewTimer = undefined;
    if (!this.#closed) this.parts.emit({ type: 'room.changed', room: this.view() });
  }
}
