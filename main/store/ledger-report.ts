import {
  FIRST_TOKEN_SAMPLE,
  NO_TOTALS,
  OTHER_CALLERS,
  type Scope,
  type Share,
  SUBAGENTS,
  type Totals,
  type UsageReport,
  worthOf,
} from '../contract/ledger.ts';
import { addDays, dayOf, sumOf, totalTokens } from '../contract/usage.ts';
import type { Database } from './database.ts';
import { inScope } from './ledger-log.ts';
import { firstDayOf, USAGE_SUMS, whereAll } from './ledger-rows.ts';

const TOTALS = `${USAGE_SUMS}, total(requests) AS requests, total(failed) AS failed, total(local) AS local,
  total(exchanges) AS exchanges`;
const SEAT = `CASE WHEN room = '' THEN '${OTHER_CALLERS}' WHEN subagent THEN '${SUBAGENTS}' ELSE seat END`;

const dearestFirst = (a: Totals, b: Totals) => worthOf(b) - worthOf(a) || totalTokens(b) - totalTokens(a);

/** Reads the sums alone, so its time does not grow with the number of requests. `scope.room` is an id. */
export function readReport(
  database: Database,
  scope: Scope,
  liveRooms: ReadonlySet<string>,
): Omit<UsageReport, 'cacheSavings'> {
  const to = dayOf(Date.now());
  const first = firstDayOf(scope);
  const sums = <Keys>(keys: Record<keyof Keys, string>, span = 'day') => {
    const { where, values } = whereAll({
      'span = ?': span,
      'period >= ?': first,
      'period < ?': addDays(to, 1),
      'room = ?': scope.room,
    });
    const columns = Object.entries(keys).map(([name, expression]) => `${expression} AS ${name}`);
    const sql = `SELECT ${columns}, ${TOTALS} FROM usage_sums WHERE ${where} GROUP BY ${Object.values(keys)}`;
    return database.all<Totals & Keys>(sql, ...values);
  };

  const periods = sums<{ period: string; model: string }>(
    { period: 'period', model: 'model' },
    scope.days === 1 ? 'hour' : 'day',
  );
  const uses = sums<{ model: string; user: string }>({ model: 'model', user: SEAT });
  const names = roomNames(database);
  const rooms = sums<{ id: string }>({ id: 'room' }).map(({ id, ...totals }) =>
    id === ''
      ? { id: null, name: OTHER_CALLERS, deleted: false, ...totals }
      : { id, name: names.get(id) ?? id, deleted: !liveRooms.has(id), ...totals },
  );
  const mostUsed = uses.toSorted((a, b) => totalTokens(b) - totalTokens(a));
  const mainSeat = (model: string) => mostUsed.find((use) => use.model === model)?.user ?? OTHER_CALLERS;

  return {
    from: first ?? periods[0]?.period ?? to,
    to,
    total: sumOf(NO_TOTALS, uses),
    periods,
    rooms: rooms.sort(dearestFirst),
    seats: sharesOf(uses, (use) => use.user),
    models: sharesOf(uses, (use) => use.model).map((share) => ({ ...share, seat: mainSeat(share.name) })),
    firstTokenMs: medianFirstToken(database, scope),
  };
}

/** The last name of every room that there has been, by id. */
export function roomNames(database: Database): Map<string, string> {
  const rooms = database.all<{ room: string; name: string }>('SELECT room, name FROM usage_rooms');
  return new Map(rooms.map(({ room, name }) => [room, name]));
}

function sharesOf<Part extends Totals>(parts: Part[], nameOf: (part: Part) => string): Share[] {
  const shares = new Map<string, Totals>();
  for (const part of parts) shares.set(nameOf(part), sumOf(shares.get(nameOf(part)) ?? NO_TOTALS, [part]));
  return [...shares].map(([name, totals]) => ({ name, ...totals })).sort(dearestFirst);
}

function medianFirstToken(database: Database, scope: Scope): number | null {
  const { where, values } = whereAll(inScope(scope));
  const sql = `WITH latest AS MATERIALIZED (
      SELECT firstTokenMs AS ms FROM requests WHERE ${where} AND firstTokenMs IS NOT NULL
      ORDER BY at DESC LIMIT ${FIRST_TOKEN_SAMPLE}
    ) SELECT ms FROM latest ORDER BY ms LIMIT 1 OFFSET (SELECT count(*) / 2 FROM latest)`;
  return database.get<{ ms: number }>(sql, ...values)?.ms ?? null;
}
