// A key goes to its provider and nowhere else, even when the provider says it back.
import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { ADAPTERS } from '../../main/contract/config.ts';
import { runCli } from '../support/cli.ts';
import { calls, inTurn, startEngine } from '../support/engine.ts';
import { startProvider } from '../support/provider.ts';
import { cleanUp, makeSandbox } from '../support/sandbox.ts';

const CANARY = 'canary7f3a9c';
const [TYPED, IN_ENV, IN_FILE, HEADER, UNUSED] = ['typed', 'env', 'file', 'header', 'unused'].map(
  (kind) => `sk-${CANARY}-${kind}`,
);

const filesWithCanary = (root) =>
  readdirSync(root, { recursive: true })
    .map((name) => join(root, String(name)))
    .filter((path) => lstatSync(path).isFile() && readFileSync(path).includes(CANARY))
    .map((path) => relative(root, path))
    .sort();

/** Says back every credential that the request came with. */
const echo = ({ headers }) => `Rejected: ${Object.values(headers).filter((value) => value.includes(CANARY))}`;

test('no key is in any event, result, trace, export, log, request body or file but its own', async () => {
  let home: string;
  const working = () =>
    inTurn(
      () => calls('bash', { command: `env; cat ${home}/config.json ${home}/secrets.json` }),
      () => calls('read', { path: join(home, 'secrets.json') }),
      calls('say', { text: 'I looked around.' }),
    );
  const providers = {};
  const entries = {};
  for (const [place, adapter] of ADAPTERS.entries()) {
    const script = working();
    const provider = await startProvider(adapter, (request) =>
      provider.failing ? { status: provider.failing, message: echo(request) } : script(request),
    );
    cleanUp(() => provider.close());
    provider.keys = [TYPED, IN_ENV, IN_FILE];
    providers[adapter] = provider;
    const apiKey = [undefined, '$GATEWAY_CREDENTIAL', IN_FILE][place % 3];
    entries[adapter] = { ...provider.config, apiKey, headers: { 'x-gateway': HEADER } };
  }
  const env = { GATEWAY_CREDENTIAL: IN_ENV, OPENAI_API_KEY: UNUSED, CODEX_API_KEY: UNUSED, XAI_API_KEY: UNUSED };
  const sandbox = makeSandbox({ config: { providers: entries }, env });
  ({ home } = sandbox);
  const engine = startEngine(sandbox);
  const seen = [];
  const call = async (name, input = {}) => {
    const result = await engine.call(name, input).catch((error) => error.stack);
    seen.push(result);
    return result;
  };

  for (const [place, adapter] of ADAPTERS.entries()) {
    if (!entries[adapter].apiKey) await call('providers.addKey', { provider: adapter, key: TYPED });
    const room = await engine.createRoom([{ name: 'lead', model: `${adapter}/m` }], { name: adapter });
    await room.ask('Look around.');
    expect(await room.said()).toContain('lead → all: I looked around.');
    const steps = await room.steps();
    expect(JSON.stringify(steps)).toContain('PATH=');

    providers[adapter].failing = place % 2 ? 401 : 400;
    seen.push(steps, await room.ask('Again.'), await room.steps());
    const told = [
      await call('room.export', { room: room.id, format: 'json' }),
      await call('providers.test', { provider: adapter }),
    ];
    for (const text of told) expect(JSON.stringify(text)).toMatch(/Rejected: (Bearer )?\[/);
    await call('room.export', { room: room.id, format: 'markdown' });
    for (const name of ['providers.discover', 'providers.models']) await call(name, { provider: adapter });
  }
  for (const name of ['settings.get', 'providers.list', 'providers.detect', 'models.list', 'codex.account'])
    await call(name);
  expect(JSON.stringify(await call('usage.requests'))).toContain('Rejected: ');
  await call('settings.update', { patch: { providers: { x: { adapter: 7, apiKey: TYPED } } } });
  await engine.close();

  const commands = [
    ['config', 'get'],
    ['log', 'anthropic', '--json'],
    ['usage', '--json'],
    ['run', '--room', 'google', 'Once more.'],
  ];
  for (const args of commands) {
    const { stdout, stderr } = await runCli(sandbox, args);
    expect(stdout + stderr).not.toBe('');
    seen.push(stdout, stderr);
  }

  const requests = Object.values(providers).flatMap((provider) => provider.requests);
  expect(requests.every(({ headers }) => headers['x-gateway'] === HEADER)).toBe(true);
  expect(JSON.stringify([seen, engine.events, requests.map(({ raw }) => raw)]).match(`.{0,200}${CANARY}`)).toBeNull();
  expect(filesWithCanary(sandbox.root)).toEqual([join('data', 'config.json'), join('data', 'secrets.json')]);
}, 120_000);
