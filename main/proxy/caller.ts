import type { RequestRow } from '../contract/usage.ts';
import type { RequestFacts } from './policy/facts.ts';

export type SeatRequest = Pick<RequestFacts, 'threadId' | 'subagent' | 'reporters'>;

/** A seat, as the proxy knows it by its token. Its sub-agents use the same token. */
export interface SeatCaller {
  readonly room: string;
  readonly seat: string;
  /** The seal: a request may offer these, and Codex's collaboration tools where the seat may delegate. */
  readonly tools: readonly string[];
  /** Those of `tools` that are taken out of a sub-agent's request. */
  readonly roomTools: readonly string[];
  readonly mayDelegate: boolean;
  /** Asked before each upstream request. Throws a `Refusal` to stop it: a pause, a budget, a cut. */
  admit(request: SeatRequest): { exchange: number };
  /** Told when an upstream request starts, and when it ends: in the ledger by then, and before Codex learns of it. */
  onRequest(row: RequestRow): void;
  /** Told when the proxy itself turns a request away: a broken seal, an unknown model, a missing key. */
  onRefused(threadId: string | null, message: string): void;
  /** The next piece of a tool call's arguments, as the model writes them. */
  onArguments(threadId: string | null, call: { id: string; name: string }, delta: string): void;
}
