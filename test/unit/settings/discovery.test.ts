import { expect, test } from 'vitest';
import { detect } from '../../../main/settings/detect.ts';
import { listModels } from '../../../main/settings/discovery.ts';
import { localServers } from '../../../main/settings/presets.ts';
import { addProvider, enableModel, overrideModel } from '../../../main/settings/provider-edits.ts';
import { viewModels } from '../../../main/settings/provider-views.ts';
import { ollamaAnswers, startListServer } from '../../support/list-server.ts';
import { openSettings } from './support.ts';

const KEY = 'sk-canary-0123456789';

async function prepare(adapter, answer, { path = '/v1', ...entry } = {}) {
  const server = await startListServer(answer);
  const opened = openSettings({ providers: { p: { adapter, baseUrl: server.origin + path, apiKey: KEY, ...entry } } });
  const { settings, env } = opened;
  const list = (options = {}) => listModels(settings.source('p'), { env, ...options });
  const discover = async () => settings.setListing(settings.source('p'), await list());
  return { ...opened, ...server, list, discover };
}

test("Anthropic's list is read page by page", async () => {
  const pages = {
    null: { data: [{ id: 'one', max_input_tokens: 1e6, capabilities: null }], has_more: true, last_id: 'one' },
    one: { data: [{ id: 'two', capabilities: { thinking: { supported: false } } }], has_more: false, last_id: 'two' },
  };
  const { list, requests } = await prepare('anthropic', ({ url }) => pages[url.searchParams.get('after_id')]);
  expect(await list()).toEqual([
    { name: 'one', contextWindow: 1e6 },
    { name: 'two', reasoning: false },
  ]);
  expect(requests[1].url.pathname).toBe('/v1/models');
  expect(requests[1].headers).toMatchObject({ 'x-api-key': KEY, 'anthropic-version': '2023-06-01' });
});

test("OpenRouter's list is read page by page, at its own address whatever the link says", async () => {
  const other = await startListServer(() => ({ data: [] }));
  const pages = {
    null: { data: [{ id: 'one' }], links: { next: `${other.origin}/api/v1/models?offset=1&limit=1` } },
    1: { data: [{ id: 'two' }], links: { next: null } },
  };
  const { list } = await prepare('openai-chat', ({ url }) => pages[url.searchParams.get('offset')]);
  expect([await list(), other.requests]).toEqual([[{ name: 'one' }, { name: 'two' }], []]);
});

test("Gemini's list is read page by page, without the models that cannot chat", async () => {
  const model = (name, method) => ({
    name: `models/${name}`,
    inputTokenLimit: 9,
    supportedGenerationMethods: [method],
  });
  const pages = {
    null: { models: [model('one', 'generateContent'), model('aqa', 'generateAnswer')], nextPageToken: 'a+b' },
    'a+b': { models: [{ ...model('two', 'generateContent'), thinking: true }] },
  };
  const { list, requests } = await prepare('google', ({ url }) => pages[url.searchParams.get('pageToken')], {
    path: '',
  });
  expect(await list()).toEqual([
    { name: 'one', contextWindow: 9, reasoning: false },
    { name: 'two', contextWindow: 9, reasoning: true },
  ]);
  expect([requests[0].url.pathname, requests[0].headers['x-goog-api-key']]).toEqual(['/v1beta/models', KEY]);
});

test.each([
  ['OpenRouter', { data: [{ id: 'm', context_length: 7, supported_parameters: ['tools'] }] }],
  ['Groq', { data: [{ id: 'm', context_window: 7 }, { id: 'whisper-large-v3' }] }],
  ['Mistral', { data: [{ id: 'm', max_context_length: 7, capabilities: { completion_chat: true } }] }],
  ['DeepInfra', { data: [{ id: 'm', metadata: { context_length: 7 } }], links: { next: null } }],
  ['llama.cpp', { data: [{ id: 'm', meta: { n_ctx: 7, n_ctx_train: 9 } }] }],
  ['vLLM', { data: [{ id: 'm', max_model_len: 7, context_length: null }] }],
  [
    'Together',
    [
      { id: 'm', type: 'chat', context_length: 7 },
      { id: 'flux', type: 'image' },
    ],
  ],
  ['a server that ignores the cursor', { data: [{ id: 'm', context_length: 7 }], has_more: true }],
])('the window is found in the list of %s', async (_, answer) => {
  const { list, requests } = await prepare('openai-chat', () => answer);
  expect(await list()).toMatchObject([{ name: 'm', contextWindow: 7 }]);
  expect(requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
});

test.each([
  [{ status: 401, body: { error: { message: `Incorrect API key: ${KEY}` } } }, 'refused the API key (HTTP 401)'],
  [{ status: 404, body: {} }, 'may lack its /v1'],
  [{ status: 200, body: '<html>' }, 'has no list of models'],
  [{ status: 503, body: `down ${KEY}` }, 'is overloaded or failing (HTTP 503): down [hidden]'],
  [new Promise(() => {}), 'did not answer in time'],
])('a list that cannot be had is explained: %j', async (answer, cause) => {
  const { list } = await prepare('openai-chat', () => answer, { path: '' });
  const { message } = await list(answer instanceof Promise ? { timeoutMs: 50 } : {}).catch((error) => error);
  expect(message).toContain(cause);
  expect(message).not.toContain(KEY);
});

test('a redirect takes no key to another host', async () => {
  const other = await startListServer(() => ({ data: [] }));
  const { list } = await prepare('openai-chat', () => ({ status: 307, body: '', headers: { location: other.origin } }));
  await expect(list()).rejects.toThrow('HTTP 307');
  expect(other.requests).toEqual([]);
});

test('of a long list only one is on, others can be switched on and off, and the list outlives a restart', async () => {
  const data = Array.from({ length: 300 }, (_, n) => ({ id: `m${n}`, context_length: 5_000 + n }));
  const { discover, settings, open } = await prepare('openai-chat', () => ({ data }));
  await discover();
  enableModel(settings, settings.source('p'), 'm7', true);
  expect(settings.models().map(({ id }) => id)).toEqual(['p/m0', 'p/m7']);
  enableModel(settings, settings.source('p'), 'm0', false);
  expect(open().models()).toMatchObject([{ id: 'p/m7', contextWindow: 5_007, contextWindowGuessed: false }]);
  expect(await viewModels(settings, settings.source('p'))).toHaveLength(300);
});

test('overrides win over the list, and clearing them leaves no trace', async () => {
  const { discover, settings } = await prepare('openai-chat', () => ({ data: [{ id: 'm.1', context_length: 5_000 }] }));
  await discover();
  const before = settings.config.providers.p;
  const overrides = { contextWindow: 9_000, efforts: ['max'], price: { input: 2, output: 8 }, textOnly: true };
  const withCacheRate = (cacheRead) => ({ ...overrides, price: { ...overrides.price, cacheRead } });
  overrideModel(settings, settings.source('p'), 'm.1', withCacheRate(1));
  overrideModel(settings, settings.source('p'), 'm.1', withCacheRate(undefined));
  expect(settings.config.providers.p.modelCosts).toEqual({ 'm.1': overrides.price });
  expect(await viewModels(settings, settings.source('p'))).toMatchObject([
    { contextWindow: 9_000, efforts: ['max'], price: { input: 2, output: 8 }, vision: false, overrides },
  ]);
  overrideModel(settings, settings.source('p'), 'm.1', {
    contextWindow: null,
    efforts: null,
    price: null,
    textOnly: false,
  });
  expect(settings.config.providers.p).toEqual(before);
});

test('keys and local servers are detected, and a server is sent no key', async () => {
  const [ollama, stranger] = await Promise.all([startListServer(ollamaAnswers), startListServer(() => ({ app: 1 }))]);
  const ROUNDTABLE_LOCAL_SERVERS = `ollama=${ollama.origin},vllm=${stranger.origin}/v1`;
  const { settings, env } = openSettings(undefined, { env: { ROUNDTABLE_LOCAL_SERVERS, XAI_API_KEY: KEY } });
  const server = { kind: 'server', provider: 'ollama', name: 'Ollama', detail: expect.stringContaining('2 models at') };
  expect(await detect(settings, env)).toEqual([
    { kind: 'key', provider: 'xai', name: 'xAI', detail: 'XAI_API_KEY', inUse: true },
    { ...server, inUse: false },
  ]);
  expect(JSON.stringify([ollama.requests, stranger.requests])).not.toContain(KEY);

  addProvider(settings, env, { preset: 'ollama' });
  settings.setListing(settings.source('ollama'), await listModels(settings.source('ollama'), { env }));
  expect(await detect(settings, env)).toContainEqual({ ...server, inUse: true });
  expect(settings.models().filter(({ billing }) => billing === 'local')).toMatchObject([
    { id: 'ollama/qwen3:8b', contextWindow: 32_768, efforts: ['low', 'medium', 'high'], vision: false },
    { id: 'ollama/llava:7b', contextWindow: 4_096, efforts: [], vision: true },
  ]);
});

test('servers are looked for on loopback only, and nowhere when that is switched off', () => {
  expect(new Set(localServers({}).map(({ baseUrl }) => new URL(baseUrl).hostname))).toEqual(new Set(['127.0.0.1']));
  expect(localServers({ ROUNDTABLE_LOCAL_SERVERS: 'none' })).toEqual([]);
});
