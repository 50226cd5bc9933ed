import { z } from 'zod';
import { takes } from './command.ts';
import type { RequestRow } from './usage.ts';

/** A request started or ended. */
export type LedgerEvent = { type: 'request'; request: RequestRow };

export const ledgerCommands = {
  /** Billed dollars of the local day, and the daily budget. `problem` says why usage is not reaching the disk. */
  'usage.today': takes(z.object({})).returns<{ cost: number; budget: number; problem: string | null }>(),
};
