const KEEP_MS = 15 * 60_000;
const DEFAULT_ENTRIES = 200;
const MAX_ENTRIES = 512;
const MAX_BYTES = 8 * 1024 * 1024;

/** The text of recovered tasks, in memory alone, for a limited time and within a limited size. */
export class TaskCache {
  /** Oldest first. */
  readonly #entries = new Map<string, { payload: string; expiry: NodeJS.Timeout }>();
  #bytes = 0;

  get(key: string): string | undefined {
    return this.#entries.get(key)?.payload;
  }

  keep(key: string, payload: string, maxEntries = DEFAULT_ENTRIES): void {
    this.#forget(key);
    this.#entries.set(key, { payload, expiry: setTimeout(() => this.#forget(key), KEEP_MS).unref() });
    this.#bytes += Buffer.byteLength(payload);
    for (const oldest of this.#entries.keys()) {
      if (this.#bytes <= MAX_BYTES && this.#entries.size <= Math.min(maxEntries, MAX_ENTRIES)) break;
      this.#forget(oldest);
    }
  }

  #forget(key: string): void {
    const entry = this.#entries.get(key);
    if (!entry) return;
    clearTimeout(entry.expiry);
    this.#entries.delete(key);
    this.#bytes -= Buffer.byteLength(entry.payload);
  }
}
