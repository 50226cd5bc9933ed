import { setTimeout as sleep } from 'node:timers/promises';
import { type AppServer, RpcError } from './app-server.ts';
import type { Codex } from './codex.ts';
import type { ThreadStartParams, TurnStartParams, UserInput } from './generated/protocol.ts';
import type { ThreadEvent } from './thread-events.ts';
import { Switchboard, type ThreadListener } from './thread-switchboard.ts';

const GRACE_MS = 5_000;
const RESUME_TRIES = 20;

export interface Input {
  /** Comes back in the echo. */
  id: string;
  text: string;
  imagePaths: string[];
}

type TurnEnd = Extract<ThreadEvent, { type: 'turn-ended' }>;

const toCodex = ({ text, imagePaths }: Input): UserInput[] => [
  { type: 'text', text, text_elements: [] },
  ...imagePaths.map((path) => ({ type: 'localImage' as const, path })),
];

/** A loaded Codex thread, with the sub-agents that it has spawned. */
export class Thread {
  readonly #server: AppServer;
  readonly #board: Switchboard;
  readonly #listener: ThreadListener;
  readonly #children = new Set<string>();
  #turn: { id: Promise<string | undefined>; end(result: TurnEnd): void } | undefined;

  static async start(server: AppServer, params: ThreadStartParams, listener: ThreadListener): Promise<Thread> {
    const { thread } = await server.request('thread/start', params);
    return new Thread(server, thread.id, listener);
  }

  /** Rejects with an `RpcError` where Codex no longer has the thread. */
  static async resume(server: AppServer, threadId: string, params: ThreadStartParams, listener: ThreadListener) {
    const { dynamicTools: _kept, ephemeral: _never, ...options } = params;
    for (let tries = 1; ; tries++) {
      try {
        await server.request('thread/resume', { ...options, threadId, excludeTurns: true });
        return new Thread(server, threadId, listener);
      } catch (error) {
        const passing = error instanceof RpcError && /is closing|active writer/.test(error.message);
        if (!passing || tries === RESUME_TRIES) throw error;
        await sleep(50);
      }
    }
  }

  /** Removes an unloaded thread's transcript from the disk. One that is gone already is no fault. */
  static async erase(codex: Codex, threadId: string): Promise<void> {
    await codex
      .server()
      .then((server) => server.request('thread/delete', { threadId }))
      .catch(() => {});
  }

  private constructor(
    server: AppServer,
    readonly id: string,
    listener: ThreadListener,
  ) {
    this.#server = server;
    this.#board = Switchboard.of(server);
    this.#listener = {
      onToolCall: (call) => listener.onToolCall(call),
      onEvent: (threadId, event) => {
        if (event.type === 'delegation' && event.child) this.adopt(event.child);
        // Between turns Codex only repeats itself, as it does with the last usage after a resume.
        if (threadId !== id || this.#turn) listener.onEvent(threadId, event);
        if (threadId === id && event.type === 'turn-ended') this.#turn?.end(event);
      },
    };
    this.#board.listeners.set(id, this.#listener);
  }

  /** False once it was closed, or its process has ended. */
  get alive(): boolean {
    return this.#board.exit === undefined && this.#board.listeners.get(this.id) === this.#listener;
  }

  get hasRunningChildren(): boolean {
    return [...this.#children].some((child) => this.#board.turns.has(child));
  }

  /** Listens to a sub-agent's thread too. */
  adopt(child: string): void {
    if (child === this.id) return;
    this.#children.add(child);
    this.#board.listeners.set(child, this.#listener);
  }

  /** Runs one turn. With no input it goes on from where the last one broke off. */
  run(input: Input | null, options: Pick<TurnStartParams, 'model'>): Promise<TurnEnd> {
    let stopListening = () => {};
    const ended = new Promise<TurnEnd>((end) => {
      const fail = (error: string) => void end({ type: 'turn-ended', status: 'failed', error });
      // Codex may die before it has announced the turn.
      stopListening = this.#server.onExit(fail);
      const params = {
        ...options,
        threadId: this.id,
        clientUserMessageId: input?.id,
        input: input ? toCodex(input) : [],
      };
      const id = this.#server.request('turn/start', params).then(
        ({ turn }) => turn.id,
        (error: Error) => fail(error.message),
      );
      this.#turn = { id, end };
    });
    return ended.finally(() => {
      stopListening();
      this.#turn = undefined;
    });
  }

  /** False where the turn was over by then. */
  async steer(input: Input): Promise<boolean> {
    const expectedTurnId = await this.#turn?.id;
    if (!expectedTurnId) return false;
    const params = { threadId: this.id, expectedTurnId, clientUserMessageId: input.id, input: toCodex(input) };
    return this.#server.request('turn/steer', params).then(
      () => true,
      () => false,
    );
  }

  /** Ends the turn, and those of the sub-agents, which would outlive it. A turn that ignores this loses its thread. */
  interrupt(): void {
    const ask = (threadId: string, turnId: string | undefined) => {
      if (turnId) this.#server.request('turn/interrupt', { threadId, turnId }).catch(() => {});
    };
    for (const child of this.#children) ask(child, this.#board.turns.get(child));
    const turn = this.#turn;
    if (!turn) return;
    void turn.id.then((turnId) => ask(this.id, turnId));
    setTimeout(() => {
      if (this.#turn !== turn) return;
      void this.close();
      turn.end({ type: 'turn-ended', status: 'interrupted', error: null });
    }, GRACE_MS).unref();
  }

  /** Resolves once Codex has unloaded it: only then does a resume take new options. */
  async close(): Promise<void> {
    if (!this.alive) return;
    const unsubscribe = (threadId: string) => {
      this.#board.listeners.delete(threadId);
      return this.#server.request('thread/unsubscribe', { threadId }).catch(() => {});
    };
    await new Promise<void>((resolve) => {
      const done = () => {
        clearTimeout(deadline);
        for (const stop of stops) stop();
        resolve();
      };
      const deadline = setTimeout(done, GRACE_MS);
      const stops = [
        this.#server.onExit(done),
        this.#server.onNotification(({ method, params }) => {
          if (method === 'thread/closed' && params.threadId === this.id) done();
        }),
      ];
      for (const threadId of [...this.#children, this.id]) void unsubscribe(threadId);
    });
  }
}
