import { z } from 'zod';
import { takes } from './command.ts';
import { NO_USAGE, type RequestRow, type Usage } from './usage.ts';

/** A request started or ended. */
export type LedgerEvent = { type: 'request'; request: RequestRow };

export interface Totals extends Usage {
  failed: number;
  /** Requests to a model on the person's own machine. */
  local: number;
  /** Those that made their first request here. */
  exchanges: number;
}

export const NO_TOTALS: Totals = { ...NO_USAGE, failed: 0, local: 0, exchanges: 0 };

/** Dollars at API prices, whether billed or on a plan. */
export const worthOf = ({ cost, equivalentCost }: Usage): number => cost + equivalentCost;

/** One line of a breakdown. */
export type Share = Totals & { name: string };

export interface UsageReport {
  /** The first and the last local day, as `2027-03-14`. */
  from: string;
  to: string;
  total: Totals;
  /** Oldest first, for each model that was used: by day, or by hour (`2027-03-14T09`) in a report of one day. */
  periods: (Totals & { period: string; model: string })[];
  /** Each breakdown adds up to `total`, and starts with its dearest line. `id` is null for callers that are no seat. */
  rooms: (Share & { id: string | null; deleted: boolean })[];
  seats: Share[];
  /** `seat` is the one that used the model most. */
  models: (Share & { seat: string })[];
  /** The median of the latest `FIRST_TOKEN_SAMPLE` requests that got a token. */
  firstTokenMs: number | null;
  /** What caching saved, estimated at today's base prices. */
  cacheSavings: number;
}

export const FIRST_TOKEN_SAMPLE = 1_000;

/** What stands for a room or a seat where there is none. */
export const OTHER_CALLERS = 'Other callers';
export const SUBAGENTS = 'Sub-agents';

export type LoggedRequest = RequestRow & { roomName: string | null };

const Cursor = z.tuple([z.number(), z.number()]);
export type Cursor = z.output<typeof Cursor>;

export const Scope = z.object({
  /** Today and the days before it; all time when absent. */
  days: z.number().int().min(1).max(3_660).optional(),
  /** An id, or a name in any letter case. A deleted room will do. */
  room: z.string().optional(),
});
export type Scope = z.output<typeof Scope>;

export const RequestFilter = Scope.extend({
  only: z.enum(['rewritten', 'errors']).optional(),
  /** Each word must be in the room, the seat, a model, an effort, a reason, the status or the failure. */
  text: z.string().max(1_000).default(''),
  /** The `older` of the page before. */
  before: Cursor.optional(),
  limit: z.number().int().positive().max(5_000).default(100),
});
export type RequestFilter = z.output<typeof RequestFilter>;

export interface RequestPage {
  /** Newest first. A search may give few or none and still have `older`, since it reads only so far at a time. */
  requests: LoggedRequest[];
  older: Cursor | null;
}

export const ledgerCommands = {
  /** Billed dollars of the local day, and the daily budget. `problem` says why usage is not reaching the disk. */
  'usage.today': takes(z.object({})).returns<{ cost: number; budget: number; problem: string | null }>(),
  'usage.report': takes(Scope).returns<UsageReport>(),
  'usage.requests': takes(RequestFilter).returns<RequestPage>(),
};
