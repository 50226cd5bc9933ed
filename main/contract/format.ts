import type { Usage } from './usage.ts';

// The window, the tray and the command line word their figures alike.

export function formatTokens(count: number): string {
  if (count < 1_000) return String(count);
  return count < 999_950 ? `${(count / 1e3).toFixed(1)}k` : `${(count / 1e6).toFixed(1)}M`;
}

export const formatDollars = (dollars: number): string =>
  dollars > 0 && dollars < 0.005 ? '<$0.01' : `$${dollars.toFixed(2)}`;

/** An unknown cost never reads as zero, and a subscription's never as billed. */
export function formatCost({ cost, equivalentCost, unpriced }: Usage): string {
  const parts = [
    cost > 0 && formatDollars(cost),
    equivalentCost > 0 && `≈${formatDollars(equivalentCost)} on plan`,
    unpriced > 0 && 'unknown cost',
  ];
  return parts.filter(Boolean).join(' + ') || formatDollars(0);
}

export function formatDuration(ms: number): string {
  if (ms < 9_950) return `${(ms / 1_000).toFixed(ms < 995 ? 2 : 1)}s`;
  const seconds = Math.round(ms / 1_000);
  if (seconds < 60) return `${seconds}s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

export const plural = (count: number, noun: string, nouns = `${noun}s`): string =>
  `${count.toLocaleString('en-US')} ${count === 1 ? noun : nouns}`;
