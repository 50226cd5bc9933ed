import { createHmac, randomBytes } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import type { Incoming } from '../attempt.ts';
import { isUnreadable } from '../policy/ciphertext.ts';
import { editInput, type Json, objectsIn } from '../policy/wire.ts';
import type { ResponsesRequest } from '../request.ts';
import { admit } from './admission.ts';
import { readOut } from './read-out.ts';
import { asUserMessage, type EncryptedTask, readTask } from './task.ts';
import { TaskCache } from './task-cache.ts';
import { Unrecovered } from './unrecovered.ts';

const MAX_AT_ONCE = 32;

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
  readonly #cache = new TaskCache();

  /** The request with each unreadable task as a user message. Refuses unless all of them were recovered. */
  async recover(incoming: Incoming, body: ResponsesRequest, headers: IncomingHttpHeaders): Promise<ResponsesRequest> {
    const credentials = admit(headers);
    const tasks = objectsIn(body.input)
      .filter(isUnreadable)
      .map((item) => [item, readTask(item)] as const);
    const messages = new Map<Json, Json>();
    for (const [item, task] of tasks) {
      messages.set(item, asUserMessage(task, await this.#payload(incoming, task, credentials)));
    }
    return editInput(body, (item) => messages.get(item) ?? item);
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
    const known = this.#cache.get(key);
    if (known) return known;
    if (signal.aborted) throw new Unrecovered('the caller left');

    const { payload, callers, cut } = this.#flights.get(key) ?? this.#start(key, incoming, task, credentials);
    const leave = () => {
      callers.delete(signal);
      if (callers.size > 0) return;
      // At once, or the caller's next request could join a flight that is ending.
      this.#flights.delete(key);
      cut.abort();
    };
    callers.add(signal);
    signal.addEventListener('abort', leave);
    return payload.finally(() => signal.removeEventListener('abort', leave));
  }

  #start(key: string, incoming: Incoming, task: EncryptedTask, credentials: Record<string, string>): Flight {
    if (this.#flights.size >= MAX_AT_ONCE) throw new Unrecovered(`${MAX_AT_ONCE} other recoveries are under way`);
    const cut = new AbortController();
    const payload = readOut({ ...incoming, signal: cut.signal }, task, credentials)
      .then((text) => {
        this.#cache.keep(key, text, incoming.settings.config.agentTaskRecovery?.cacheEntries);
        return text;
      })
      .finally(() => cut.signal.aborted || this.#flights.delete(key));
    const flight = { payload, cut, callers: new Set<AbortSignal>() };
    this.#flights.set(key, flight);
    return flight;
  }
}
