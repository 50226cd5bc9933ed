import { setTimeout as sleep } from 'node:timers/promises';
import type { DynamicToolCallParams, DynamicToolCallResponse } from '../codex/generated/protocol.ts';
import type { ThreadEvent } from '../codex/thread-events.ts';
import type { Failure } from '../contract/failure.ts';
import { messageOf, Refusal } from '../contract/refusal.ts';
import type { SeatView } from '../contract/rooms.ts';
import { type RequestRow, totalTokens } from '../contract/usage.ts';
import type { SeatRequest } from '../proxy/caller.ts';
import { ContextWatch } from './context-watch.ts';
import type { Pass } from './pass.ts';
import type { SeatTool } from './room-tools.ts';
import type { SeatThread, ThreadOwner } from './seat-thread.ts';
import { Subagents } from './subagents.ts';
import { answerCall, type CallScope } from './tool-calls.ts';
import type { Nesting, OpenStep } from './trace.ts';
import { Watchdog } from './watchdog.ts';

const DRAIN_MS = 2_000;

interface ListenerHooks {
  onState(state: SeatView['state']): void;
  /** A request of the seat's own went through. */
  onProgress(): void;
  onSubagentEnd(): void;
}

/** Hears one activation's threads, from Codex and from the proxy, and hands each thing to whoever deals with it. */
export class Listener implements ThreadOwner {
  readonly subagents: Subagents;
  readonly watchdog: Watchdog;
  /** The running pass, and what it was set up with. */
  pass: Pass | undefined;
  tools: { seat: readonly SeatTool[]; subagent: readonly SeatTool[] } = { seat: [], subagent: [] };
  contextWindow = Number.POSITIVE_INFINITY;

  readonly #scope: CallScope;
  readonly #thread: SeatThread;
  readonly #hooks: ListenerHooks;
  readonly #context = new ContextWatch();
  readonly #blocks = new Map<string, OpenStep>();
  readonly #requests = new Map<string, OpenStep>();
  readonly #calls = new Set<Promise<unknown>>();
  readonly #ownCalls = new Set<Promise<unknown>>();
  #tooFull: Failure | undefined;
  /** Until the seat has had a response, any sub-agent is one that was starting as an earlier activation was cut. */
  #hasResponded = false;
  /** The response under way to the seat itself holds a tool call. */
  #sawCall = false;
  /** The pass in which the seat's last request was answered, unless that one failed or was a compaction. */
  #answeredIn: Pass | undefined;

  constructor(scope: CallScope, thread: SeatThread, hooks: ListenerHooks) {
    this.#scope = scope;
    this.#thread = thread;
    this.#hooks = hooks;
    this.subagents = new Subagents(scope.trace);
    this.watchdog = new Watchdog(
      () => this.#calls.size > 0 || this.#requests.size > 0 || !this.pass || !!thread.thread?.hasRunningChildren,
      () => this.pass?.abort({ class: 'transient', message: 'Codex showed no sign of life for ten minutes.' }),
    );
  }

  /** After a cut, the proxy takes a moment to see its requests close, and the next activation must not get their rows. */
  async drained(): Promise<void> {
    for (let waited = 0; this.#requests.size > 0 && waited < DRAIN_MS; waited += 5) {
      // A sub-agent's request can arrive before the news of its turn, which the cut then knew nothing of.
      if (waited % 100 === 0) this.#thread.thread?.interrupt();
      await sleep(5);
    }
  }

  admit({ threadId, subagent, reporters }: SeatRequest): { exchange: number } {
    const { table, signal, exchange } = this.#scope;
    const child = subagent ? threadId : null;
    if (child) this.#thread.thread?.adopt(child);
    else this.subagents.prompted(reporters);
    const tooFull = child ? undefined : this.#tooFull;
    try {
      if (signal.aborted || (child && !this.#hasResponded)) throw new Refusal('This work was stopped.');
      if (tooFull) throw new Refusal(tooFull.message);
      table.admit(child);
    } catch (error) {
      if (!child) this.pass?.expect(tooFull ?? (error instanceof Refusal ? 'unfinished' : hostFailure(error)));
      throw error;
    } finally {
      if (!child) this.#tooFull = undefined;
    }
    return { exchange };
  }

  onRequest(row: RequestRow): void {
    const nesting = row.subagent && row.threadId ? this.subagents.nesting(row.threadId) : undefined;
    this.watchdog.feed();
    if (row.state === 'streaming') {
      this.#requests.set(row.id, this.#scope.trace.begin({ kind: 'request', request: { ...row } }, '', nesting));
      if (nesting) return;
      // Codex is sure to put sub-agents' results only into a prompt that follows a response of the same turn.
      if (row.purpose === 'turn' && this.#answeredIn === this.pass) this.subagents.promptedAgain();
      this.#answeredIn = undefined;
      this.#sawCall = false;
      this.#hooks.onState('thinking');
      return;
    }
    const step = this.#requests.get(row.id);
    this.#requests.delete(row.id);
    step?.end({ request: row });
    if (!step || nesting || row.state === 'cut') return;
    const failure = this.#context.failureOf(row, this.contextWindow);
    this.pass?.expect(row.failure ? failure : undefined);
    if (row.failure) return;
    this.#tooFull = failure;
    this.#hooks.onProgress();
    if (row.purpose !== 'turn') return;
    this.#hasResponded = true;
    this.#answeredIn = this.pass;
    this.pass?.relayed(this.#sawCall);
    this.#guard(() => this.#thread.remember({ used: totalTokens(row) }));
  }

  onRefused(threadId: string | null, message: string): void {
    if (threadId === this.#thread.thread?.id) this.pass?.expect({ class: 'permanent', message });
    else this.#scope.trace.notice('warning', message);
  }

  onArguments(threadId: string | null, call: { id: string; name: string }, delta: string): void {
    if (threadId !== this.#thread.thread?.id || this.#scope.signal.aborted) return;
    this.#sawCall = true;
    if (call.name !== 'say') return;
    this.#hooks.onState('writing');
    this.#scope.voice.preview.sayArguments(call.id, delta);
  }

  onEvent(threadId: string, event: ThreadEvent): void {
    if (this.#scope.signal.aborted) return;
    this.watchdog.feed();
    const nesting = this.#nesting(threadId);
    if (event.type === 'delta' || event.type === 'block') this.#traceBlock(threadId, event, nesting);
    else if (event.type === 'notice') this.#scope.trace.notice(event.level, event.text, nesting);
    else if (event.type === 'delegation') this.subagents.delegation(event, nesting);
    else if (event.type === 'turn-ended') this.#endBlocks(threadId);

    if (!nesting) this.#guard(() => this.pass?.onEvent(event));
    else if (event.type === 'block' && event.block === 'text') this.subagents.wrote(threadId, event.text);
    else if (event.type === 'turn-ended') {
      this.subagents.ended(threadId, this.#hasResponded ? event.status : 'interrupted', event.error);
      this.#hooks.onSubagentEnd();
    }
  }

  onToolCall({
    threadId,
    turnId,
    callId,
    tool,
    arguments: input,
  }: DynamicToolCallParams): Promise<DynamicToolCallResponse> {
    const nesting = this.#nesting(threadId);
    const tools = nesting ? this.tools.subagent : this.tools.seat;
    const call = { tool, input, tools, nesting, key: `${this.#scope.activation}:${turnId}:${callId}` };
    const speaks = tool === 'say' && !nesting;
    if (!nesting && !speaks) {
      this.#scope.voice.worked();
      this.#hooks.onState('running');
    }
    // Calls run side by side, but "it is fixed" must not reach a teammate before the edit beside it.
    const earlier = speaks ? Promise.all([...this.#ownCalls]) : undefined;
    const answer = (async () => {
      await earlier;
      const response = await answerCall(call, this.#scope);
      // A missed say promises that the unread messages follow its result.
      await this.pass?.steered;
      return response;
    })();
    for (const calls of nesting ? [this.#calls] : [this.#calls, this.#ownCalls]) {
      calls.add(answer);
      void answer.then(() => calls.delete(answer));
    }
    return answer;
  }

  #nesting(threadId: string): Nesting | undefined {
    return threadId === this.#thread.thread?.id ? undefined : this.subagents.nesting(threadId);
  }

  #traceBlock(threadId: string, event: Extract<ThreadEvent, { block: string }>, nesting?: Nesting): void {
    const key = `${threadId}:${event.item}`;
    if (!this.#blocks.has(key) && event.text === '') return;
    const step = this.#blocks.get(key) ?? this.#scope.trace.begin({ kind: event.block }, '', nesting);
    if (event.type === 'block') {
      this.#blocks.delete(key);
      step.end({ text: event.text || step.text });
      return;
    }
    this.#blocks.set(key, step);
    step.append(event.text);
    if (nesting || event.block !== 'text') return;
    const { voice } = this.#scope;
    const to = voice.listener;
    this.#hooks.onState('writing');
    if (to) voice.preview.answer(to, step.text);
  }

  #endBlocks(threadId: string): void {
    for (const [key, step] of this.#blocks) {
      if (!key.startsWith(threadId)) continue;
      this.#blocks.delete(key);
      step.end();
    }
  }

  /** A write that fails, as on a full disk, fails the pass and not the connection that every seat shares. */
  #guard(write: () => void): void {
    try {
      write();
    } catch (error) {
      this.pass?.abort(hostFailure(error));
    }
  }
}

/** What we refuse will be refused again; anything else, such as a dead Codex or a full disk, may pass. */
export const hostFailure = (error: unknown): Failure => ({
  class: error instanceof Refusal ? 'permanent' : 'transient',
  message: messageOf(error),
});
