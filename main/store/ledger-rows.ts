import type { Scope } from '../contract/ledger.ts';
import { addDays, dayOf, hourOf, type RequestRow, usageOf } from '../contract/usage.ts';
import type { SqlValue } from './database.ts';

// What the ledger's writes and reads share: how a request is stored, and how its rows are picked and summed.

/** Fixed when a request starts. */
const HEAD = 'id, at, room, exchange, seat, threadId, subagent, purpose, modelAsked, modelSent, effortAsked, billing';
const OUTCOME =
  'effortSent, reasons, input, cacheRead, cacheWrite, output, cost, state, httpStatus, failure, firstTokenMs, durationMs';
const SHARES = 'billedCost, equivalentCost, unpriced, budgetTokens';

const eachColumn = (columns: string, replacement: string) => columns.replace(/\w+/g, replacement);
const ALL = `hour, ${HEAD}, ${OUTCOME}, ${SHARES}`;

export const REQUEST_COLUMNS = `${HEAD}, ${OUTCOME}`;

export const SAVE_REQUEST = `INSERT INTO requests (${ALL}) VALUES (${eachColumn(ALL, '?')})
  ON CONFLICT (id) DO UPDATE SET ${eachColumn(`${OUTCOME}, ${SHARES}`, '$& = excluded.$&')}`;

/** The fields of `Usage` but `requests`, summed over either `requests` or `usage_sums`. */
export const USAGE_SUMS = `${eachColumn('input, cacheRead, cacheWrite, output, equivalentCost, unpriced', 'total($&) AS $&')},
  total(billedCost) AS cost`;

export type StoredRequest = Omit<RequestRow, 'subagent' | 'reasons' | 'failure'> & {
  subagent: number;
  reasons: string;
  failure: string | null;
};

/** The uncached tokens of a request that no cost budget can see. */
export function budgetTokensOf({ billing, cost, input, cacheWrite, output }: RequestRow): number {
  const unseen = billing === 'subscription' || (billing === 'metered' && cost === null);
  return unseen ? input + cacheWrite + output : 0;
}

/** The values for `SAVE_REQUEST`. */
export function encodeRequest(row: RequestRow): SqlValue[] {
  const usage = usageOf(row);
  // biome-ignore format: a line for each group of columns
  return [
    hourOf(row.at),
    row.id, row.at, row.room, row.exchange, row.seat, row.threadId, Number(row.subagent), row.purpose,
    row.modelAsked, row.modelSent, row.effortAsked, row.billing,
    row.effortSent, JSON.stringify(row.reasons), row.input, row.cacheRead, row.cacheWrite, row.output, row.cost,
    row.state, row.httpStatus, row.failure && JSON.stringify(row.failure), row.firstTokenMs, row.durationMs,
    usage.cost, usage.equivalentCost, usage.unpriced, budgetTokensOf(row),
  ];
}

export const decodeRequest = (stored: StoredRequest): RequestRow => ({
  ...stored,
  subagent: stored.subagent === 1,
  reasons: JSON.parse(stored.reasons),
  failure: stored.failure === null ? null : JSON.parse(stored.failure),
});

/** Joins the conditions that have a value into a WHERE clause. Each holds one `?`. */
export function whereAll(conditions: Record<string, SqlValue | undefined>): { where: string; values: SqlValue[] } {
  const given = Object.entries(conditions).filter((entry): entry is [string, SqlValue] => entry[1] !== undefined);
  return { where: given.map(([condition]) => condition).join(' AND '), values: given.map(([, value]) => value) };
}

export const firstDayOf = ({ days }: Scope): string | undefined =>
  days === undefined ? undefined : addDays(dayOf(Date.now()), 1 - days);
