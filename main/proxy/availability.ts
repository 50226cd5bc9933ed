import type { Fault } from './faults.ts';
import type { Slot, Standing } from './policy/combo.ts';
import type { Attempt, Health } from './policy/decide.ts';
import { Rota } from './rota.ts';

/** A wrong `Retry-After` must not take a model or a key out for good. */
export const MAX_COOLDOWN_MS = 3_600_000;

/** Remembers how attempts went, so that chains and combos pass a failing model over without asking it again. */
export class Availability implements Health {
  readonly #cooling = new Map<string, { until: number; trouble: string }>();
  readonly #rota = new Rota();

  trouble(model: string): string | undefined {
    const entry = this.#cooling.get(model);
    if (entry && entry.until > Date.now()) return entry.trouble;
    this.#cooling.delete(model);
    return undefined;
  }

  standing(slot: Slot): Standing {
    return this.#rota.standing(slot);
  }

  began({ slot }: Attempt): void {
    if (slot) this.#rota.take(slot);
  }

  served({ model }: Attempt): void {
    this.#cooling.delete(model.id);
  }

  failed({ model, slot, cooldownMs }: Attempt, { handling, httpStatus, retryAt = 0 }: Fault): void {
    if (slot) this.#rota.giveBack(slot);
    // A fault of the request's own says nothing about the model.
    if (!handling.next) return;
    const now = Date.now();
    this.#cooling.set(model.id, {
      until: Math.min(Math.max(retryAt, now + cooldownMs), now + MAX_COOLDOWN_MS),
      trouble: httpStatus ? `answered ${httpStatus}` : handling.cause,
    });
  }
}
