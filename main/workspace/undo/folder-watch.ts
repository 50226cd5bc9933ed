import { type FSWatcher, watch } from 'node:fs';
import { setImmediate } from 'node:timers/promises';

/** Watches are shared with the person's editor and tools. */
const MAX_WATCHES = 8_000;
/** The kernel drops events beyond its queue of 16,384, and Node does not say so. */
const MAX_EVENTS = 4_000;

/**
 * Knows which folders cannot have changed. Only inotify queues an event before the write returns,
 * so on other systems no folder is ever known to be quiet.
 */
export class FolderWatch {
  readonly #watchers = new Map<string, FSWatcher>();
  #stirred = new Set<string>();
  #events = 0;

  add(folder: string): void {
    this.remove(folder);
    if (process.platform !== 'linux' || this.#watchers.size >= MAX_WATCHES) return;
    try {
      const watcher = watch(folder, { persistent: false }, () => {
        this.#stirred.add(folder);
        this.#events++;
      });
      this.#watchers.set(
        folder,
        watcher.on('error', () => this.remove(folder)),
      );
    } catch {
      // Out of watches: this folder is looked at every time.
    }
  }

  remove(folder: string): void {
    this.#watchers.get(folder)?.close();
    this.#watchers.delete(folder);
  }

  /** Starts a new period, and tells for a folder whether it was quiet through the last. */
  async turn(): Promise<(folder: string) => boolean> {
    // Between two of these the event loop reads what the kernel has queued.
    await setImmediate();
    await setImmediate();
    const [stirred, flooded] = [this.#stirred, this.#events > MAX_EVENTS];
    this.#stirred = new Set();
    this.#events = 0;
    return (folder) => !flooded && !stirred.has(folder) && this.#watchers.has(folder);
  }

  close(): void {
    for (const folder of [...this.#watchers.keys()]) this.remove(folder);
  }
}
