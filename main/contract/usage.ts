import type { Failure } from './failure.ts';

export interface Tokens {
  /** Without both cache counts. */
  input: number;
  cacheRead: number;
  cacheWrite: number;
  /** With reasoning. */
  output: number;
}

/** `subscription` costs are the API-equivalent price; nobody is billed for them. */
export type Billing = 'metered' | 'subscription' | 'local';

/** The sum of some ledger rows. */
export interface Usage extends Tokens {
  requests: number;
  /** Billed dollars, at known prices. */
  cost: number;
  /** What the subscription requests would have cost by API. */
  equivalentCost: number;
  /** Requests whose cost is missing from both, wholly or in part: their price or their tokens are unknown. */
  unpriced: number;
}

/** One change that the proxy made to what was asked for. */
export interface Reason {
  rule: 'pin' | 'cap' | 'clamp' | 'fallback' | 'combo' | 'omitted';
  text: string;
}

/** One upstream request in the ledger. */
export interface RequestRow extends Tokens {
  id: string;
  /** When it was sent, in epoch milliseconds. */
  at: number;
  /** Null for a caller that is no seat, such as the person's own Codex. */
  room: string | null;
  exchange: number | null;
  seat: string | null;
  threadId: string | null;
  subagent: boolean;
  purpose: 'turn' | 'compaction' | 'other';
  modelAsked: string;
  modelSent: string;
  effortAsked: string | null;
  effortSent: string | null;
  reasons: Reason[];
  billing: Billing;
  /** Dollars. Null where the price is unknown. */
  cost: number | null;
  state: 'streaming' | 'done' | 'failed' | 'cut';
  httpStatus: number | null;
  failure: Failure | null;
  firstTokenMs: number | null;
  durationMs: number | null;
}

export const NO_USAGE: Usage = {
  input: 0,
  cacheRead: 0,
  cacheWrite: 0,
  output: 0,
  requests: 0,
  cost: 0,
  equivalentCost: 0,
  unpriced: 0,
};

export const totalTokens = ({ input, cacheRead, cacheWrite, output }: Tokens): number =>
  input + cacheRead + cacheWrite + output;

export const inputTokens = ({ input, cacheRead, cacheWrite }: Tokens): number => input + cacheRead + cacheWrite;

/** The share of input tokens that a cache served; null where there was no input. */
export const cacheHitRate = (tokens: Tokens): number | null =>
  inputTokens(tokens) > 0 ? tokens.cacheRead / inputTokens(tokens) : null;

/** The provider may have charged for more than the row holds: its answer was cut, broke off, or came with no count. */
export function isUndercounted(row: RequestRow): boolean {
  const { state, httpStatus, failure } = row;
  if (state === 'cut') return httpStatus === null || httpStatus === 200;
  return state !== 'streaming' && httpStatus === 200 && (totalTokens(row) === 0 || failure?.class === 'transient');
}

export function usageOf(row: RequestRow): Usage {
  const { input, cacheRead, cacheWrite, output, billing, cost } = row;
  return {
    input,
    cacheRead,
    cacheWrite,
    output,
    requests: 1,
    cost: billing === 'metered' ? (cost ?? 0) : 0,
    equivalentCost: billing === 'subscription' ? (cost ?? 0) : 0,
    unpriced: billing !== 'local' && (isUndercounted(row) || (cost === null && totalTokens(row) > 0)) ? 1 : 0,
  };
}

/** Adds up records of counts, key by key. */
export function sumOf<Counts extends Record<keyof Counts, number>>(start: Counts, parts: Iterable<Counts>): Counts {
  const sum: Record<keyof Counts, number> = { ...start };
  const keys = Object.keys(start) as (keyof Counts)[];
  for (const part of parts) for (const key of keys) sum[key] += part[key];
  return sum as Counts;
}

/** The local hour of a moment, as `2027-03-14T09`. */
export const hourOf = (at: number): string =>
  new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 13);

/** The local day of a moment, as `2027-03-14`. */
export const dayOf = (at: number): string => hourOf(at).slice(0, 10);

export const DAY_MS = 86_400_000;

/** By the calendar, so a day on which the clocks change is a day like any other. */
export const addDays = (day: string, days: number): string =>
  new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);
