import type { Attempt, Health } from './policy/decide.ts';

/** A wrong `Retry-After` must not take a model out for good. */
const MAX_COOLDOWN_MS = 3_600_000;

/** Remembers which models have just failed, so that chains and combos pass them over without asking again. */
export class Availability implements Health {
  readonly #cooling = new Map<string, { until: number; trouble: string }>();
  readonly #turns = new Map<string, number>();

  trouble(model: string): string | undefined {
    const entry = this.#cooling.get(model);
    if (entry && entry.until > Date.now()) return entry.trouble;
    this.#cooling.delete(model);
    return undefined;
  }

  turn(combo: string): number {
    return this.#turns.get(combo) ?? 0;
  }

  failed({ model, cooldownMs }: Attempt, failure: { httpStatus?: number | null; retryAt?: number }): void {
    const now = Date.now();
    this.#cooling.set(model.id, {
      until: Math.min(Math.max(failure.retryAt ?? 0, now + cooldownMs), now + MAX_COOLDOWN_MS),
      trouble: failure.httpStatus ? `answered ${failure.httpStatus}` : 'could not be reached',
    });
  }

  /** Moves a combo on to its next turn at once, so that requests that overlap are shared out too. */
  chose([first]: Attempt[]): void {
    if (first?.combo) this.#turns.set(first.via, this.turn(first.via) + 1);
  }

  served({ model }: Attempt): void {
    this.#cooling.delete(model.id);
  }
}
