import type { Api } from '../../contract/api.ts';
import { Refusal } from '../../contract/refusal.ts';
import { parseObject } from '../policy/wire.ts';
import { BadEntry, RESOURCES } from './resources.ts';

interface ApiAnswer {
  status: number;
  body: object;
}

const refused = (status: number, error: string, details?: object): ApiAnswer => ({
  status,
  body: { error, ...details },
});

/** Answers a request to `/api/*` whose token has been checked. `text` is its body. */
export async function handleApi(api: Api, method: string, path: string, text: string): Promise<ApiAnswer> {
  const resource = RESOURCES.get(path.replace(/\/$/, ''));
  if (!resource) return refused(404, `There is no such route. These exist: ${[...RESOURCES.keys()].join(', ')}.`);
  if (method !== 'GET' && method !== 'PUT') return refused(405, 'This route takes GET and PUT.');
  try {
    if (method === 'GET') return { status: 200, body: await resource.get(api) };
    const body = parseObject(text.trim());
    if (!body) return refused(400, 'The body must be a JSON object.');
    return { status: 200, body: { ok: true, ...(await resource.put(api, body)) } };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return refused(400, error.message, error instanceof BadEntry ? error.entry : undefined);
  }
}
