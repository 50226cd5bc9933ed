import type { Cursor, RequestFilter, RequestPage, Scope } from '../contract/ledger.ts';
import { addDays, DAY_MS, dayOf } from '../contract/usage.ts';
import type { Database } from './database.ts';
import { decodeRequest, firstDayOf, REQUEST_COLUMNS, type StoredRequest, whereAll } from './ledger-rows.ts';

/** A search reads this many requests at a time, so that one with no match never holds up the engine. */
export const SEARCH_WINDOW = 5_000;

// Worded as the partial indexes are, or SQLite would not use them.
const ONLY = { errors: `state = 'failed'`, rewritten: `reasons != '[]'` };

const ROOM_NAME = '(SELECT name FROM usage_rooms WHERE usage_rooms.room = requests.room)';
const SEARCHED = `concat_ws(' ', ${ROOM_NAME}, seat, iif(subagent, 'sub-agent', NULL), modelAsked, modelSent,
  effortAsked, effortSent, state, httpStatus, failure ->> 'message',
  iif(reasons = '[]', NULL, (SELECT group_concat(concat_ws(' ', value ->> 'rule', value ->> 'text')) FROM json_each(reasons))))`;

const NEWEST_FIRST = 'ORDER BY at DESC, rowid DESC';

/** The conditions for the same requests that a report of this scope sums. `scope.room` is an id. */
export function inScope(scope: Scope) {
  const first = firstDayOf(scope);
  return {
    // `hour` decides; this lets the index do so, with room for any time zone.
    'at >= ?': first === undefined ? 0 : Date.parse(first) - DAY_MS,
    'hour >= ?': first,
    'hour < ?': addDays(dayOf(Date.now()), 1),
    'room = ?': scope.room,
  };
}

export function readLog(database: Database, filter: RequestFilter): RequestPage {
  const scope = whereAll(inScope(filter));
  const where = `${scope.where} AND (at, rowid) < (?, ?) AND ${filter.only ? ONLY[filter.only] : 'true'}`;
  const values = [...scope.values, ...(filter.before ?? [Number.MAX_SAFE_INTEGER, 0])];
  const words = filter.text.split(/\s+/).filter(Boolean);

  const windowEnd = `SELECT at, rowid FROM requests WHERE ${where} ${NEWEST_FIRST} LIMIT 1 OFFSET ${SEARCH_WINDOW - 1}`;
  const end = words.length > 0 ? database.get<Position>(windowEnd, ...values) : undefined;

  const sql = `SELECT rowid, ${REQUEST_COLUMNS}, ${ROOM_NAME} AS roomName FROM requests
    WHERE ${where} AND (at, rowid) >= (?, ?) ${words.map(() => `AND ${SEARCHED} GLOB ?`).join(' ')}
    ${NEWEST_FIRST} LIMIT ?`;
  const found = database.all<StoredRequest & Position & { roomName: string | null }>(
    sql,
    ...values,
    ...(end ? cursorOf(end) : [0, 0]),
    ...words.map(containing),
    filter.limit + 1,
  );
  const page = found.slice(0, filter.limit);
  const last = found.length > filter.limit ? page.at(-1) : end;
  return {
    requests: page.map(({ rowid: _, roomName, ...stored }) => ({ ...decodeRequest(stored), roomName })),
    older: last ? cursorOf(last) : null,
  };
}

interface Position {
  at: number;
  rowid: number;
}

const cursorOf = ({ at, rowid }: Position): Cursor => [at, rowid];

/** A GLOB pattern for a word in any letter case. LIKE would fold ASCII letters only. */
const containing = (word: string): string =>
  `*${word.replace(/[\p{L}*?[]/gu, (sign) => `[${sign.toLowerCase()}${sign.toUpperCase()}]`)}*`;
