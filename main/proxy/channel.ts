import { randomUUID } from 'node:crypto';
import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { sendJson } from './http.ts';

/** Codex gives up on a silent stream, and comments do not count, so silence is filled with real events. */
const HEARTBEAT_MS = 4_000;
/** A write costs more than translating a delta, here and in Codex, so deltas closer than about a frame share one. */
const MIN_WRITE_GAP_MS = 16;
const MAX_PENDING = 4_096;

interface ErrorBody {
  message: string;
  code: string;
  type: string;
  resets_at?: number;
}

export const newId = (prefix: string): string => `${prefix}_${randomUUID().replaceAll('-', '')}`;

export const frameOf = (type: string, json: string): string => `event: ${type}\ndata: ${json}\n\n`;

/**
 * The way back to the caller: a stream of Responses events, or one JSON answer. Nothing is sent before there is
 * something to say, so that an early failure can still have its HTTP status.
 */
export class Channel {
  /** Headers of the provider's that the caller needs. */
  headers: OutgoingHttpHeaders = {};
  /** Whether a model's output has gone out. From then on no other model may take over. */
  spoke = false;

  readonly #id = newId('resp');
  readonly #createdAt = Math.floor(Date.now() / 1000);
  readonly #heartbeat: NodeJS.Timeout | undefined;
  #pending = '';
  #quiet = false;
  #sentAt = Number.NEGATIVE_INFINITY;
  /** Sends a delta that was kept back, if no other follows it. */
  #straggler: NodeJS.Timeout | undefined;

  constructor(
    readonly response: ServerResponse,
    private readonly model: string,
    private readonly streaming: boolean,
  ) {
    if (streaming) this.#heartbeat = setInterval(() => this.#beat(), HEARTBEAT_MS);
  }

  /** Whether it is too late for an HTTP status. */
  get begun(): boolean {
    return this.response.headersSent || this.spoke;
  }

  /** Queues output until the next `flush`. */
  write(frames: string): void {
    if (!this.streaming) return;
    this.#pending += frames;
    this.spoke = true;
  }

  /** False when the caller is not keeping up. */
  flush(): boolean {
    const early = this.#pending.length < MAX_PENDING && performance.now() - this.#sentAt < MIN_WRITE_GAP_MS;
    if (!early) this.#send();
    else if (this.#straggler) this.#straggler.refresh();
    else this.#straggler = setTimeout(() => this.#send(), MIN_WRITE_GAP_MS);
    return !this.response.writableNeedDrain;
  }

  /** Ends with a whole response: completed, or incomplete. */
  end(fields: { status: string; output: object[]; usage: object }): void {
    if (this.streaming) this.response.end(this.#take() + this.#lifecycle(fields.status, fields));
    else sendJson(this.response, 200, this.#envelope(fields), this.headers);
  }

  fail(status: number, error: ErrorBody, headers?: OutgoingHttpHeaders): void {
    if (this.begun) this.response.end(this.#take() + this.#lifecycle('failed', { status: 'failed', error }));
    else sendJson(this.response, status, { error }, { ...this.headers, ...headers });
  }

  close(): void {
    clearInterval(this.#heartbeat);
    clearTimeout(this.#straggler);
  }

  #send(): void {
    if (this.#pending === '') return;
    this.#quiet = false;
    this.#sentAt = performance.now();
    this.response.write(this.#take());
  }

  #beat(): void {
    if (this.#quiet && !this.response.writableNeedDrain)
      this.response.write(this.#take() + this.#lifecycle('in_progress'));
    this.#quiet = true;
  }

  #take(): string {
    const frames = this.#pending;
    this.#pending = '';
    if (this.response.headersSent) return frames;
    this.response.writeHead(200, { ...this.headers, 'content-type': 'text/event-stream', 'cache-control': 'no-cache' });
    return this.#lifecycle('created') + frames;
  }

  #envelope(fields?: object): object {
    const identity = { id: this.#id, object: 'response', created_at: this.#createdAt, model: this.model };
    return { ...identity, status: 'in_progress', output: [], ...fields };
  }

  #lifecycle(stage: string, fields?: object): string {
    const type = `response.${stage}`;
    return frameOf(type, JSON.stringify({ type, response: this.#envelope(fields) }));
  }
}
