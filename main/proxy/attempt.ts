import { randomUUID } from 'node:crypto';
import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import type { Model } from '../contract/config.ts';
import type { Failure } from '../contract/failure.ts';
import { inputTokens, type Reason, type RequestRow, totalTokens } from '../contract/usage.ts';
import { redact } from '../settings/redact.ts';
import type { Settings } from '../settings/settings.ts';
import type { Ledger } from '../store/ledger.ts';
import type { SeatCaller } from './caller.ts';
import type { Channel } from './channel.ts';
import { dialectFor } from './dialects/choose.ts';
import type { Answer, Order, Tap, Transfer, Usage } from './dialects/dialect.ts';
import { Fault, faultOfError } from './faults.ts';
import { bearerOf } from './guard.ts';
import { StaleConnection, send } from './outbound.ts';
import type { RequestFacts } from './policy/facts.ts';
import type { Amend } from './policy/prepare.ts';
import { costOf } from './prices.ts';
import { pump, readError } from './upstream.ts';

const MINUTE_MS = 60_000;
/** Counted in ticks, not by the clock, so that the computer's sleep is no silence. */
const MAX_SILENT_MINUTES = 10;
/** ChatGPT's headers for Codex: the plan's limits, the turn's routing state, and what the usage counts. */
const FOR_CODEX = /^(x-codex-|x-reasoning-included$|x-request-id$)/;

/** A caller's request, with what every attempt at it shares. */
export interface Incoming {
  settings: Settings;
  ledger: Ledger;
  env: NodeJS.ProcessEnv;
  seat: SeatCaller | undefined;
  facts: RequestFacts;
  channel: Channel;
  /** Writes a body that was made from the caller's. */
  encode(body: object): Buffer;
  /** Aborts when the caller leaves. */
  signal: AbortSignal;
}

export interface Setback {
  fault: Fault;
  failure: Failure;
}

const usageForCodex = (usage: Usage) => ({
  input_tokens: inputTokens(usage),
  input_tokens_details: { cached_tokens: usage.cacheRead, cache_write_tokens: usage.cacheWrite },
  output_tokens: usage.output,
  output_tokens_details: { reasoning_tokens: usage.reasoning },
  total_tokens: totalTokens(usage),
});

const lowerCased = (headers: Record<string, string> = {}) =>
  Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));

function headersForCodex(headers: IncomingHttpHeaders, { name }: Model, asked: string): IncomingHttpHeaders {
  const passed = Object.fromEntries(Object.entries(headers).filter(([header]) => FOR_CODEX.test(header)));
  // Where this is not the name that it asked for, Codex says that the account was flagged. A combo is no such case.
  const served = headers['openai-model']?.toString();
  if (served) passed['openai-model'] = served.toLowerCase() === name.toLowerCase() ? asked : served;
  return passed;
}

function openRow({ seat, facts }: Incoming, { model, effort }: Order, reasons: Reason[]): RequestRow {
  const { threadId, subagent, purpose } = facts;
  return {
    id: randomUUID(),
    at: Date.now(),
    room: seat?.room ?? null,
    exchange: seat?.admit(facts).exchange ?? null,
    seat: seat?.seat ?? null,
    threadId,
    subagent,
    purpose,
    modelAsked: facts.model,
    modelSent: model.id,
    effortAsked: facts.effort,
    effortSent: effort,
    reasons,
    billing: model.billing,
    input: 0,
    cacheRead: 0,
    cacheWrite: 0,
    output: 0,
    cost: null,
    state: 'streaming',
    httpStatus: null,
    failure: null,
    firstTokenMs: null,
    durationMs: null,
  };
}

/** Sends the request and reads its answer. Throws a `Fault`. */
async function converse({ env, channel, encode, signal }: Incoming, order: Order, transfer: Transfer, row: RequestRow) {
  const cut = new AbortController();
  const abort = () => cut.abort();
  let silentMinutes = 0;
  const watchdog = setInterval(() => {
    silentMinutes = channel.response.writableNeedDrain ? 0 : silentMinutes + 1;
    if (silentMinutes > MAX_SILENT_MINUTES) abort();
  }, MINUTE_MS);
  signal.addEventListener('abort', abort);
  let response: IncomingMessage | undefined;
  try {
    response = await send(transfer.url, {
      env,
      signal: cut.signal,
      body: encode(transfer.body),
      headers: {
        'content-type': 'application/json',
        accept: transfer.framing === 'events' ? 'text/event-stream' : 'application/x-ndjson',
        'accept-encoding': 'identity',
        'user-agent': 'roundtable',
        ...transfer.headers,
        ...lowerCased(order.provider.headers),
      },
    });
    row.httpStatus = response.statusCode ?? null;
    channel.headers = order.model.chatgpt ? headersForCodex(response.headers, order.model, row.modelAsked) : {};
    if (response.statusCode !== 200) throw await readError(response);
    const { 'content-encoding': encoding = 'identity' } = response.headers;
    if (/gzip|deflate|br|zstd/i.test(encoding)) throw new Fault('address', `it compressed its stream with ${encoding}`);
    await pump(response, transfer, channel, () => {
      silentMinutes = 0;
    });
    return transfer.end(response.complete);
  } catch (error) {
    if (silentMinutes > MAX_SILENT_MINUTES)
      throw new Fault('broken', `it was silent for ${MAX_SILENT_MINUTES} minutes`);
    const fault = faultOfError(error, error instanceof StaleConnection ? 'stale' : 'unreachable');
    throw fault.kind === 'key' && order.model.chatgpt ? new Fault('signIn', fault.message, fault.httpStatus) : fault;
  } finally {
    clearInterval(watchdog);
    signal.removeEventListener('abort', abort);
    // The end of the body usually follows the last event at once, and the socket can then serve the next request.
    if (response?.complete === false) setTimeout(() => response?.complete || response?.destroy(), 250).unref();
  }
}

/**
 * Makes one upstream request, with its row in the ledger. Either the caller has its whole answer, or has left, or
 * the setback is returned for the next step to be decided. Throws the `Refusal` of a seat that may not ask now.
 */
export async function attempt(
  incoming: Incoming,
  order: Order,
  reasons: Reason[],
  amend: Amend | null,
  again = false,
): Promise<Setback | undefined> {
  const { settings, ledger, seat, facts, channel, signal } = incoming;
  const { model, provider } = order;
  const started = performance.now();
  const row = openRow(incoming, order, reasons);
  const record = () => {
    ledger.record(row);
    seat?.onRequest({ ...row });
  };
  // A provider may quote what it was sent: the sign-in too, or a key that the settings no longer hold.
  const withoutSecrets = (text: string) => settings.redact(redact(text, [order.key ?? '', bearerOf(order.headers)]));
  const setbackOf = (fault: Fault) => ({ fault, failure: fault.describe(model, withoutSecrets) });
  const tap: Tap = {
    usage: { input: 0, cacheRead: 0, cacheWrite: 0, output: 0, reasoning: 0 },
    amend,
    onOutput() {
      row.firstTokenMs ??= performance.now() - started;
    },
    onOmitted(text) {
      row.reasons = [...row.reasons, { rule: 'omitted', text }];
    },
    onArguments:
      seat &&
      ((call, delta) => {
        channel.spoke = true;
        seat.onArguments(facts.threadId, call, delta);
      }),
  };

  let setback: Setback | undefined;
  let answer: Answer = { output: [] };
  try {
    const transfer = dialectFor(model, provider)(order, channel, tap);
    record();
    const whole = (await converse(incoming, order, transfer, row)) === 'stop';
    if (!whole) setback = setbackOf(new Fault('output'));
    answer = transfer.finish(whole);
  } catch (error) {
    setback = setbackOf(faultOfError(error, 'internal'));
  }

  const { reasoning: _, ...tokens } = tap.usage;
  const state = !setback ? 'done' : signal.aborted ? 'cut' : 'failed';
  Object.assign(row, tokens, {
    state,
    failure: state === 'failed' ? setback?.failure : null,
    durationMs: performance.now() - started,
  });
  row.cost = model.billing === 'local' ? 0 : await costOf(provider, model.name, tokens);
  record();

  if (signal.aborted) return undefined;
  // The provider may have read the first, so the second asks for leave and gets a row like any other.
  if (setback?.fault.kind === 'stale' && !again) return attempt(incoming, order, reasons, amend, true);
  if (setback && setback.fault.kind !== 'output') return setback;
  const ending = setback
    ? { status: 'incomplete', incomplete_details: { reason: 'max_output_tokens' } }
    : { status: 'completed' };
  channel.end({ ...answer, ...ending, usage: usageForCodex(tap.usage) });
  return undefined;
}
