import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ADAPTERS } from '../../main/contract/config.ts';
import { runCli } from '../support/cli.ts';
import { calls, startEngine } from '../support/engine.ts';
import { startListServer } from '../support/list-server.ts';
import { startProvider } from '../support/provider.ts';
import { cleanUp, makeSandbox } from '../support/sandbox.ts';

describe('the connection test', () => {
  async function diagnose(entry) {
    const engine = startEngine(makeSandbox({ config: { providers: { p: entry } } }));
    const checks = await engine.call('providers.test', { provider: 'p' });
    return checks.map(({ name, status, detail }) => `${name} ${status}: ${detail}`).join('\n');
  }

  async function scripted(adapter, answer) {
    const provider = await startProvider(adapter, () => answer);
    cleanUp(() => provider.close());
    return provider;
  }

  test.each(ADAPTERS)('passes on a working %s provider', async (adapter) => {
    const { config } = await scripted(adapter, calls('ping', { word: 'ok' }));
    expect(await diagnose(config)).toMatch(/^Answer ok: m answered in .*\nTools ok.*\nUsage ok.*\nContext ok.*$/);
  });

  test('warns of a model that calls no tool, and of a guessed window', async () => {
    const { config } = await scripted('openai-chat', { text: 'ok' });
    expect(await diagnose({ ...config, contextWindow: undefined })).toMatch(/Tools warning.*Context warning/s);
  });

  test('tells a missing key, a refused key, a wrong address and a server that is down apart', async () => {
    const { config, close } = await startProvider('openai-chat');
    expect(await diagnose({ ...config, apiKey: '$GONE' })).toContain('Settings failed: $GONE is not set');
    expect(await diagnose({ ...config, apiKey: 'wrong-key' })).toContain('refused the API key');
    expect(await diagnose({ ...config, baseUrl: config.baseUrl.replace('/v1', '') })).toContain('may lack its /v1');
    await close();
    expect(await diagnose(config)).toContain('could not be reached');
  });

  test('names the models on offer when one is unknown, and the bad key of a pool', async () => {
    const { origin } = await startListServer(({ url, headers }) => {
      if (headers.authorization !== 'Bearer good-key') return { status: 401, body: {} };
      return url.pathname === '/v1/models' ? { data: [{ id: 'real' }] } : { status: 404, body: {} };
    });
    const keys = { apiKey: 'good-key', apiKeyPool: [{ id: 'spare', key: 'stale-key' }] };
    expect(await diagnose({ adapter: 'openai-chat', baseUrl: `${origin}/v1`, models: ['typo'], ...keys })).toMatch(
      /Model failed: The provider does not list typo. It has real.\nKey 1 ok.*\nKey 2 failed/,
    );
  });

  test('a key that was refused is marked until it is accepted', async () => {
    const { config } = await scripted('openai-responses', calls('ping', { word: 'ok' }));
    const { origin } = await startListServer(() => ({ status: 401, body: {} }));
    const engine = startEngine(makeSandbox({ config: { providers: { p: { ...config, baseUrl: origin } } } }));
    const marksAfterTest = async () => {
      await engine.call('providers.test', { provider: 'p' });
      const [{ keyRefused, keys }] = (await engine.call('providers.list', {})).providers;
      return [keyRefused, keys[0].problem];
    };
    expect(await marksAfterTest()).toEqual([true, expect.stringContaining('refused')]);
    await engine.call('providers.update', { provider: 'p', patch: { baseUrl: config.baseUrl } });
    expect(await marksAfterTest()).toEqual([false, null]);
  });

  test('calls no key of a pool accepted on the word of a list that anyone may read', async () => {
    const { origin } = await startListServer(() => ({ data: [{ id: 'm' }] }));
    const keys = { apiKey: 'good-key', apiKeyPool: [{ id: 'spare', key: 'stale-key' }] };
    const report = await diagnose({ adapter: 'openai-chat', baseUrl: `${origin}/v1`, models: ['m'], ...keys });
    expect(report).toContain('Keys warning');
    expect(report).not.toContain('Accepted');
  });
});

describe('roundtable models', () => {
  const entry = (origin, rest = {}) => ({ adapter: 'openai-chat', baseUrl: `${origin}/v1`, ...rest });

  test('fetch keeps a list, and says why there is none', async () => {
    const { origin } = await startListServer(({ headers }) =>
      headers.authorization ? { status: 401, body: {} } : { data: [{ id: 'a', max_model_len: 9_000 }, { id: 'b' }] },
    );
    const providers = { p: entry(origin), q: entry(origin, { apiKey: 'stale-key' }) };
    const sandbox = makeSandbox({ config: { providers, disabledModels: ['p/b'] } });
    expect((await runCli(sandbox, ['models', 'fetch', 'p'])).stdout).toMatch(/^p\/a +9.*\np\/b \(off\)/m);
    expect((await runCli(sandbox, ['models', '--json'])).objects).toMatchObject([{ id: 'p/a', contextWindow: 9_000 }]);
    expect(await runCli(sandbox, ['models', 'fetch', 'q'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('refused the API key'),
    });
  });

  test('test exits 0 on a model that works, and 1 on one that does not', async () => {
    const { config, close } = await startProvider('openai-chat', () => calls('ping', { word: 'ok' }));
    cleanUp(close);
    const sandbox = makeSandbox({ config: { providers: { p: config, q: { ...config, apiKey: 'stale-key' } } } });
    expect(await runCli(sandbox, ['models', 'test', 'p/m'])).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^ok +Tools/m),
    });
    const failed = await runCli(sandbox, ['models', 'test', 'q', '--json']);
    expect([failed.code, failed.objects[0][0]]).toMatchObject([1, { name: 'Answer', status: 'failed' }]);
  });
});

describe('roundtable config', () => {
  const provider = { adapter: 'anthropic', baseUrl: 'https://models.test', apiKey: 'sk-canary-key', models: ['m'] };

  test('sets, gets and unsets, and keeps comments', async () => {
    const sandbox = makeSandbox({ config: '{\n  // mine\n  "budgets": { "cost": 1, "requests": 9 }\n}\n' });
    const config = (...args) => runCli(sandbox, ['config', ...args]);
    await config('set', 'modelPinnedEfforts["gpt-5.5"]', 'high');
    await config('set', 'budgets', '{"cost": 2.5}');
    expect(JSON.parse((await config('get')).stdout)).toMatchObject({ modelPinnedEfforts: { 'gpt-5.5': 'high' } });
    expect((await config('get', 'budgets')).stdout).toBe('{\n  "cost": 2.5\n}\n');
    await config('unset', 'budgets.cost');
    expect(await config('get', 'budgets.cost')).toMatchObject({ code: 1, stdout: '' });
    expect(readFileSync(sandbox.configFile, 'utf8')).toContain('// mine');
  });

  test('a wrong call exits 2 and changes nothing', async () => {
    const sandbox = makeSandbox({ config: { providers: { p: provider } } });
    const before = readFileSync(sandbox.configFile, 'utf8');
    for (const [key, value, cause] of [
      ['effortCap', 'huge', 'effortCap: '],
      ['effortcap', 'high', 'write it as "effortCap"'],
      ['budgets.cots', '5', 'no such budget; use one of agentMessages, requests, cost'],
      ['providers.p.models.0', 'x', 'is a list'],
      ['modelPinnedEfforts.gpt-5.5', 'high', 'modelPinnedEfforts["gpt-5.5"]'],
    ]) {
      expect(await runCli(sandbox, ['config', 'set', key, value])).toMatchObject({
        code: 2,
        stderr: expect.stringContaining(cause),
      });
    }
    expect(readFileSync(sandbox.configFile, 'utf8')).toBe(before);
  });

  test('roundtable models lists what can be asked, and a change that leaves no default says so', async () => {
    const sandbox = makeSandbox({ config: { providers: { p: { ...provider, contextWindow: 200_000 } } } });
    expect((await runCli(sandbox, ['models'])).stdout).toMatch(/^p\/m \(default\) +200(\.0)?k +low, medium, high$/m);
    expect((await runCli(sandbox, ['models', '--json'])).objects).toMatchObject([{ id: 'p/m' }]);
    expect((await runCli(sandbox, ['config', 'set', 'defaultProvider', 'q'])).stderr).toContain('no default model');
  });

  test('a slip is saved and named, then and on later calls', async () => {
    const sandbox = makeSandbox({ config: { providers: { p: provider } } });
    const named = { code: 0, stderr: expect.stringContaining('did you mean "contextWindow"?') };
    expect(await runCli(sandbox, ['config', 'set', 'providers.p.contexWindow', '9000'])).toMatchObject(named);
    expect(await runCli(sandbox, ['models'])).toMatchObject(named);
  });

  test('a broken file is not shown as the defaults', async () => {
    const sandbox = makeSandbox({ config: '{ "budgets": { "maxCost": 5 } }' });
    const refused = { code: 2, stdout: '', stderr: expect.stringContaining('line 1: budgets.maxCost') };
    for (const command of ['models', 'v2']) expect(await runCli(sandbox, [command])).toMatchObject(refused);
  });

  test('roundtable import says what it took and what it left', async () => {
    const sandbox = makeSandbox();
    const theirs = { providers: { p: provider, k: { ...provider, adapter: 'kiro' } } };
    writeFileSync(join(sandbox.workspace, 'theirs.json'), JSON.stringify(theirs));
    expect((await runCli(sandbox, ['import', 'theirs.json'])).stdout).toMatch(
      /^Took from .*theirs.json\n {2}provider p\nNot taken\n {2}provider k: Roundtable has no "kiro" adapter/,
    );
    expect((await runCli(sandbox, ['config', 'get', 'providers.p.apiKey'])).stdout).toMatch(/^file:\w+\n$/);
  });
});
