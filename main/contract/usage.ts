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
  /** Requests that used tokens at an unknown price, and so are missing from both costs. */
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
