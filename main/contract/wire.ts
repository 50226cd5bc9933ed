import type { Api, CommandName, EngineEvent, Input, Result } from './api.ts';
import { messageOf, Refusal } from './refusal.ts';

// The `Api` as frames of JSON text, over any line that keeps their order: IPC or a WebSocket.

export interface Call {
  /** Rises by one with each call, so that a repeat can be told from a new one. */
  id: number;
  name: CommandName;
  input: Input<CommandName>;
}

type Reply = { event: EngineEvent } | { id: number; result: unknown } | { id: number; error: string; refused: boolean };

/** The WebSocket close code for a session that cannot be taken up again. */
export const SESSION_LOST = 4001;

/** The caller's end of a line. */
export class RemoteApi implements Api {
  readonly #send: (frame: string) => void;
  readonly #listeners = new Set<(event: EngineEvent) => void>();
  readonly #waiting = new Map<number, { call: Call; resolve(result: never): void; reject(error: Error): void }>();
  #lastId = 0;
  #ended: Error | undefined;

  constructor(send: (frame: string) => void) {
    this.#send = send;
  }

  readonly call = <Name extends CommandName>(name: Name, input: Input<Name>): Promise<Result<Name>> =>
    new Promise((resolve, reject) => {
      if (this.#ended) return reject(this.#ended);
      const call = { id: ++this.#lastId, name, input };
      this.#waiting.set(call.id, { call, resolve, reject });
      this.#send(JSON.stringify(call));
    });

  readonly subscribe = (listener: (event: EngineEvent) => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  /** The calls that have no answer yet, oldest first. */
  get unanswered(): Call[] {
    return [...this.#waiting.values()].map(({ call }) => call);
  }

  receive(frame: string): void {
    const reply = JSON.parse(frame) as Reply;
    if ('event' in reply) {
      for (const listener of this.#listeners) listener(reply.event);
      return;
    }
    const waiting = this.#waiting.get(reply.id);
    this.#waiting.delete(reply.id);
    if ('error' in reply) waiting?.reject(reply.refused ? new Refusal(reply.error) : new Error(reply.error));
    else waiting?.resolve(reply.result as never);
  }

  /** Fails every unanswered call, and all later ones. */
  end(error: Error): void {
    this.#ended = error;
    for (const { reject } of this.#waiting.values()) reject(error);
    this.#waiting.clear();
  }
}

export interface Answerer {
  /** Runs the call in this frame, unless it has run before. Throws on a frame that is not JSON. */
  receive(frame: string): void;
  close(): void;
}

/** The engine's end of a line. */
export function answerCalls(api: Api, send: (frame: string) => void): Answerer {
  const reply = (frame: Reply) => send(JSON.stringify(frame));
  let lastId = 0;
  return {
    receive(frame) {
      const { id, name, input } = JSON.parse(frame) as Call;
      if (!(id > lastId)) return;
      lastId = id;
      api
        .call(name, input)
        .then((result) => reply({ id, result }))
        .catch((error) => reply({ id, error: messageOf(error), refused: error instanceof Refusal }));
    },
    close: api.subscribe((event) => reply({ event })),
  };
}
