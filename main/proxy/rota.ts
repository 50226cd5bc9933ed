import type { Slot, Standing } from './policy/combo.ts';

interface Turns {
  /** When the latest turn was due. A target that sat turns out rejoins here, and does not make up for them. */
  now: number;
  /** The target whose turn it is, and how many more requests that turn lasts. */
  current?: { target: string; left: number };
  targets: Map<string, { due: number; uses: number }>;
}

/** Keeps count of what each combo has given its targets. A turn puts a target's next one off by 1 / its weight. */
export class Rota {
  readonly #combos = new Map<string, Turns>();

  standing(slot: Slot): Standing {
    const { turns, count, hasTurn } = this.#find(slot);
    return { due: hasTurn ? -1 : Math.max(count.due, turns.now), uses: count.uses, draw: Math.random() };
  }

  /** Counts a request as it starts, so that requests that overlap are shared out too. */
  take(slot: Slot): void {
    const { turns, count, hasTurn } = this.#find(slot);
    count.uses++;
    if (hasTurn && turns.current) return void turns.current.left--;
    turns.now = Math.max(count.due, turns.now);
    turns.current = { target: slot.target, left: slot.stickyLimit - 1 };
    count.due = turns.now + 1 / slot.weight;
  }

  /** A request that failed was no use, and ends its target's turn. */
  giveBack(slot: Slot): void {
    const { turns, count, hasTurn } = this.#find(slot);
    count.uses--;
    if (hasTurn) turns.current = undefined;
  }

  #find({ combo, target }: Slot) {
    const turns: Turns = this.#combos.get(combo) ?? { now: 0, targets: new Map() };
    const count = turns.targets.get(target) ?? { due: 0, uses: 0 };
    this.#combos.set(combo, turns);
    turns.targets.set(target, count);
    return { turns, count, hasTurn: turns.current?.target === target && turns.current.left > 0 };
  }
}
