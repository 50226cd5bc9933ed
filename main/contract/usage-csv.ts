import type { Cursor, LoggedRequest, RequestPage } from './ledger.ts';
import { dayOf, isUndercounted, totalTokens } from './usage.ts';

type Cell = string | number | boolean | null;

const knownCost = (request: LoggedRequest) =>
  isUndercounted(request) && totalTokens(request) === 0 ? null : request.cost;

const COLUMNS: Record<string, (request: LoggedRequest) => Cell> = {
  time: ({ at }) => new Date(at).toISOString(),
  local_day: ({ at }) => dayOf(at),
  room: ({ roomName, room }) => roomName ?? room,
  exchange: ({ exchange }) => exchange,
  seat: ({ seat }) => seat,
  subagent: ({ subagent }) => subagent,
  purpose: ({ purpose }) => purpose,
  model_asked: ({ modelAsked }) => modelAsked,
  model_sent: ({ modelSent }) => modelSent,
  effort_asked: ({ effortAsked }) => effortAsked,
  effort_sent: ({ effortSent }) => effortSent,
  reasons: ({ reasons }) => reasons.map(({ rule, text }) => `${rule}: ${text}`).join('; '),
  input: ({ input }) => input,
  cache_read: ({ cacheRead }) => cacheRead,
  cache_write: ({ cacheWrite }) => cacheWrite,
  output: ({ output }) => output,
  billing: ({ billing }) => billing,
  // Apart, so that the sum of a column means something.
  billed_usd: (request) => (request.billing === 'metered' ? knownCost(request) : 0),
  plan_equivalent_usd: (request) => (request.billing === 'subscription' ? knownCost(request) : 0),
  state: ({ state }) => state,
  http_status: ({ httpStatus }) => httpStatus,
  failure: ({ failure }) => failure?.message ?? null,
  first_token_ms: ({ firstTokenMs }) => firstTokenMs,
  duration_ms: ({ durationMs }) => durationMs,
};

/** What a spreadsheet would take for a formula, or for a number or a date such as `007`, `1e5` and `3-4`. */
const NOT_READ_AS_TEXT = /^\s*[=+\-@＝＋－＠]|^[\t\r\n]|^[\s$]*\.?\d[\d\s.,:/%e+-]*$/i;
const OUR_OWN_TEXT = new Set(['time', 'local_day']);

function cell(column: string, value: Cell): string {
  if (typeof value === 'number') return String(Number(value.toFixed(10)));
  if (typeof value !== 'string') return String(value ?? '');
  if (value === '' || OUR_OWN_TEXT.has(column)) return value;
  return `"${NOT_READ_AS_TEXT.test(value) ? "'" : ''}${value.replaceAll('"', '""')}"`;
}

const line = (request: LoggedRequest): string =>
  `${Object.entries(COLUMNS).map(([column, read]) => cell(column, read(request)))}\r\n`;

/** The request log as RFC 4180 text, piece by piece. The byte order mark makes Excel read it as UTF-8. */
export async function* requestsAsCsv(
  readPage: (page: { before?: Cursor; limit: number }) => Promise<RequestPage>,
): AsyncGenerator<string> {
  const limit = 2_000;
  // Read first, so that a refusal comes before any output.
  let page = await readPage({ limit });
  yield `\uFEFF${Object.keys(COLUMNS)}\r\n`;
  for (;;) {
    yield page.requests.map(line).join('');
    if (page.older === null) return;
    page = await readPage({ before: page.older, limit });
  }
}
