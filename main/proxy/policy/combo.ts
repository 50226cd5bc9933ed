import type { Combo } from '../../contract/config.ts';
import { entryOf } from '../../contract/objects.ts';

/** A target's place in one combo. */
export interface Slot {
  combo: string;
  /** `provider/model`. */
  target: string;
  weight: number;
  /** How many requests in a row its turn lasts. */
  stickyLimit: number;
}

/** How a target stands after the combo's earlier requests. */
export interface Standing {
  /** When its next turn is. Only the order of these means anything. */
  due: number;
  /** Requests that it has served, or is serving. */
  uses: number;
  /** A fresh random number, from 0 up to 1. */
  draw: number;
}

/** The lowest rank goes first. A tie keeps the order as written, and so does any other strategy. */
const RANKS: Record<string, (standing: Standing, slot: Slot) => number> = {
  'round-robin': ({ due }) => due,
  'least-used': ({ uses }) => uses,
  // In a race of exponential waits the odds follow the weights, whichever of the targets can take part.
  random: ({ draw }, { weight }) => -Math.log(1 - draw) / weight,
};

/** A combo's targets in the order to try them. */
export function orderTargets(name: string, combo: Combo, standingOf: (slot: Slot) => Standing): Slot[] {
  const { strategy = 'failover', stickyLimit = 1 } = combo;
  const rankOf = entryOf(RANKS, strategy);
  return combo.targets
    .map(({ provider, model, weight = 1, lastResort = false }) => {
      const slot = { combo: name, target: `${provider}/${model}`, weight, stickyLimit };
      return { slot, lastResort, rank: rankOf && !lastResort ? rankOf(standingOf(slot), slot) : 0 };
    })
    .sort((a, b) => Number(a.lastResort) - Number(b.lastResort) || a.rank - b.rank)
    .map(({ slot }) => slot);
}
