import type { Combo } from '../../contract/config.ts';

type Target = Combo['targets'][number];

/** Strategies that share requests out by weight. Every other one keeps the order as written. */
const SHARING: readonly unknown[] = ['round-robin', 'random', 'least-used'];

/** The target whose share of the cycle holds this turn. */
function leaderOf(targets: Target[], turn: number): number {
  const weights = targets.map(({ weight }) => weight ?? 1);
  const unit = Math.min(1, ...weights);
  let end = 0;
  const ends = weights.map((weight) => {
    end += weight;
    return end;
  });
  return Math.max(
    0,
    ends.findIndex((shareEnd) => (turn * unit) % end < shareEnd),
  );
}

/** A combo's targets in the order to try them, for the `turn`th request to it. */
export function orderTargets({ strategy, targets }: Combo, turn: number): Target[] {
  const usual = targets.filter(({ lastResort }) => !lastResort);
  const leader = SHARING.includes(strategy) ? leaderOf(usual, turn) : 0;
  return [...usual.slice(leader), ...usual.slice(0, leader), ...targets.filter(({ lastResort }) => lastResort)];
}
