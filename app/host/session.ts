import type { WebSocket } from 'ws';
import type { Api } from '../../main/contract/api.ts';
import { type Answerer, answerCalls, SESSION_LOST } from '../../main/contract/wire.ts';

/** How much of what was sent is kept for a client that comes back, in characters. */
const REPLAY_LIMIT = 8_000_000;
/** A client this far behind has stopped reading. */
const BACKLOG_LIMIT = 256_000_000;
const NOT_JSON = 1007;

/** One client's line to the engine. For `graceMs` it outlives its socket, and keeps what the next one must get. */
export class Session {
  readonly #answerer: Answerer;
  readonly #graceMs: number;
  readonly #onEnd: () => void;
  readonly #replay = new Map<number, string>();
  #replaySize = 0;
  #sent = 0;
  #socket: WebSocket | undefined;
  #expiry: NodeJS.Timeout | undefined;

  constructor(api: Api, graceMs: number, onEnd: () => void) {
    this.#answerer = answerCalls(api, (frame) => this.#send(frame));
    this.#graceMs = graceMs;
    this.#onEnd = onEnd;
  }

  /** Goes on over this socket, after the `received` frames that the client already has. */
  attach(socket: WebSocket, received: number): void {
    clearTimeout(this.#expiry);
    this.#socket?.removeAllListeners('close').terminate();
    this.#socket = socket;
    if (received !== this.#sent && !this.#replay.has(received)) {
      this.end();
      return;
    }
    for (const [index, frame] of this.#replay) if (index >= received) socket.send(frame);
    socket.on('message', (data) => {
      try {
        this.#answerer.receive(String(data));
      } catch {
        this.end(NOT_JSON);
      }
    });
    socket.on('close', () => {
      this.#socket = undefined;
      this.#expiry = setTimeout(() => this.end(), this.#graceMs);
    });
  }

  end(code = SESSION_LOST): void {
    clearTimeout(this.#expiry);
    this.#socket?.removeAllListeners('close').removeAllListeners('message').close(code);
    this.#socket = undefined;
    this.#answerer.close();
    this.#onEnd();
  }

  #send(frame: string): void {
    if (this.#socket && this.#socket.bufferedAmount > BACKLOG_LIMIT) this.#socket.terminate();
    this.#socket?.send(frame);
    if (this.#graceMs === 0) return;
    this.#replay.set(this.#sent++, frame);
    this.#replaySize += frame.length;
    while (this.#replaySize > REPLAY_LIMIT) {
      const oldest = this.#sent - this.#replay.size;
      this.#replaySize -= this.#replay.get(oldest)?.length ?? 0;
      this.#replay.delete(oldest);
    }
  }
}
