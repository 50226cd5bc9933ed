import { z } from 'zod';
import { Refusal } from '../contract/refusal.ts';
import { endpoint } from '../proxy/dialects/dialect.ts';
import { Fault, type FaultKind, faultOfError } from '../proxy/faults.ts';
import { send } from '../proxy/outbound.ts';
import { readError } from '../proxy/upstream.ts';
import type { Listed } from './listings.ts';
import { type Ask, LIST_APIS, type ListApi } from './model-lists.ts';
import { hostOf } from './presets.ts';
import type { Source } from './providers.ts';
import { redact } from './redact.ts';

const MAX_PAGES = 50;
const MAX_BYTES = 32 * 2 ** 20;
const BY_NAME = 'Add models by name instead.';

/** The provider was asked, and gave no list. */
export class ListRefusal extends Refusal {
  constructor(
    readonly kind: FaultKind,
    message: string,
  ) {
    super(message);
  }
}

export const refusesKey = (error: unknown): boolean => error instanceof ListRefusal && error.kind === 'key';

interface Options {
  env: NodeJS.ProcessEnv;
  /** By default the provider's first. Empty sends none. */
  key?: string;
  timeoutMs?: number;
}

/** Asks a provider for every model that it can chat with. Refuses with the cause and the fix. */
export async function listModels(source: Source, options: Options): Promise<Listed[]> {
  const { provider, problem } = source;
  if (problem) throw new Refusal(problem);
  if (provider.authMode === 'forward') throw new Refusal("A ChatGPT plan's models come with Codex.");
  const api = LIST_APIS[provider.adapter];
  if (!api) throw new Refusal('Azure does not list deployments. Add each one as a model, by its name.');

  const signal = AbortSignal.timeout(options.timeoutMs ?? 15_000);
  const ask = asker(source, api, options, signal);
  const models = new Map<string, Listed>();
  try {
    let query: Record<string, string> | undefined = {};
    for (let pages = 0; query; pages++) {
      if (pages === MAX_PAGES) throw new Refusal(`Its list has over ${MAX_PAGES} pages. ${BY_NAME}`);
      const page = await api.page(ask, query);
      for (const model of page.models) models.set(model.name, model);
      // A server that ignores the cursor gives the same page for ever.
      query = JSON.stringify(page.next) === JSON.stringify(query) ? undefined : page.next;
    }
    return [...models.values()];
  } catch (error) {
    if (error instanceof z.ZodError || error instanceof SyntaxError) throw refusalOf(source, new Fault('address'));
    throw refusalOf(source, faultOfError(signal.aborted ? 'it did not answer in time' : error, 'unreachable'));
  }
}

function asker({ provider, keys }: Source, api: ListApi, { env, key = keys[0] }: Options, signal: AbortSignal): Ask {
  const headers = {
    'content-type': 'application/json',
    'user-agent': 'roundtable',
    ...api.headers(key, provider),
    ...provider.headers,
  };
  return async (path, query = {}, body = undefined) => {
    const url = endpoint(provider, path, api.basePath);
    for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
    const response = await send(url, { headers, body: body && JSON.stringify(body), signal, env });
    if (response.statusCode !== 200) throw await readError(response);
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of response) {
      size += chunk.length;
      if (size > MAX_BYTES) throw new Refusal(`Its list is larger than 32 MiB. ${BY_NAME}`);
      chunks.push(chunk);
    }
    return JSON.parse(new TextDecoder().decode(Buffer.concat(chunks)));
  };
}

function refusalOf({ provider: { baseUrl }, secrets }: Source, fault: Fault): ListRefusal {
  const { kind, handling, httpStatus } = fault;
  const host = hostOf(baseUrl);
  const status = httpStatus ? ` (HTTP ${httpStatus})` : '';
  if (kind === 'model' || kind === 'address') {
    const fix = /\/v\d/.test(baseUrl)
      ? 'If the base URL is right, add models by name.'
      : 'The base URL may lack its /v1.';
    return new ListRefusal('address', `${host} has no list of models at that address${status}. ${fix}`);
  }
  const said = redact(fault.message, secrets).replace(/\s+/g, ' ').slice(0, 300).replace(/\.$/, '');
  return new ListRefusal(kind, `${host} ${handling.cause}${status}${said && `: ${said}`}. ${handling.fix}`.trim());
}
