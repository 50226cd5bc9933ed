import { createHmac, randomBytes } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { Refusal } from '../../contract/refusal.ts';
import type { Incoming } from '../attempt.ts';
import { isUnreadable } from '../policy/ciphertext.ts';
import { editInput, type Json, objectsIn } from '../policy/wire.ts';
import type { ResponsesRequest } from '../request.ts';
import { admit } from './admission.ts';
import { readOut } from './read-out.ts';
import { asUserMessage, type EncryptedTask, readTask } from './task.ts';

const MAX_AT_ONCE = 32;
const KEEP_MS = 15 * 60_000;
const DEFAULT_ENTRIES = 200;
const MAX_ENTRIES = 512;
const MAX_BYTES = 8 * 1024 * 1024;

/** One request to ChatGPT, which lasts while any caller waits for it. */
interface Flight {
  payload: Promise<string>;
  callers: Set<AbortSignal>;
  cut: AbortController;
}

/** Makes the tasks that ChatGPT encrypted readable for other models. What it recovers stays in memory. */
export class TaskRecovery {
  readonly #secret = randomBytes(32);
  readonly #flights = new Map<string, Flight>();
  /** Oldest first. */
  readonly #recovered = new Map<string, { payload: string; bytes: number; expiry: NodeJS.Timeout }>();

  /** The request with each unreadable task as a user message. Refuses unless all of them were recovered. */
  async recover(incoming: Incoming, body: ResponsesRequest, headers: IncomingHttpHeaders): Promise<ResponsesRequest> {
    try {
      const credentials = admit(headers);
      const tasks = objectsIn(body.input)
        .filter(isUnreadable)
        .map((item) => [item, readTask(item)] as const);
      const messages = new Map<Json, Json>();
      for (const [item, task] of tasks) {
        messages.set(item, asUserMessage(task, await this.#payload(incoming, task, credentials)));
      }
      return editInput(body, (item) => messages.get(item) ?? item);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      throw new Refusal(
        `A task that ChatGPT encrypted could not be recovered, so nothing was sent: ${error.message.replace(/\.$/, '')}. ` +
          'Use a ChatGPT model here, or start a new session with the parent on v1.',
      );
    }
  }

  async #payload(incoming: Incoming, task: EncryptedTask, credentials: Record<string, string>): Promise<string> {
    const { facts, signal } = incoming;
    const scope = [
      credentials.authorization,
      credentials['chatgpt-account-id'],
      facts.parentThreadId ?? facts.threadId,
    ];
    const key = createHmac('sha256', this.#secret)
      .update(JSON.stringify([scope, task]))
      .digest('base64');
    const known = this.#recovered.get(key);
    if (known) return known.payload;
    if (signal.aborted) throw new Refusal('the caller left');

    const { payload, callers, cut } = this.#flights.get(key) ?? this.#start(key, incoming, task, credentials);
    const leave = () => {
      callers.delete(signal);
      if (callers.size === 0) cut.abort();
    };
    callers.add(signal);
    signal.addEventListener('abort', leave);
    return payload.finally(() => signal.removeEventListener('abort', leave));
  }

  #start(key: string, incoming: Incoming, task: EncryptedTask, credentials: Record<string, string>): Flight {
    if (this.#flights.size >= MAX_AT_ONCE) throw new Refusal(`${MAX_AT_ONCE} other recoveries are under way`);
    const cut = new AbortController();
    const payload = readOut({ ...incoming, signal: cut.signal }, task, credentials)
      .then((text) => {
        this.#keep(key, text, incoming.settings.config.agentTaskRecovery?.cacheEntries ?? DEFAULT_ENTRIES);
        return text;
      })
      .finally(() => this.#flights.delete(key));
    const flight = { payload, cut, callers: new Set<AbortSignal>() };
    this.#flights.set(key, flight);
    return flight;
  }

  #keep(key: string, payload: string, maxEntries: number): void {
    const expiry = setTimeout(() => this.#recovered.delete(key), KEEP_MS).unref();
    this.#recovered.set(key, { payload, bytes: Buffer.byteLength(payload), expiry });
    let bytes = [...this.#recovered.values()].reduce((sum, entry) => sum + entry.bytes, 0);
    for (const [oldest, entry] of this.#recovered) {
      if (bytes <= MAX_BYTES && this.#recovered.size <= Math.min(maxEntries, MAX_ENTRIES)) break;
      clearTimeout(entry.expiry);
      this.#recovered.delete(oldest);
      bytes -= entry.bytes;
    }
  }
}
