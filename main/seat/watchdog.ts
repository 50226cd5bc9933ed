const TICK_MS = 10_000;
const SILENT_TICKS = 60;

/** Notices ten minutes with no sign of life. It counts ticks, not time, so the computer's sleep is no silence. */
export class Watchdog {
  readonly #timer: NodeJS.Timeout;
  #silent = 0;
  #lastTick = Date.now();
  #wokeAt = Number.NEGATIVE_INFINITY;

  /** `isBusy` tells of work that has a deadline of its own, or rightly none. */
  constructor(isBusy: () => boolean, onSilence: () => void) {
    this.#timer = setInterval(() => {
      this.#noteSleep();
      this.#silent = isBusy() ? 0 : this.#silent + 1;
      if (this.#silent === SILENT_TICKS) onSilence();
    }, TICK_MS).unref();
  }

  /** The computer woke a moment ago, so a broken connection is no fault of the provider's. */
  get slept(): boolean {
    this.#noteSleep();
    return Date.now() - this.#wokeAt < 3 * TICK_MS;
  }

  feed(): void {
    this.#silent = 0;
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  #noteSleep(): void {
    if (Date.now() - this.#lastTick > 3 * TICK_MS) this.#wokeAt = Date.now();
    this.#lastTick = Date.now();
  }
}
