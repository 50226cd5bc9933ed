import type { Step } from '../../main/contract/trace.ts';

const LONGEST_LULL_MS = 60_000;

/** Turns a moment into the milliseconds that the exchange had run by then. */
export type Clock = (at: number) => number;

/** It skips each long lull in which no step ran, or a night's pause would squeeze the work into two slivers. */
export function clockOf(steps: Step[], openedAt: number): Clock {
  const lulls: { until: number; ms: number }[] = [];
  let busyUntil = steps[0]?.at ?? openedAt;
  for (const { at, endedAt = Number.POSITIVE_INFINITY } of steps) {
    if (at - busyUntil > LONGEST_LULL_MS) lulls.push({ until: at, ms: at - busyUntil });
    busyUntil = Math.max(busyUntil, endedAt);
  }
  return (at) => lulls.reduce((run, { until, ms }) => (at >= until ? run - ms : run), at - openedAt);
}
