import { type FSWatcher, watch } from 'node:fs';
import { dirname } from 'node:path';
import { setImmediate } from 'node:timers/promises';

/** Watches are shared with the person's editor and tools. */
const MAX_WATCHES = 8_000;
/** The kernel drops events beyond its queue of 16,384, and Node does not say so. */
const MAX_EVENTS = 4_000;

export interface Stirrings {
  folders: Set<string>;
  /** Those, and every folder on the way to them. */
  trail: Set<string>;
}

/**
 * Knows which folders cannot have changed. Only inotify queues an event before the write returns,
 * so on other systems no folder is ever known to be quiet.
 */
export class FolderWatch {
  readonly #watchers = new Map<string, FSWatcher>();
  readonly #unwatched = new Set<string>();
  #stirred = new Set<string>();
  #events = 0;

  add(folder: string): void {
    this.remove(folder);
    this.#unwatched.add(folder);
    if (process.platform !== 'linux' || this.#watchers.size >= MAX_WATCHES) return;
    try {
      const watcher = watch(folder, { persistent: false }, () => {
        this.#stirred.add(folder);
        this.#events++;
      });
      this.#watchers.set(
        folder,
        watcher.on('error', () => this.#unwatched.add(folder)),
      );
      this.#unwatched.delete(folder);
    } catch {
      // Out of watches: this folder is looked at every time.
    }
  }

  remove(folder: string): void {
    this.#watchers.get(folder)?.close();
    this.#watchers.delete(folder);
    this.#unwatched.delete(folder);
  }

  /** Starts a new period, and tells what may have changed in the last; undefined where anything may have. */
  async turn(): Promise<Stirrings | undefined> {
    // Between two of these the event loop reads what the kernel has queued.
    await setImmediate();
    await setImmediate();
    const [folders, flooded] = [new Set([...this.#stirred, ...this.#unwatched]), this.#events > MAX_EVENTS];
    this.#stirred = new Set();
    this.#events = 0;
    const trail = new Set(folders);
    for (const folder of trail) trail.add(dirname(folder));
    return flooded ? undefined : { folders, trail };
  }

  close(): void {
    for (const folder of [...this.#watchers.keys()]) this.remove(folder);
  }
}
