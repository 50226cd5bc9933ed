import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 3;

/** Cuts long work into slices, so that a model request never waits for more than one. */
export class Pace {
  #until = performance.now() + SLICE_MS;
  readonly #signal: AbortSignal | undefined;

  constructor(signal?: AbortSignal) {
    this.#signal = signal;
  }

  get due(): boolean {
    return performance.now() > this.#until;
  }

  async each<Item>(items: Iterable<Item>, work: (item: Item) => unknown): Promise<void> {
    for (const item of items) {
      work(item);
      if (this.due) await this.rest();
    }
  }

  async rest(): Promise<void> {
    await setImmediate();
    this.#signal?.throwIfAborted();
    this.#until = performance.now() + SLICE_MS;
  }
}
