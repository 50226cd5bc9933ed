import type { Provider } from '../../contract/config.ts';
import { describeModel } from '../../settings/describe-model.ts';
import { CHATGPT_BACKEND, OPENAI } from '../../settings/presets.ts';
import { attempt, type Incoming } from '../attempt.ts';
import { Channel } from '../channel.ts';
import { type Json, objectsIn } from '../policy/wire.ts';
import { type EncryptedTask, payloadIn, readOutRequest } from './task.ts';
import { Unrecovered } from './unrecovered.ts';

const DEFAULT_MODEL = 'gpt-5.6-sol';
const DEFAULT_TIMEOUT_MS = 45_000;
/** Not the configured `openai`: no setting can send the sign-in anywhere else. */
const CHATGPT: Provider = { adapter: 'openai-responses', baseUrl: CHATGPT_BACKEND, authMode: 'forward' };

/** Keeps an answer for the proxy itself. Nothing of it goes to the caller. */
class Collector extends Channel {
  items: Json[] = [];

  override end({ output }: { output: object[] }): void {
    this.items = objectsIn(output);
  }
}

/** Has ChatGPT read a task out. It is a request like any other: a seat's budgets bind it, and the ledger lists it. */
export async function readOut(
  incoming: Incoming,
  task: EncryptedTask,
  headers: Record<string, string>,
): Promise<string> {
  const { settings, facts } = incoming;
  const { model: id = DEFAULT_MODEL, timeoutMs = DEFAULT_TIMEOUT_MS } = settings.config.agentTaskRecovery ?? {};
  const model = describeModel({ ...settings.trySource(OPENAI, CHATGPT), provider: CHATGPT }, id);
  const body = readOutRequest(task, id);
  const channel = new Collector(incoming.channel.response, id, false);
  const timeout = AbortSignal.timeout(timeoutMs);
  const setback = await attempt(
    {
      ...incoming,
      channel,
      signal: AbortSignal.any([incoming.signal, timeout]),
      facts: { ...facts, model: id, effort: null, purpose: 'other' },
    },
    { body, headers, bytes: 0, model, provider: CHATGPT, effort: null, key: undefined },
    [],
    null,
  );
  if (timeout.aborted) throw new Unrecovered(`ChatGPT did not answer within ${timeoutMs} ms`);
  if (setback) throw new Unrecovered(`the request to ChatGPT failed (${setback.fault.httpStatus ?? 'no answer'})`);
  return payloadIn(channel.items, task);
}
