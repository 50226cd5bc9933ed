import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import { Refusal } from '../contract/refusal.ts';
import type { Reason } from '../contract/usage.ts';
import type { Settings } from '../settings/settings.ts';
import type { Ledger } from '../store/ledger.ts';
import { TaskRecovery } from './agent-tasks/recovery.ts';
import { Unrecovered } from './agent-tasks/unrecovered.ts';
import { attempt, type Incoming, type Setback } from './attempt.ts';
import { Availability } from './availability.ts';
import type { SeatCaller } from './caller.ts';
import { catalogFor } from './caller-catalog.ts';
import { Channel } from './channel.ts';
import type { Order } from './dialects/dialect.ts';
import { KeyPool } from './key-pool.ts';
import { type Attempt, decide, reasonsAfter } from './policy/decide.ts';
import { readFacts } from './policy/facts.ts';
import { type Amend, prepare } from './policy/prepare.ts';
import { Remedies } from './remedies.ts';
import { parseRequest, type ResponsesRequest } from './request.ts';
import { checkSeal, withoutRoomTools } from './seal.ts';

/** Tells the caller of a setback, in the form that makes Codex do the right thing. */
function report({ channel, seat }: Incoming, { fault, failure }: Setback, signedIn: boolean): void {
  const { code, status } = fault.handling;
  const { message, retryAt = 0 } = failure;
  const seconds = Math.max(1, Math.ceil((retryAt - Date.now()) / 1000));
  if (channel.begun) {
    // In a stream Codex takes the wait from these words, and retries every code that it does not know there.
    const wait = fault.kind === 'rate' && retryAt ? ` Try again in ${seconds}s.` : '';
    const known = fault.kind === 'limit' ? 'invalid_prompt' : code;
    channel.fail(status, { message: message + wait, type: code, code: known });
    return;
  }
  // On a 401 Codex renews its ChatGPT sign-in and asks again, which helps only where that was refused.
  const misleading = fault.kind === 'key' && (signedIn || seat);
  // Codex tries again after a 429 only when it is told how long to wait.
  const worthWaiting = fault.kind === 'rate' || (fault.kind === 'down' && retryAt);
  channel.fail(
    misleading ? 400 : fault.kind === 'down' && fault.httpStatus === 503 ? 503 : status,
    { message, type: code, code, resets_at: fault.kind === 'limit' ? Math.ceil(retryAt / 1000) : undefined },
    worthWaiting ? { 'retry-after': String(seconds) } : undefined,
  );
}

/** Turns a request away on the proxy's own account, which a seat cannot learn from Codex. */
function turnAway({ seat, facts, signal }: Incoming, error: unknown): never {
  if (error instanceof Refusal && !signal.aborted) seat?.onRefused(facts.threadId, error.message);
  throw error;
}

/** Serves `POST /v1/responses`: checks the seal, asks policy where to go, and works down its list. */
export class Relay {
  readonly availability = new Availability();
  readonly #keys = new KeyPool();
  readonly #remedies = new Remedies();
  readonly #recovery = new TaskRecovery();

  constructor(private readonly services: { settings: Settings; ledger: Ledger; env: NodeJS.ProcessEnv }) {}

  async serve(bytes: Buffer, headers: IncomingHttpHeaders, response: ServerResponse, seat?: SeatCaller): Promise<void> {
    const { body, encode } = parseRequest(bytes);
    const facts = readFacts(headers, body, seat !== undefined);
    const channel = new Channel(response, body.model, body.stream === true);
    const left = new AbortController();
    response.on('close', () => response.writableFinished || left.abort());
    if (response.destroyed) left.abort();
    const { settings, ledger, env } = this.services;
    try {
      await this.#route(
        { settings, ledger, env, seat, facts, channel, encode, signal: left.signal },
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
    const { seat, facts, channel, signal } = incoming;
    const catalog = await catalogFor(incoming, facts, seat?.room);
    let attempts: Attempt[];
    try {
      if (seat) checkSeal(asked, seat);
      attempts = decide(facts, catalog, this.availability);
    } catch (error) {
      turnAway(incoming, error);
    }
    const source = seat && facts.subagent ? withoutRoomTools(asked, seat) : asked;
    let recovered: Promise<ResponsesRequest> | undefined;

    for (const [index, target] of attempts.entries()) {
      const { model, provider, effort, needsRecovery } = target;
      let readable = source;
      if (needsRecovery) {
        try {
          recovered ??= this.#recovery.recover(incoming, source, headers);
          readable = await recovered;
        } catch (error) {
          if (!(error instanceof Unrecovered)) throw error;
          if (attempts.slice(index).some((later) => !later.needsRecovery)) continue;
          turnAway(incoming, error);
        }
      }
      const { body, amend } = prepare(readable, facts, target, catalog);
      const order = { body, headers, bytes, model, provider, effort, key: undefined };
      this.availability.began(target);
      const setback = await this.#tryKeys(incoming, order, reasonsAfter(attempts, index, this.availability), amend);
      if (signal.aborted) return;
      if (!setback) return this.availability.served(target);
      this.availability.failed(target, setback.fault);
      if (!setback.fault.handling.next || channel.spoke || index === attempts.length - 1) {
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
      const setback = await this.#tryRemedies(incoming, { ...order, key }, reasons, amend);
      if (key && !incoming.signal.aborted && (!setback || setback.fault.kind === 'key')) {
        incoming.settings.refusedKeys.note(order.model.provider, key, setback !== undefined);
      }
      if (!key || setback?.fault.handling.next !== 'key') return setback;
      this.#keys.refused(key, setback.fault.retryAt);
      if (incoming.channel.spoke || index === keys.length - 1) return setback;
    }
  }

  async #tryRemedies(
    incoming: Incoming,
    given: Order,
    reasons: Reason[],
    amend: Amend | null,
  ): Promise<Setback | undefined> {
    let { order, reasons: omissions } = this.#remedies.prevent(given);
    const dropped: string[] = [];
    while (!incoming.signal.aborted) {
      const setback = await attempt(incoming, order, [...reasons, ...omissions], amend);
      if (!setback && !incoming.signal.aborted) this.#remedies.remember(dropped);
      const cure = setback && !incoming.channel.spoke && this.#remedies.cure(order, setback.fault.kind);
      if (!cure) return setback;
      order = cure.order;
      omissions = [...omissions, ...cure.reasons];
      dropped.push(...cure.parts);
    }
    return undefined;
  }
}
