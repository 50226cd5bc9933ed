import { MAX_COOLDOWN_MS } from './availability.ts';

const COOLDOWN_MS = 60_000;

/** Which key of a pool to use. The first that works stays in use, since a provider's cache goes by account. */
export class KeyPool {
  readonly #coolingUntil = new Map<string, number>();

  /** The keys worth trying, in order. When all are cooling down, the one that recovers first. */
  usable(keys: string[]): string[] {
    const until = (key: string) => this.#coolingUntil.get(key) ?? 0;
    const ready = keys.filter((key) => until(key) <= Date.now());
    return ready.length > 0 ? ready : keys.toSorted((a, b) => until(a) - until(b)).slice(0, 1);
  }

  refused(key: string, retryAt = Date.now() + COOLDOWN_MS): void {
    this.#coolingUntil.set(key, Math.min(retryAt, Date.now() + MAX_COOLDOWN_MS));
  }
}
