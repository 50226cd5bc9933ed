import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import { Refusal } from '../contract/refusal.ts';
import type { Reason } from '../contract/usage.ts';
import type { Settings } from '../settings/settings.ts';
import type { Ledger } from '../store/ledger.ts';
import { attempt, type Incoming, type Setback } from './attempt.ts';
import { Availability } from './availability.ts';
import type { SeatCaller } from './caller.ts';
import { Channel } from './channel.ts';
import type { Order } from './dialects/dialect.ts';
import { KeyPool } from './key-pool.ts';
import { type Attempt, decide, reasonsAfter } from './policy/decide.ts';
import { readFacts } from './policy/facts.ts';
import { type Amend, prepare } from './policy/prepare.ts';
import { type Item, parseRequest, type ResponsesRequest } from './request.ts';
import { checkSeal, withoutRoomTools } from './seal.ts';

const MAX_DISTRUSTED = 10_000;
const WITHOUT_REASONING: Reason = {
  rule: 'omitted',
  text: 'The provider refused its earlier reasoning, so that was left out.',
};

const isSigned = (item: Item) => item.type === 'reasoning' && Boolean(item.encrypted_content);

/** Tells the caller of a setback, in the form that makes Codex do the right thing. */
function report({ channel, seat }: Incoming, { fault, failure }: Setback, signedIn: boolean): void {
  const { code, status } = fault.handling;
  // On a 401 Codex renews its ChatGPT sign-in and asks again, which helps only where that was refused.
  const misleading = fault.kind === 'key' && (signedIn || seat);
  const waitSeconds = Math.max(1, Math.ceil(((failure.retryAt ?? 0) - Date.now()) / 1000));
  const resets_at = fault.kind === 'limit' ? Math.ceil((failure.retryAt ?? 0) / 1000) : undefined;
  channel.fail(
    misleading ? 400 : fault.kind === 'down' && fault.httpStatus === 503 ? 503 : status,
    { message: failure.message, type: code, code, resets_at },
    // Codex tries again after a 429 only when it is told how long to wait.
    fault.kind === 'rate' || (failure.retryAt && fault.kind === 'down')
      ? { 'retry-after': String(waitSeconds) }
      : undefined,
  );
}

/** Serves `POST /v1/responses`: checks the seal, asks policy where to go, and works down its list. */
export class Relay {
  readonly availability = new Availability();
  readonly #keys = new KeyPool();
  /** Ids of reasoning items that a provider refused, so that a thread pays for that only once. */
  readonly #distrusted = new Set<string | undefined>();

  constructor(private readonly services: { settings: Settings; ledger: Ledger; env: NodeJS.ProcessEnv }) {}

  async serve(bytes: Buffer, headers: IncomingHttpHeaders, response: ServerResponse, seat?: SeatCaller): Promise<void> {
    const body = parseRequest(bytes);
    const facts = readFacts(headers, body, seat !== undefined);
    const channel = new Channel(response, body.model, body.stream === true);
    const left = new AbortController();
    response.on('close', () => response.writableFinished || left.abort());
    if (response.destroyed) left.abort();
    const { settings, ledger, env } = this.services;
    try {
      await this.#route(
        { settings, ledger, env, seat, facts, channel, signal: left.signal },
        body,
        headers,
        bytes.length,
      );
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      channel.fail(400, { message: error.message, type: 'invalid_request_error', code: 'invalid_prompt' });
    } finally {
      channel.close();
    }
  }

  async #route(
    incoming: Incoming,
    asked: ResponsesRequest,
    headers: IncomingHttpHeaders,
    bytes: number,
  ): Promise<void> {
    const { settings, seat, facts, channel, signal } = incoming;
    const tellSeat = (error: unknown): never => {
      if (error instanceof Refusal) seat?.onRefused(facts.threadId, error.message);
      throw error;
    };
    let attempts: Attempt[] = [];
    try {
      if (seat) checkSeal(asked, seat);
      attempts = decide(facts, settings, this.availability);
    } catch (error) {
      tellSeat(error);
    }
    const source = seat && facts.subagent ? withoutRoomTools(asked, seat) : asked;

    for (const [index, target] of attempts.entries()) {
      const { model, provider, effort } = target;
      const { body, amend } = prepare(source, facts, target, settings);
      const order = { body, headers, bytes, model, provider, effort, key: undefined };
      const setback = await this.#tryKeys(incoming, order, reasonsAfter(attempts, index, this.availability), amend);
      if (signal.aborted) return;
      if (!setback) return this.availability.served(target);
      const { handling, httpStatus, retryAt } = setback.fault;
      if (handling.next) this.availability.failed(target, { httpStatus, retryAt });
      if (!handling.next || channel.spoke || index === attempts.length - 1) {
        return report(incoming, setback, headers.authorization !== undefined);
      }
    }
  }

  async #tryKeys(
    incoming: Incoming,
    order: Order,
    reasons: Reason[],
    amend: Amend | null,
  ): Promise<Setback | undefined> {
    const keys = this.#keys.usable(incoming.settings.keys(order.model.provider));
    for (let index = 0; ; index++) {
      const key = keys[index];
      const setback = await this.#tryModel(incoming, { ...order, key }, reasons, amend);
      if (!key || setback?.fault.handling.next !== 'key') return setback;
      this.#keys.refused(key, setback.fault.retryAt);
      if (incoming.channel.spoke || index === keys.length - 1) return setback;
    }
  }

  /** Reasoning that a provider no longer accepts would fail every later turn, so it is tried once more without. */
  async #tryModel(
    incoming: Incoming,
    order: Order,
    reasons: Reason[],
    amend: Amend | null,
  ): Promise<Setback | undefined> {
    if (incoming.signal.aborted) return undefined;
    const { input } = order.body;
    const without = (test: (item: Item) => boolean) => ({
      ...order,
      body: { ...order.body, input: input.filter((item) => !test(item)) },
    });
    const trusted =
      this.#distrusted.size > 0 ? without((item) => isSigned(item) && this.#distrusted.has(item.id)) : order;
    const setback = await attempt(incoming, trusted, reasons, amend);
    if (setback?.fault.kind !== 'signature' || incoming.channel.spoke || !trusted.body.input.some(isSigned))
      return setback;
    const again = await attempt(incoming, without(isSigned), [...reasons, WITHOUT_REASONING], amend);
    if (this.#distrusted.size > MAX_DISTRUSTED) this.#distrusted.clear();
    if (!again) for (const item of input) if (isSigned(item) && item.id) this.#distrusted.add(item.id);
    return again;
  }
}
