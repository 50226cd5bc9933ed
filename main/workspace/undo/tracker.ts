import { plural } from '../../contract/format.ts';
import { messageOf } from '../../contract/refusal.ts';
import { MIB } from '../limits.ts';
import { statOf } from '../paths.ts';
import { Snapshot, type SnapshotOptions, TooLarge } from './snapshot.ts';
import type { Writer } from './snapshot-store.ts';

const IDLE_MS = 10 * 60_000;

interface TrackerOptions extends SnapshotOptions {
  /** What this writer changes cannot be undone. */
  onGap(writer: Writer, reason: string): void;
  /** The paths that the writer's exchange has changed so far. They are covered even where ignored. */
  changedBy(writer: Writer): string[];
  onIdle(): void;
}

/** Follows the commands in one workspace. Between two scans its writers stay the same, so each change has its suspects. */
export class Tracker {
  snapshot: Snapshot;
  readonly writers = new Set<Writer>();
  readonly #options: TrackerOptions;
  readonly #idle: NodeJS.Timeout;
  #queue: Promise<void> = Promise.resolve();
  /** Checkpoints that have not ended. A first copy can outlast the idle time. */
  #waiting = 0;
  #loaded = false;
  /** Why the last scan failed. What the next one finds may then be anyone's. */
  #failure: unknown;
  /** Each room's latest exchange, which began with a thorough scan. */
  readonly #opened = new Map<string, Writer['exchange']>();

  constructor(options: TrackerOptions) {
    this.#options = options;
    this.snapshot = this.#freshSnapshot();
    this.#idle = setInterval(() => this.writers.size + this.#waiting === 0 && options.onIdle(), IDLE_MS).unref();
  }

  /** Records what has changed so far, then lets `update` change the writers. It never rejects. */
  checkpoint(update: () => void, opening?: Writer): Promise<void> {
    this.#idle.refresh();
    this.#waiting++;
    this.#queue = this.#queue.then(async () => {
      const earlier = [...this.writers];
      const gap = await this.#scan(opening);
      this.#waiting--;
      update();
      try {
        if (gap) for (const writer of new Set([...earlier, ...this.writers])) this.#options.onGap(writer, gap);
        this.#options.store.saveWriters(gap ? [] : [...this.writers]);
      } catch {
        // The disk is full, which the journal reports. The command itself must still be able to end.
      }
    });
    return this.#queue;
  }

  get settled(): Promise<void> {
    return this.#queue;
  }

  close(): void {
    clearInterval(this.#idle);
    this.snapshot.close();
  }

  #follow(paths: string[]): void {
    for (const path of paths) {
      if (this.snapshot.stateOf(path) === undefined) this.snapshot.adopt(path, this.#options.contents.capture(path));
    }
  }

  #freshSnapshot(): Snapshot {
    this.#loaded = false;
    return new Snapshot({
      ...this.#options,
      onChange: (...change) => this.#failure ?? this.#options.onChange(...change),
    });
  }

  /** Resolves to the reason why it failed, if it did. */
  async #scan(opening?: Writer): Promise<string | undefined> {
    const { fence, limits } = this.#options;
    const thorough = opening !== undefined && this.#opened.get(opening.room) !== opening.exchange;
    if (opening) this.#opened.set(opening.room, opening.exchange);
    try {
      if (this.#failure instanceof TooLarge && !thorough) throw this.#failure;
      if (!statOf(fence.root)) throw new Error('the workspace is missing');
      if (!this.#loaded) await this.snapshot.load();
      this.#loaded = true;
      await this.snapshot.scan(thorough);
      if (thorough) this.#follow(this.#options.changedBy(opening));
      this.#failure = undefined;
      return undefined;
    } catch (error) {
      this.#failure = error;
      this.snapshot.close();
      this.snapshot = this.#freshSnapshot();
      const cause =
        error instanceof TooLarge
          ? `the workspace has over ${plural(limits.entries, 'file')} or ${limits.bytes / MIB} MiB that .gitignore does not list`
          : messageOf(error);
      return `What commands changed is not covered: ${cause}.`;
    }
  }
}
