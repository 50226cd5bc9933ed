import type { Failure } from '../contract/failure.ts';
import { inputTokens, type RequestRow } from '../contract/usage.ts';

/** Codex compacts at 90% of the window, so a history still above this would be compacted at every step. */
const STILL_FULL = 0.75;

const full = (message: string): Failure => ({ class: 'length', full: 'context', message });

/** Judges a seat's compactions by its ledger rows: where one fails or frees too little, a fresh thread is better. */
export class ContextWatch {
  #justCompacted = false;
  #failedBefore = false;

  /** What a finished request means for its pass. */
  failureOf(row: RequestRow, contextWindow: number): Failure | undefined {
    const { purpose, failure } = row;
    if (purpose === 'compaction') {
      const mayPass = failure?.class === 'limit' || (failure?.class === 'transient' && !this.#failedBefore);
      this.#failedBefore = failure !== null;
      this.#justCompacted = row.state === 'done';
      return failure && !mayPass ? full(`Compaction failed. ${failure.message}`) : (failure ?? undefined);
    }
    const freedTooLittle = this.#justCompacted && inputTokens(row) > STILL_FULL * contextWindow;
    this.#justCompacted = false;
    return failure ?? (freedTooLittle ? full('Compaction freed too little of the context.') : undefined);
  }
}
