import { join } from 'node:path';
import type { Changes, ChangesEvent, FileDiff, Restoration } from '../../contract/changes.ts';
import { Refusal } from '../../contract/refusal.ts';
import { DAY_MS } from '../../contract/usage.ts';
import type { Database } from '../../store/database.ts';
import { type Fence, isInGit } from '../fence.ts';
import { MIB } from '../limits.ts';
import { holds, removeIfEmpty, slashed } from '../paths.ts';
import { ChangeLog, type ExchangeKey, sizeOf } from './change-log.ts';
import { claimsOf } from './claims.ts';
import { Contents, type State } from './contents.ts';
import { Pace } from './pace.ts';
import { type RestoreRequest, restore } from './restore.ts';
import { diffOf, listChanges } from './review.ts';
import { SNAPSHOT_LIMITS } from './snapshot.ts';
import { SnapshotStore, type Writer } from './snapshot-store.ts';
import { Tracker } from './tracker.ts';

const LIMITS = { ...SNAPSHOT_LIMITS, historyBytes: 1_024 * MIB };
const SNAPSHOT_LIFE_MS = 14 * DAY_MS;

export interface CheckpointsOptions {
  home: string;
  database: Database;
  fence(root: string): Fence;
  emit(event: ChangesEvent): void;
  limits?: Partial<typeof LIMITS>;
}

export interface Author extends ExchangeKey {
  seat: string;
  root: string;
}

/** Held for as long as a command runs. */
export interface CommandWatch {
  /** Every `.git` in the workspace. */
  gitPaths: string[];
  /** Says which exchange is waiting for the command, or that none is. */
  attend(exchange: number | null): Promise<void>;
  end(): Promise<void>;
}

/**
 * Knows who changed what. A file tool's change is recorded as it is made. A command's is found by scanning before and
 * after it, so what the person changes between commands belongs to no exchange. What changes during one is in doubt,
 * unless its line spells that change out.
 */
export class Checkpoints {
  readonly #options: CheckpointsOptions;
  readonly #limits: typeof LIMITS;
  readonly #log: ChangeLog;
  readonly #contents: Contents;
  readonly #trackers = new Map<string, Tracker>();
  readonly #closing = new AbortController();
  readonly #unannounced = new Map<string, ExchangeKey>();
  #restoring: Promise<unknown> = Promise.resolve();
  #expiry = Promise.resolve();
  #expiredAt = 0;

  constructor(options: CheckpointsOptions) {
    this.#options = options;
    this.#limits = { ...LIMITS, ...options.limits };
    this.#log = new ChangeLog(options.database);
    this.#contents = new Contents(join(options.home, 'checkpoints'));
  }

  /** Finds what commands changed before a crash. The person may have worked there since, so they count as unattended. */
  async recover(): Promise<void> {
    for (const writer of SnapshotStore.interruptedWriters(this.#options.database)) {
      this.#tracker(writer.root).writers.add({ ...writer, attended: false });
      // The sandbox had no time to take away the one that it reserves.
      removeIfEmpty(join(writer.root, '.git'));
    }
    await Promise.all(
      [...this.#trackers.values()].map((tracker) => this.#checkpoint(tracker, () => tracker.writers.clear())),
    );
  }

  undoably({ root, seat, ...key }: Author, paths: string[], write: () => void): void {
    const covered = paths.filter((path) => !isInGit(slashed(root, path)));
    const states = covered.map((path) => ({ path, before: this.#contents.capture(path) }));
    write();
    this.#options.database.transaction(() => {
      for (const { path, before } of states) {
        for (const [where, { snapshot }] of this.#trackers) {
          const seen = snapshot.stateOf(path);
          if (seen !== undefined && seen !== before) this.#blameCommands(where, path, seen, before);
        }
        const after = this.#contents.capture(path);
        this.#log.record({ ...key, path: slashed(root, path), before, after, seats: [seat], doubt: null });
        this.#adopt(path, after);
      }
    });
    this.#touch(key);
    this.#announce();
  }

  async watchCommand(author: Author, line: string): Promise<CommandWatch> {
    const tracker = this.#tracker(author.root);
    const writer: Writer = { ...author, attended: true };
    const begin = () => tracker.writers.add(Object.assign(writer, { claims: claimsOf(line, author.root) }));
    await this.#checkpoint(tracker, begin, writer);
    return {
      gitPaths: [...tracker.snapshot.gitPaths],
      attend: (exchange) =>
        this.#checkpoint(tracker, () =>
          Object.assign(writer, { attended: exchange !== null }, exchange !== null && { exchange }),
        ),
      end: () => this.#checkpoint(tracker, () => tracker.writers.delete(writer)),
    };
  }

  /** What the exchange's commands change from here on belongs to no exchange. */
  async closeExchange({ room, exchange }: ExchangeKey): Promise<void> {
    await this.#checkpointRoom(room, (writer) => {
      if (writer.exchange === exchange) writer.exchange = null;
    });
    const { growth, sweptAt } = this.#contents;
    const due = growth > this.#limits.historyBytes / 16 || Date.now() - Math.max(sweptAt, this.#expiredAt) > DAY_MS;
    if (due) this.#expireSoon();
  }

  exchanges(room: string, undone?: boolean): number[] {
    return this.#log.exchanges(room, undone);
  }

  list(key: ExchangeKey): Promise<Changes> {
    return listChanges(key, this.#log, this.#contents, this.#closing.signal);
  }

  diff(key: ExchangeKey, path: string): FileDiff {
    const change = this.#log.find(key, path);
    if (!change) throw new Refusal(`Exchange ${key.exchange} did not change ${path}. Name a file that it changed.`);
    return diffOf(change, this.#contents);
  }

  /** Records what the room's running commands have changed so far. */
  catchUp(room: string): Promise<void> {
    return this.#checkpointRoom(room, () => {});
  }

  /** One at a time. */
  restore(request: RestoreRequest): Promise<Restoration> {
    const onChanged = (path: string, state: State) => this.#adopt(path, state);
    const result = this.#restoring
      .then(() => restore(request, { log: this.#log, contents: this.#contents, onChanged }))
      .finally(() => {
        if (!request.dryRun) this.#touch(request);
        this.#announce();
      });
    this.#restoring = result.catch(() => {});
    return result;
  }

  /** Wait for this before changing files or dropping checkpoints: a restoration under way needs both as they are. */
  async restored(): Promise<void> {
    await this.#restoring;
  }

  forget(room: string): void {
    for (const writer of this.#writers()) if (writer.room === room) writer.exchange = null;
    this.#log.forget(room);
    this.#expireSoon();
  }

  /** Resolves when no scan, restoration or expiry is under way. */
  async settled(): Promise<void> {
    await Promise.all([
      this.#restoring,
      this.#expiry,
      ...[...this.#trackers.values()].map((tracker) => tracker.settled),
    ]);
  }

  async close(): Promise<void> {
    this.#closing.abort(new Error('Roundtable was closing'));
    await this.settled();
    for (const tracker of this.#trackers.values()) tracker.close();
  }

  #tracker(root: string): Tracker {
    const tracker =
      this.#trackers.get(root) ??
      new Tracker({
        fence: this.#options.fence(root),
        contents: this.#contents,
        store: new SnapshotStore(this.#options.database, root),
        limits: this.#limits,
        signal: this.#closing.signal,
        onChange: (path, before, after) => this.#blameCommands(root, path, before, after),
        onGap: ({ room, exchange }, reason) => {
          if (exchange === null) return;
          this.#log.noteGap({ room, exchange }, reason);
          this.#touch({ room, exchange });
        },
        changedBy: ({ room, exchange }) =>
          Array.from(this.#log.of({ room, exchange: exchange ?? 0 }), ({ path }) => join(root, path)),
        onIdle: () => {
          this.#trackers.get(root)?.close();
          this.#trackers.delete(root);
        },
      });
    this.#trackers.set(root, tracker);
    return tracker;
  }

  #writers(): Writer[] {
    return [...this.#trackers.values()].flatMap(({ writers }) => [...writers]);
  }

  async #checkpoint(tracker: Tracker, update: () => void, opening?: Writer): Promise<void> {
    await tracker.checkpoint(update, opening);
    this.#announce();
  }

  async #checkpointRoom(room: string, update: (writer: Writer) => void): Promise<void> {
    for (const tracker of [...this.#trackers.values()]) {
      const writers = [...tracker.writers].filter((writer) => writer.room === room);
      if (writers.length > 0) await this.#checkpoint(tracker, () => writers.forEach(update));
    }
  }

  #blameCommands(root: string, path: string, before: State, after: State): void {
    const suspects = this.#writers().filter((writer) => holds(writer.root, path));
    for (const room of new Set(suspects.filter((writer) => writer.root === root).map((writer) => writer.room))) {
      const own = suspects.filter((writer) => writer.room === room);
      const attended = own.filter((writer) => writer.attended);
      const blamed = (attended.length > 0 ? attended : own).filter((writer) => writer.exchange !== null);
      const exchange = blamed[0]?.exchange;
      if (typeof exchange !== 'number') continue;
      const claimants = blamed.filter(({ claims }) => claims?.(path, before, after));
      const seats = [...new Set((claimants.length > 0 ? claimants : blamed).map(({ seat }) => seat))];
      const shared = attended.length === 0 || own.length < suspects.length;
      const doubt = shared ? 'shared' : claimants.length === 0 ? 'unsure' : null;
      this.#log.record({ room, exchange, path: slashed(root, path), before, after, seats, doubt });
      this.#touch({ room, exchange });
    }
  }

  #adopt(path: string, state: State): void {
    for (const [root, { snapshot }] of this.#trackers) if (holds(root, path)) snapshot.adopt(path, state);
  }

  #touch({ room, exchange }: ExchangeKey): void {
    this.#unannounced.set(`${room} ${exchange}`, { room, exchange });
  }

  #announce(): void {
    const keys = [...this.#unannounced.values()];
    this.#unannounced.clear();
    for (const key of keys) this.#options.emit({ type: 'changes.changed', ...key });
  }

  #expireSoon(): void {
    this.#expiredAt = Date.now();
    // What one round could not delete, the next does.
    this.#expiry = this.#expiry.then(() => this.#expire()).catch(() => {});
  }

  /** Keeps the newest exchanges that fit the limit, and always the very newest. */
  async #expire(): Promise<void> {
    const { database } = this.#options;
    // It is not cut short at closing, or it would never finish for someone who only uses the command line.
    const pace = new Pace();
    const exchanges = new Map<string, { key: ExchangeKey; bytes: number }>();
    await pace.each(this.#log.all(), (change) => {
      const name = `${change.room} ${change.exchange}`;
      const bytes = (exchanges.get(name)?.bytes ?? 0) + sizeOf(change);
      // Each exchange takes the place of its newest change.
      exchanges.delete(name);
      exchanges.set(name, { key: change, bytes });
    });
    await this.restored();
    let total = 0;
    for (const [index, { key, bytes }] of [...exchanges.values()].reverse().entries()) {
      total += bytes;
      if (index === 0 || total <= this.#limits.historyBytes) continue;
      this.#log.expire(key);
      this.#touch(key);
    }
    this.#announce();
    SnapshotStore.dropUnusedSince(database, Date.now() - SNAPSHOT_LIFE_MS);
    await this.#contents.sweep(this.#statesInUse(), pace);
  }

  /** A state moves only from a snapshot into the log, so reading them in that order misses none. */
  *#statesInUse(): Generator<State> {
    for (const { snapshot } of this.#trackers.values()) yield* snapshot.states();
    yield* SnapshotStore.allStates(this.#options.database);
    for (const { before, after } of this.#log.all()) yield* [before, after];
  }
}
