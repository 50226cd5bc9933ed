import type { Failure } from '../contract/failure.ts';
import type { Pause } from '../contract/journal.ts';

const ATTEMPTS = 6;
const DELAY_MS = { first: 1_000, most: 60_000 };
const LENGTH_STOPS = 3;

type Remedy =
  | { do: 'retry'; at: number }
  /** Start a fresh thread, from a view that takes `share` of the usual room. */
  | { do: 'restart'; share: number }
  | { do: 'go-on' }
  | { do: 'pause'; pause: Pause }
  | { do: 'give-up'; failure: Failure };

/** Decides what one activation does about each failed pass. */
export class Recovery {
  #attempts = 0;
  readonly #lengthStops = { context: 0, output: 0 };

  /** A model request went through, so earlier trouble is over. */
  progressed(): void {
    this.#attempts = 0;
    this.#lengthStops.output = 0;
  }

  after(failure: Failure, { now, slept, random }: { now: number; slept: boolean; random: number }): Remedy {
    const { message, retryAt } = failure;
    switch (failure.class) {
      case 'permanent':
        return { do: 'give-up', failure };
      case 'limit':
        return { do: 'pause', pause: { cause: 'limit', reason: message, resetsAt: retryAt } };
      case 'length': {
        const full = failure.full ?? 'context';
        const stops = ++this.#lengthStops[full];
        if (stops <= LENGTH_STOPS)
          return full === 'output' ? { do: 'go-on' } : { do: 'restart', share: 2 ** (1 - stops) };
        const reason = `${message} That happened ${stops} times. Give the seat a larger model or a smaller task, then continue.`;
        return { do: 'pause', pause: { cause: 'length', reason } };
      }
      case 'transient': {
        if (!slept && ++this.#attempts >= ATTEMPTS) {
          return {
            do: 'give-up',
            failure: { class: 'transient', message: `${message} Gave up after ${ATTEMPTS} attempts.` },
          };
        }
        const delay = Math.min(DELAY_MS.first * 2 ** Math.max(this.#attempts - 1, 0), DELAY_MS.most);
        return { do: 'retry', at: Math.max(retryAt ?? 0, now + Math.round(delay * (0.75 + random / 2))) };
      }
    }
  }
}
