// The proxy with real settings and a real ledger, and a caller that speaks as Codex does.
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { text as readText } from 'node:stream/consumers';
import { ModelProxy } from '../../../main/proxy/proxy.ts';
import { Settings } from '../../../main/settings/settings.ts';
import { Ledger } from '../../../main/store/ledger.ts';
import { openDatabase } from '../../../main/store/migrations.ts';
import { startProvider, WIRES } from '../../support/provider.ts';
import { cleanUp, makeSandbox } from '../../support/sandbox.ts';

export const TOKEN = 'the-proxy-token';
export const ALL = Object.keys(WIRES);
/** Azure speaks Codex's own wire. */
export const TRANSLATED = ALL.filter((adapter) => adapter !== 'azure-openai');
export const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==';

const message = (role, type) => (text) => ({ type: 'message', role, content: [{ type, text }] });
export const developer = message('developer', 'input_text');
export const user = message('user', 'input_text');
export const assistant = message('assistant', 'output_text');
export const image = (data = PNG) => ({ type: 'input_image', image_url: `data:image/png;base64,${data}` });
export const call = (call_id, name = 'say', input = {}) => ({
  type: 'function_call',
  call_id,
  name,
  arguments: JSON.stringify(input),
});
export const result = ({ type, call_id }, output) => ({ type: `${type}_output`, call_id, output });
export const object = (properties) => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});
export const tool = (name, parameters: object = object({ text: { type: 'string' } })) => ({
  type: 'function',
  name,
  description: `The ${name} tool.`,
  parameters,
});
export const namespace = (name, tools) => ({ type: 'namespace', name, description: '', tools });
export const SAY = { name: 'say', input: { text: 'hi' } };

/** What Codex makes of an answer. */
export function readAnswer(raw, status = 200, headers = {}) {
  const events = raw.split('\n').flatMap((line) => (line.startsWith('data: ') ? JSON.parse(line.slice(6)) : []));
  const ofType = (type) => events.filter((event) => event.type === `response.${type}`);
  const items = ofType('output_item.done').map(({ item }) => item);
  const textOf = (type, field) =>
    items
      .filter((item) => item.type === type)
      .flatMap((item) => item[field].map(({ text }) => text))
      .join('');
  const json = events.length === 0 && raw ? JSON.parse(raw) : undefined;
  const end = events.at(-1)?.response;
  return {
    status,
    headers,
    raw,
    json,
    events,
    items,
    outcome: end?.status ?? status,
    error: json?.error ?? end?.error,
    usage: end?.usage,
    text: textOf('message', 'content'),
    streamed: ofType('output_text.delta')
      .map(({ delta }) => delta)
      .join(''),
    thinking: textOf('reasoning', 'summary'),
    calls: items.filter(({ call_id }) => call_id),
  };
}

/** A plain server on loopback. Resolves with its origin. */
export async function serve(listener, server = createServer(listener)) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  cleanUp(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/**
 * `upstreams` maps a provider's id to an adapter, or to `{adapter, ...its settings}`; a lone one is `up`. Each comes
 * back under its id, with `answer(...replies)` to script it. The last reply repeats.
 */
export async function startProxy(
  upstreams: unknown = 'openai-chat',
  { config = {}, env = {}, before = (_sandbox) => {} } = {},
) {
  const specs = typeof upstreams === 'string' || upstreams.adapter ? { up: upstreams } : upstreams;
  const ups = {};
  const providers = {};
  for (const [id, spec] of Object.entries(specs)) {
    const { adapter, ...more } = typeof spec === 'string' ? { adapter: spec } : spec;
    const replies = [{ text: `From ${id}.` }];
    const up = await startProvider(adapter, (sent) => {
      const reply = replies.length > 1 ? replies.shift() : replies[0];
      return typeof reply === 'function' ? reply(sent) : reply;
    });
    cleanUp(() => up.close());
    ups[id] = Object.assign(up, { answer: (...next) => void replies.splice(0, Number.POSITIVE_INFINITY, ...next) });
    providers[id] = { ...up.config, ...more };
  }
  const sandbox = makeSandbox({ config: { ...config, providers: { ...providers, ...config.providers } }, env });
  before(sandbox);
  const database = openDatabase(join(sandbox.home, 'roundtable.db'));
  const settings = new Settings(sandbox);
  const ledger = new Ledger(database);
  const recorded = new Map();
  ledger.onRow((row) => recorded.set(row.id, row));
  const proxy = new ModelProxy({ settings, ledger, env: sandbox.env, token: TOKEN });
  cleanUp(async () => {
    await proxy.close();
    settings.close();
    ledger.close();
    database.close();
  });
  const { origin } = new URL(await proxy.url());

  /** Resolves once the headers are in. A header that is undefined is left out. */
  const open = (method, path, { headers = {}, body = undefined, signal = undefined } = {}) =>
    new Promise((resolve, reject) => {
      const all = Object.entries({ authorization: `Bearer ${TOKEN}`, ...headers }).filter(([, value]) => value);
      request(origin + path, { method, headers: Object.fromEntries(all), signal, agent: false }, resolve)
        .on('error', reject)
        .end(body);
    });
  const http = async (...args) => {
    const response = await open(...args);
    return readAnswer(await readText(response), response.statusCode, response.headers);
  };
  const [first] = Object.keys(providers);
  const bodyOf = (fields = {}) =>
    JSON.stringify({
      model: `${first}/${providers[first]?.models[0]}`,
      stream: true,
      input: [developer('Be brief.'), user('Hello.')],
      tools: [tool('say')],
      reasoning: { effort: 'medium', summary: 'auto' },
      ...fields,
    });
  const ask = ({ headers = {}, ...fields } = {}) => http('POST', '/v1/responses', { headers, body: bodyOf(fields) });

  /** Answers the calls of an answer, as Codex does, and asks again. */
  const follow = (answer, fields = {}) =>
    ask({
      input: [user('Hello.'), ...answer.items, ...answer.calls.map((item, at) => result(item, `result ${at}`))],
      ...fields,
    });

  return {
    ...ups,
    proxy,
    settings,
    sandbox,
    origin,
    open,
    http,
    bodyOf,
    ask,
    follow,
    rows: () => [...recorded.values()],
  };
}
