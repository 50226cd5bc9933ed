import { chmodSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { generate } from '../../build/generate-codex.mjs';
import { RpcError, warningOf } from '../../main/codex/app-server.ts';
import { bundled } from '../../main/codex/binary.ts';
import MODELS from '../../main/codex/generated/models.json';
import { probe } from '../../main/codex/probe.ts';
import { startCodex } from '../support/codex.ts';
import { makeSandbox } from '../support/sandbox.ts';

const provider = (more = {}) => ({ adapter: 'openai-chat', baseUrl: 'http://127.0.0.1:1/v1', models: ['m'], ...more });
const config = { providers: { p: provider() } };

test('the generated types and models are those of the pinned binary', () => {
  for (const [name, text] of Object.entries(generate())) {
    const file = new URL(`../../main/codex/generated/${name}`, import.meta.url);
    expect(readFileSync(file, 'utf8') === text, `${name} is stale: run node build/generate-codex.mjs`).toBe(true);
  }
});

test('Codex itself offers each model only our tool, says only our words, and warns of nothing', async () => {
  const sandbox = makeSandbox({ config, env: { CODEX_API_KEY: 'sk-unused' } });
  const { codex, turn, proxy } = await startCodex(sandbox);
  for (const model of [...MODELS.map(({ slug }) => slug), 'p/m']) {
    const { status, heard, request } = await turn(model);
    expect({ status, refused: proxy.refused, warnings: heard.map(warningOf).filter(Boolean) }, model).toEqual({
      status: 'completed',
      refused: [],
      warnings: [],
    });
    expect(request.model).toBe(model);
    expect(request.tools, model).toEqual(['look']);
    expect(request.body.input.map(({ content }) => content[0].text)).toEqual(['You are a seat.', 'Go.']);
    expect(request.headers['x-roundtable-token']).toBe('seat');
    expect(request.headers.authorization).toBeUndefined();
  }
  expect((await codex.server()).warnings).toEqual([]);
  expect(statSync(join(sandbox.home, 'codex')).mode & 0o777).toBe(0o700);
});

test('a tool output of 60 KiB, with line separators and half a surrogate pair in it, passes whole', async () => {
  const { codex, turn } = await startCodex(makeSandbox({ config }), ({ last }) =>
    last === 'Go.' ? { calls: [{ name: 'look' }] } : { text: 'a\u2028b\u2029c' },
  );
  const text = `${'é\u2028x'.repeat(10_240)}\\ud83d`;
  (await codex.server()).onToolCall(() => ({
    success: true,
    contentItems: [{ type: 'inputText', text: `${text}\ud83d` }],
  }));
  const { request, heard } = await turn('p/m');
  expect(request.last).toBe(`${text}\uFFFD`);
  expect(heard.findLast(({ method }) => method === 'item/completed').params.item.text).toBe('a\u2028b\u2029c');
});

test('thread options stay equal until something that matters changes', async () => {
  const { settings, options, turn } = await startCodex(makeSandbox({ config }));
  const first = await options('p/m');
  settings.update({ theme: 'dark' });
  settings.addProvider('unlisted', provider());
  expect((await turn('unlisted/m')).heard.map(warningOf).filter(Boolean)).toEqual([]);
  expect(await options('p/m')).toEqual(first);

  settings.update({ providers: { p: { contextWindow: 10_000 } } });
  expect(await options('p/m')).not.toEqual(first);
  const { heard } = await turn('p/m');
  expect(heard.find(({ method }) => method === 'thread/tokenUsage/updated').params.tokenUsage.modelContextWindow).toBe(
    9_500,
  );
  await expect(options('nobody/m')).rejects.toThrow(/nobody/);
});

test.each(['v1', 'v2'])('a %s child can take a model that was added after Codex started', async (multiAgentMode) => {
  const spawn =
    multiAgentMode === 'v1'
      ? { name: 'multi_agent_v1__spawn_agent', input: { message: 'Help.', model: 'late/m', fork_context: true } }
      : {
          name: 'collaboration__spawn_agent',
          input: { task_name: 't', message: 'Help.', model: 'late/m', fork_turns: 'none' },
        };
  const { codex, settings, turn, proxy } = await startCodex(
    makeSandbox({ config: { ...config, multiAgentMode } }),
    ({ last, model }) => (last === 'Go.' && model === 'p/m' ? { calls: [spawn] } : { text: 'Done.' }),
  );
  await codex.server();
  settings.update({ providers: { late: provider() } });
  const { heard } = await turn('p/m', { delegation: { maxChildren: 2 } });
  expect(heard.map(warningOf).filter(Boolean)).toEqual([]);
  expect(proxy.requests.findLast(({ model }) => model === 'p/m').last).not.toMatch(/unknown model/i);
  await expect.poll(() => proxy.requests.find(({ model }) => model === 'late/m')?.tools).toContain('look');
});

test('a Codex that died says why, and the next use starts another', async () => {
  const { codex, turn } = await startCodex(makeSandbox({ config }));
  const first = await codex.server();
  await expect(first.request('turn/interrupt', { threadId: 'none', turnId: 'none' })).rejects.toBeInstanceOf(RpcError);
  const ended = new Promise((resolve) => first.onExit(resolve));
  process.kill(first.pid, 'SIGKILL');
  expect(await ended).toMatch(/stopped by SIGKILL/);
  await expect(first.request('account/read', {})).rejects.toThrow(/stopped by SIGKILL/);
  expect((await turn('p/m')).status).toBe('completed');

  const { pid } = await codex.server();
  await codex.close();
  expect(() => process.kill(pid, 0)).toThrow();
  await expect(codex.server()).rejects.toThrow(/shut down/);
});

test('a wrong codexPath is refused by name, and putting it right needs no restart', async () => {
  const sandbox = makeSandbox({ config: { ...config, codexPath: '/no/such/codex' } });
  const { codex, settings } = await startCodex(sandbox);
  await expect(codex.server()).rejects.toThrow('/no/such/codex: there is no such file. Correct codexPath');
  settings.update({ codexPath: process.execPath });
  await expect(codex.server()).rejects.toThrow(/does not give a Codex version/);
  settings.update({ codexPath: null });
  expect((await codex.server()).pid).toBeGreaterThan(0);
});

test("npm's launcher stands for its native program", async () => {
  const path = createRequire(import.meta.url).resolve('@openai/codex/bin/codex.js');
  expect((await probe(makeSandbox(), { path, source: 'PATH' })).path).toBe(bundled().codex);
});

test.skipIf(process.platform === 'win32')('a binary is asked once, and again when it is another file', async () => {
  const sandbox = makeSandbox();
  const path = join(sandbox.root, 'wrapper');
  const wrapper = `#!/bin/sh\ntouch "${sandbox.workspace}/$$"\nexec "${bundled().codex}" "$@"\n`;
  const runs = async () =>
    (await probe(sandbox, { path, source: 'codexPath' })) && readdirSync(sandbox.workspace).length;
  writeFileSync(path, wrapper);
  chmodSync(path, 0o755);
  expect([await runs(), await runs()]).toEqual([3, 3]);
  writeFileSync(path, `${wrapper}# upgraded\n`);
  expect(await runs()).toBe(6);
});
