import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { PROACTIVE_HINT } from '../../../main/contract/delegation.ts';
import { ownCodexKeys, surfaceStamp } from '../../../main/proxy/policy/codex-config.ts';
import { codexLogin, writeOwn } from '../../support/chatgpt.ts';
import { startEngine } from '../../support/engine.ts';
import { startProvider } from '../../support/provider.ts';
import { cleanUp, makeSandbox } from '../../support/sandbox.ts';
import { CHILD, GPT, message, policyFor, V2 } from './fixtures.ts';

/** An engine with its proxy listening, and scripted providers `a` and `b`. */
async function serve(config = {}, scripts = {}) {
  const [a, b] = await Promise.all([startProvider('openai-chat', scripts.a), startProvider('anthropic', scripts.b)]);
  cleanUp(() => Promise.all([a.close(), b.close()]));
  const sandbox = makeSandbox({ config: { providers: { a: a.config, b: b.config }, ...config } });
  const engine = startEngine(sandbox);
  const { port } = await engine.call('proxy.listen', { port: 0 });
  const send = (method, path, body?, headers = {}) =>
    fetch(`http://127.0.0.1:${port}${path}`, {
      method,
      headers: { authorization: 'Bearer test-token', ...headers },
      body: typeof body === 'object' ? JSON.stringify(body) : body,
    });
  const api = async (...request) => {
    const response = await send(...request);
    return { status: response.status, ...(await response.json()) };
  };
  const ask = ({ headers, ...fields } = {}) => {
    const body = { model: 'a/m', input: [message('user', 'Go.')], reasoning: { effort: 'high' }, ...fields };
    return api('POST', '/v1/responses', body, headers);
  };
  return { a, b, engine, sandbox, api, ask };
}

test('caps and pins change only where they are named, and bind the next request', async () => {
  const { a, api, ask } = await serve();
  const put = (body) => api('PUT', '/api/effort-caps', body);
  expect(await api('GET', '/api/effort-caps')).toMatchObject({ effortCap: null, modelPinnedEfforts: {} });

  await put({ effortCap: ' Medium ', modelPinnedEfforts: { 'x/1': 'low', 'x/2': 'none' } });
  await ask({ tools: V2 });
  expect(await put({ subagentEffortCap: 'low', modelPinnedEfforts: { 'x/1': '' } })).toEqual({
    status: 200,
    ok: true,
    effortCap: 'medium',
    subagentEffortCap: 'low',
    modelPinnedEfforts: { 'x/2': 'none' },
  });
  await ask({ headers: CHILD });
  expect(await put({ effortCap: '', modelPinnedEfforts: null })).not.toHaveProperty('modelPinnedEfforts');
  await ask({ tools: V2 });
  expect(a.requests.map(({ effort }) => effort)).toEqual(['medium', 'low', 'high']);
});

test('a hand edit applies without a restart', async () => {
  const { a, api, ask, sandbox } = await serve();
  writeFileSync(sandbox.configFile, readFileSync(sandbox.configFile, 'utf8').replace('{', '{"effortCap": "LOW",'));
  await expect.poll(async () => (await api('GET', '/api/effort-caps')).effortCap, { timeout: 10_000 }).toBe('low');
  await ask({ tools: V2 });
  expect(a.requests[0].effort).toBe('low');
});

test('an invalid update is refused with its cause, and changes nothing', async () => {
  const { api, sandbox } = await serve();
  const before = readFileSync(sandbox.configFile, 'utf8');
  for (const [route, body, cause] of [
    ['effort-caps', { effortCap: 'low', modelPinnedEfforts: { 'a/m': 'huge' } }, /modelPinnedEfforts.a\/m/],
    ['effort-caps', '{"effortCap"', /JSON object/],
    ['v2', {}, /at least one/],
    ['v2', { multiAgentMode: 'v1', enabled: true }, /keeps Codex's v2 flag off/],
    ['v2', { multiAgentModeByModel: { 'a/m': 'v1' }, enabled: true }, /a\/m is set to v1/],
    ['v2', { multiAgentMode: 'v2', multiAgentModeHintText: ' ' }, /multiAgentModeHintText/],
    ['v2', { multiAgentModeByModel: { 'a/m': 'v2-plaintext' } }, /Acknowledged/],
    ['v2', { maxConcurrentThreadsPerSession: 0 }, /maxConcurrentThreadsPerSession/],
    ['injection-model', { prompt: 'Text', syncCodexSubagentDefaults: true }, /preferred model/],
    ['subagent-models', { models: 'a/m' }, /subagentModels/],
    ['subagent-models', { models: ['a/m'], pickerOrder: ['b/m'] }, /no pickerOrder/],
    ['subagent-models', { models: ['a/m'], force: 'b/m' }, /no force/],
    ['subagent-model-fallback', { models: ['a/m'], pollMs: 4_999 }, /PollMs/],
    ['subagent-model-fallback', { pollMs: 600_001 }, /PollMs/],
  ]) {
    expect(await api('PUT', `/api/${route}`, body)).toEqual({ status: 400, error: expect.stringMatching(cause) });
  }
  expect(await api('PUT', '/api/subagent-model-fallback', { models: ['a/m', 7] })).toMatchObject({
    index: 1,
    value: 7,
  });
  expect([(await api('GET', '/api/other')).status, (await api('POST', '/api/v2', {})).status]).toEqual([404, 405]);
  expect(readFileSync(sandbox.configFile, 'utf8')).toBe(before);
});

test('clearing the preferred model clears its effort and the sync, and keeps the prompt', async () => {
  const { api } = await serve();
  const chosen = { model: 'b/m', effort: 'low', prompt: 'Use {{model}}.', syncCodexSubagentDefaults: true };
  expect(await api('PUT', '/api/injection-model', chosen)).toMatchObject(chosen);
  await api('PUT', '/api/injection-model', { model: '' });
  expect(await api('GET', '/api/injection-model')).toMatchObject({
    model: null,
    effort: null,
    prompt: 'Use {{model}}.',
    syncCodexSubagentDefaults: false,
    available: [{ provider: 'a', model: 'm', namespaced: 'a/m' }, { namespaced: 'b/m' }],
  });
});

test('the roster starts as the catalog, keeps unknown names, is cut to 16, and may be empty', async () => {
  const { api, engine } = await serve();
  const many = Array.from({ length: 17 }, (_, index) => `x/${index}`);
  await expect(engine.call('delegation.update', { subagentModels: many })).rejects.toThrow('at most 16');
  expect(await api('GET', '/api/subagent-models')).toMatchObject({
    chosen: ['a/m', 'b/m'],
    pickerOrder: null,
    force: null,
  });
  expect((await api('PUT', '/api/subagent-models', { models: many })).applied).toEqual(many.slice(0, 16));
  expect((await api('GET', '/api/subagent-models')).unavailable).toHaveLength(16);
  await api('PUT', '/api/subagent-models', { models: [] });
  expect((await api('GET', '/api/subagent-models')).chosen).toEqual([]);
});

test("a child moves along its chain within one request, and the panel's answer follows", async () => {
  const { a, b, api, ask, engine } = await serve({ subagentEffortCap: 'low' }, { a: () => ({ status: 503 }) });
  const explain = () =>
    engine.call('delegation.explain', { caller: 'codex', subagent: true, model: 'a/m', effort: 'high' });
  await api('PUT', '/api/subagent-model-fallback', { models: ['b/m'] });
  expect((await explain()).attempts.map(({ model }) => model)).toEqual(['a/m', 'b/m']);

  expect((await ask({ headers: CHILD })).status).toBe('completed');
  const [foretold] = (await explain()).attempts;
  await ask({ headers: CHILD });

  expect([a.requests.length, b.requests.length]).toEqual([1, 2]);
  const { modelSent, effortSent, reasons } = engine.events.findLast(({ type }) => type === 'request').request;
  expect(foretold).toMatchObject({ model: modelSent, effort: effortSent, reasons });
  expect((await ask()).error.message).toContain('HTTP 503');
});

test("a role's model_fallback line serves the person's own Codex, and no seat", async () => {
  const { ask, engine, sandbox } = await serve({}, { a: () => ({ status: 503 }) });
  writeOwn(sandbox, 'agents/broken.toml', 'model = ');
  writeOwn(sandbox, 'agents/other.toml', 'model = "c/m"\nmodel_fallback = ["b/m"]');
  expect((await ask({ headers: CHILD })).error.message).toContain('HTTP 503');

  writeOwn(sandbox, 'agents/helper.toml', '\uFEFFmodel = "a/m"\r\nmodel_fallback = [\r\n  "b/m",\r\n]\r\n');
  expect((await ask({ headers: CHILD })).status).toBe('completed');
  const question = { caller: 'seat', subagent: true, model: 'a/m', effort: 'high' };
  expect((await engine.call('delegation.explain', question)).attempts).toHaveLength(1);
});

test('a room starts from the settings of all rooms, keeps its own, and cannot lift a cap', async () => {
  const all = { effortCap: 'high', subagentModelFallback: ['b/m'], modelPinnedEfforts: { 'b/m': 'low', 'x/1': 'low' } };
  const { engine, sandbox } = await serve(all);
  const agents = [{ name: 'lead', model: 'a/m' }];
  const { id } = await engine.call('room.create', { name: 'Own', agents });
  await engine.call('room.create', { name: 'Other', agents });
  const set = (update) => engine.call('delegation.updateRoom', { room: 'own', update });
  const sent = async (room) => {
    const question = { caller: 'seat', subagent: true, model: 'a/m', effort: 'max', room };
    return (await engine.call('delegation.explain', question)).attempts.map(
      ({ model, effort }) => `${model} ${effort}`,
    );
  };
  const saved = () => JSON.parse(readFileSync(sandbox.configFile, 'utf8'));

  await set({ effortCap: 'medium', modelPinnedEfforts: { 'b/m': null } });
  expect(saved()).toMatchObject(all);
  expect(saved().delegationByRoom).toEqual({
    [id]: { effortCap: 'medium', subagentModelFallback: ['b/m'], modelPinnedEfforts: { 'x/1': 'low' } },
  });
  expect(await sent('own')).toEqual(['a/m medium', 'b/m medium']);
  expect(await sent('other')).toEqual(['a/m high', 'b/m low']);

  await engine.call('delegation.update', { effortCap: 'low' });
  await set({ subagentModelFallback: null });
  expect(await sent('own')).toEqual(['a/m low']);
  await expect(set({ multiAgentMode: 'v1' })).rejects.toThrow('multiAgentMode');
  await set(null);
  expect(await sent('own')).toEqual(await sent('other'));

  expect((await set({ proactive: true })).proactive).toBe(true);
  await engine.call('room.delete', { room: id });
  expect(saved().delegationByRoom).toEqual({});
});

test('the panel knows what Codex sends for ultra', async () => {
  const sandbox = makeSandbox();
  codexLogin(sandbox, 'person');
  const question = { caller: 'seat', subagent: false, model: GPT, effort: 'ultra' };
  expect((await startEngine(sandbox).call('delegation.explain', question)).attempts[0].effort).toBe('xhigh');
});

test('a round-robin combo shares out requests that overlap', async () => {
  const targets = ['a', 'b'].map((provider) => ({ provider, model: 'm' }));
  const { a, b, ask } = await serve({ combos: { both: { strategy: 'round-robin', targets } } });
  await Promise.all([1, 2, 3, 4].map(() => ask({ model: 'combo/both' })));
  expect([a.requests.length, b.requests.length]).toEqual([2, 2]);
});

test("turning proactive on keeps the person's own hint", async () => {
  const { engine } = await serve();
  const hintAfter = async (update) => (await engine.call('delegation.update', update)).settings.multiAgentModeHintText;
  expect(await hintAfter({ proactive: true })).toBe(PROACTIVE_HINT);
  await hintAfter({ multiAgentModeHintText: ' Mine. ' });
  expect(await hintAfter({ proactive: true })).toBe(' Mine. ');
  expect(await hintAfter({ proactive: false })).toBeUndefined();
});

describe("Codex's side", () => {
  const [gpt, routed] = [
    { id: 'gpt', chatgpt: true },
    { id: 'a/m', chatgpt: false },
  ];

  test.each([
    [{}, 'v1 v2', 'v2 ', undefined],
    [{ multiAgentMode: 'v1' }, 'v1 v1', 'v1 v1', false],
    [{ multiAgentMode: 'v2' }, 'v2 v2', 'v2 v2', true],
    [{ multiAgentMode: 'v2', keepNativeChatGptOnV1: true }, 'v1 v2', 'v1 v2', false],
    [{ multiAgentMode: 'v2', multiAgentModeByModel: { 'a/m': 'v1' } }, 'v2 v1', 'v2 v1', false],
  ])("%o stamps seats %s and the person's own catalog %s", (settings, seats, own, flag) => {
    const { config } = policyFor(settings).settings;
    const stamps = (reader) => [surfaceStamp(config, gpt, reader, 'v2'), surfaceStamp(config, routed, reader, null)];
    expect([stamps('seat').join(' '), stamps('own').join(' ')]).toEqual([seats, own]);
    expect(ownCodexKeys(config, [])['features.multi_agent_v2.enabled']).toBe(flag);
  });

  test('nothing is set by default, and no default that Codex would refuse', () => {
    const keys = (config) => {
      const { settings } = policyFor({ syncCodexSubagentDefaults: true, ...config });
      return ownCodexKeys(settings.config, settings.models());
    };
    expect(keys({})).toEqual({});
    expect(keys({ injectionModel: 'gone/m', injectionEffort: 'low' })).toEqual({});
    expect(keys({ injectionModel: 'a/m', injectionEffort: 'ultra' })).toEqual({
      'agents.default_subagent_model': 'a/m',
    });
  });
});
