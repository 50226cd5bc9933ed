import { text } from 'node:stream/consumers';
import { createParser } from 'eventsource-parser';
import { z } from 'zod';
import type { Check } from '../contract/codex.ts';
import type { Model } from '../contract/config.ts';
import { formatDuration, formatTokens } from '../contract/format.ts';
import { messageOf } from '../contract/refusal.ts';
import { send } from '../proxy/outbound.ts';
import { some } from './directory.ts';
import { ListRefusal, listModels, refusesKey } from './discovery.ts';
import type { Source } from './providers.ts';
import type { Settings } from './settings.ts';

/** A local server may have to load the model first. */
const TIMEOUT_MS = 120_000;

const PING = {
  type: 'function',
  name: 'ping',
  description: 'Confirms that tool calls work.',
  parameters: { type: 'object', properties: { word: { type: 'string' } }, required: ['word'] },
};

const Said = z.object({ message: z.string() });
const Event = z.object({
  type: z.string().optional(),
  error: Said.nullish(),
  item: z.object({ type: z.string() }).optional(),
  response: z.object({ error: Said.nullish(), usage: z.object({ input_tokens: z.number() }).nullish() }).optional(),
});

interface Route {
  settings: Settings;
  env: NodeJS.ProcessEnv;
  /** The proxy's `/v1` base. */
  proxyUrl: string;
  token: string;
}

const check = (name: string, status: Check['status'], detail: string): Check => ({ name, status, detail });

/** Finds out whether a seat could work on a model, by going the same way: through the proxy, with a tool on offer. */
export async function diagnose(route: Route, source: Source, name?: string): Promise<Check[]> {
  const { settings, env } = route;
  if (source.problem) return [check('Settings', 'failed', source.problem)];
  if (source.provider.disabled) return [check('Settings', 'failed', 'It is off. Turn it on first.')];
  if (source.provider.authMode === 'forward') {
    return [check('Settings', 'warning', 'Only Codex can use a ChatGPT sign-in. "roundtable doctor" checks it.')];
  }
  const first = settings.models().find(({ provider }) => provider === source.id);
  const model = name ? settings.model(`${source.id}/${name}`) : first;
  if (!model) {
    const detail = await listModels(source, { env }).then(
      () => 'No model is on. Fetch the list, or add one.',
      messageOf,
    );
    return [check('Models', 'failed', detail)];
  }
  const checks = await tryModel(route, model);
  if (checks[0]?.status === 'failed') checks.push(...(await lookForCause(source, model, env)));
  if (source.keys.length > 1) checks.push(...(await checkPool(route, source)));
  return checks;
}

async function tryModel({ proxyUrl, token, env }: Route, model: Model): Promise<Check[]> {
  const started = performance.now();
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const body = JSON.stringify({
    model: model.id,
    stream: true,
    store: false,
    input: [
      { type: 'message', role: 'user', content: [{ type: 'input_text', text: 'Call ping with the word "ok".' }] },
    ],
    tools: [PING],
    reasoning: model.efforts.includes('low') ? { effort: 'low' } : undefined,
  });
  const headers = { 'content-type': 'application/json', 'x-roundtable-token': token };
  const events: z.output<typeof Event>[] = [];
  const take = (json: string) => events.push(Event.safeParse(JSON.parse(json)).data ?? {});
  try {
    const response = await send(`${proxyUrl}/responses`, { headers, body, signal, env });
    const answer = await text(response);
    if (response.statusCode === 200)
      createParser({ onEvent: ({ data }) => data.startsWith('{') && take(data) }).feed(answer);
    else take(answer);
  } catch (error) {
    return [check('Answer', 'failed', signal.aborted ? 'There was none within two minutes.' : messageOf(error))];
  }

  const completed = events.find(({ type }) => type === 'response.completed');
  if (!completed) {
    const error = events.map((event) => event.error ?? event.response?.error).find(Boolean);
    return [check('Answer', 'failed', error?.message ?? 'It stopped before the end.')];
  }
  const window = `${formatTokens(model.contextWindow)} tokens`;
  return [
    check('Answer', 'ok', `${model.name} answered in ${formatDuration(performance.now() - started)}.`),
    events.some(({ item }) => item?.type === 'function_call')
      ? check('Tools', 'ok', 'It called the tool on offer.')
      : check('Tools', 'warning', 'It did not call the tool on offer. A seat needs tool calls to do any work.'),
    completed.response?.usage?.input_tokens
      ? check('Usage', 'ok', 'It reports tokens, so budgets can count them.')
      : check('Usage', 'warning', 'It reports no tokens, so budgets can count only its requests.'),
    model.contextWindowGuessed
      ? check('Context', 'warning', `${window} is a guess. Override it with the real figure.`)
      : check('Context', 'ok', `${window}.`),
  ];
}

/** A wrong address and a wrong model both answer 404. The provider's list tells them apart. */
async function lookForCause(source: Source, model: Model, env: NodeJS.ProcessEnv): Promise<Check[]> {
  try {
    const names = (await listModels(source, { env })).map(({ name }) => name);
    if (names.includes(model.name)) return [check('Address', 'ok', `The provider is there, and lists ${model.name}.`)];
    return [check('Model', 'failed', `The provider does not list ${model.name}. It has ${some(names) || 'none'}.`)];
  } catch (error) {
    const misplaced = error instanceof ListRefusal && error.kind === 'address';
    return misplaced ? [check('Address', 'warning', error.message)] : [];
  }
}

/** The request above used one key, and a bad one in the pool would show only when its turn came. */
async function checkPool({ settings, env }: Route, source: Source): Promise<Check[]> {
  const failureWith = (key: string) =>
    listModels(source, { env, key }).then(
      () => undefined,
      (error: unknown) => error,
    );
  if (!(await failureWith(''))) {
    return [
      check('Keys', 'warning', 'The provider gives its list to anyone, so the other keys could not be tried on it.'),
    ];
  }
  const checks = source.keys.map(async (key, place) => {
    const name = `Key ${place + 1}`;
    const failure = await failureWith(key);
    if (!failure) return check(name, 'ok', 'Accepted.');
    if (!refusesKey(failure)) return [];
    settings.refusedKeys.note(source.id, key, true);
    return check(name, 'failed', messageOf(failure));
  });
  return (await Promise.all(checks)).flat();
}
