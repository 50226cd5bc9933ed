import { once } from 'node:events';
import { Server } from 'node:http';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Refusal } from '../../../main/contract/refusal.ts';
import { startEngine } from '../../support/engine.ts';
import { chatDelta } from '../../support/provider-chat.ts';
import { makeSandbox } from '../../support/sandbox.ts';
import { ALL, namespace, SAY, startProxy, TOKEN, tool, user } from './harness.ts';

const MIB = 1024 * 1024;

/** A zstd frame with a 1 MiB window: the text stored as it is, then `runs` blocks of 128 KiB of spaces. */
function zstd(text, runs = 1) {
  const block = (size, type, last) => Buffer.from(Uint32Array.of((size << 3) | (type << 1) | last).buffer, 0, 3);
  const padding = Array.from({ length: runs }, (_, at) => [block(128 * 1024, 1, at === runs - 1), Buffer.from(' ')]);
  return Buffer.concat([
    Buffer.from('28b52ffd0050', 'hex'),
    block(Buffer.byteLength(text), 0, false),
    Buffer.from(text),
    ...padding.flat(),
  ]);
}

/** The same in a frame that states its size instead of a window, as encoders write for input that they see whole. */
function sizedZstd(text, runs) {
  const size = Buffer.from(Uint32Array.of(Buffer.byteLength(text) + runs * 128 * 1024).buffer);
  return Buffer.concat([Buffer.from('28b52ffda0', 'hex'), size, zstd(text, runs).subarray(6)]);
}

describe('the guard', () => {
  test.each([
    [{ authorization: undefined }, 401],
    [{ authorization: 'Bearer wrong' }, 401],
    [{ 'x-roundtable-token': 'wrong' }, 401],
    [{ origin: 'https://elsewhere.example' }, 403],
    [{ origin: 'null' }, 403],
    [{ host: 'elsewhere.example' }, 403],
  ])('refuses %j on every route', async (headers, status) => {
    const { up, ask, http } = await startProxy();
    const others = ['/healthz', '/v1/models', '/api/v2'].map((path) => http('GET', path, { headers }));
    for (const answer of await Promise.all([ask({ headers }), ...others])) expect(answer.status).toBe(status);
    expect(up.requests).toEqual([]);
  });

  test('lets a granted token reach the models but not /api, until it is released', async () => {
    const { proxy, ask, http } = await startProxy();
    const { token, release } = proxy.grant();
    const headers = { authorization: undefined, 'x-roundtable-token': token };
    expect((await ask({ headers })).outcome).toBe('completed');
    expect((await http('GET', '/v1/models', { headers })).json.data).toMatchObject([{ id: 'up/m' }]);
    expect((await http('GET', '/api/v2', { headers })).status).toBe(403);
    release();
    expect((await ask({ headers })).status).toBe(401);
  });

  test.each(ALL)("sends %s neither our token nor the caller's sign-in", async (adapter) => {
    const { up, ask } = await startProxy(adapter);
    await ask({
      headers: { 'x-roundtable-token': TOKEN, authorization: 'Bearer my-sign-in', 'chatgpt-account-id': 'my-account' },
    });
    expect(JSON.stringify([up.requests[0].headers, up.requests[0].raw])).not.toMatch(
      /the-proxy-token|my-sign-in|my-account/,
    );
  });
});

describe('a body', () => {
  test.each([
    ['zstd', zstd],
    ['zstd', (text) => sizedZstd(text, 1)],
    ['zstd', (text) => sizedZstd(text, 80)],
    ['gzip', gzipSync],
    ['deflate', deflateSync],
    ['br', brotliCompressSync],
    ['identity', (text) => `\uFEFF${text}`],
  ])('in %s is read', async (encoding, encode) => {
    const { up, http, bodyOf } = await startProxy();
    await http('POST', '/v1/responses', {
      headers: { 'content-encoding': encoding },
      body: encode(bodyOf({ input: [user('Packed 漢字.')] })),
    });
    expect(up.requests[0].last).toBe('Packed 漢字.');
  });

  test.each([
    ['{"model": "up/m", "input": [', {}, 400, /not valid JSON/],
    ['null', {}, 400, /JSON object/],
    ['{"input": []}', {}, 400, /"model"/],
    ['{"model": "up/m", "input": [{"content": 7}]}', {}, 400, /input\[0\]/],
    ['{"model": "up/m", "input": [], "tools": [null]}', {}, 400, /"tools"/],
    ['{"model": "up/m", "input": [], "previous_response_id": "resp_1"}', {}, 400, /whole history/],
    ['{"model": "nobody/m", "input": []}', {}, 400, /nobody/],
    ['{}', { 'content-encoding': 'zstd' }, 400, /not valid zstd/],
    ['{}', { 'content-encoding': 'lzma' }, 415, /lzma/],
    ['{', { 'content-length': 128 * MIB + 1 }, 413, /128 MiB/],
  ])('of %s %j is refused with the cause', async (body, headers, status, wording) => {
    const { http } = await startProxy();
    expect(await http('POST', '/v1/responses', { body, headers })).toMatchObject({
      status,
      error: { message: expect.stringMatching(wording) },
    });
  });

  test.each([
    ['zstd', () => zstd('{', 1_024)],
    ['zstd', () => sizedZstd('{', 1_024)],
    ['identity', () => Buffer.alloc(128 * MIB + 1)],
    ['gzip', () => Buffer.concat([...Array(128).fill(gzipSync(Buffer.alloc(MIB))), gzipSync('{')])],
  ])('that %s unpacks to a byte over the limit is refused', async (encoding, body) => {
    const { http } = await startProxy();
    const headers = { 'content-encoding': encoding, 'transfer-encoding': 'chunked', connection: 'keep-alive' };
    expect((await http('POST', '/v1/responses', { body: body(), headers })).status).toBe(413);
  });
});

describe('a seat', () => {
  async function startSeat(changes = {}, adapter = 'anthropic') {
    const started = await startProxy(adapter);
    const heard = { rows: [], refusals: [], pieces: [] };
    const { token, release } = started.proxy.register({
      room: 'room',
      seat: 'lead',
      tools: ['say', 'read'],
      roomTools: ['say'],
      mayDelegate: false,
      admit: () => ({ exchange: 3 }),
      onRequest: (row) => heard.rows.push(row),
      onRefused: (...refusal) => heard.refusals.push(refusal),
      onArguments: (...piece) => heard.pieces.push(piece),
      ...changes,
    });
    const headers = { 'x-roundtable-token': token, 'thread-id': 'thread' };
    return {
      ...started,
      heard,
      release,
      headers,
      ask: (fields = {}) => started.ask({ ...fields, headers: { ...headers, ...fields.headers } }),
    };
  }
  const lite = (tools) => ({
    tools: undefined,
    input: [{ type: 'additional_tools', role: 'developer', tools }, user('Go.')],
  });
  const agents = namespace('collaboration', [tool('spawn_agent'), tool('send_message')]);

  test.each(ALL)('on %s hears of its request, and of arguments as they are written', async (adapter) => {
    const { up, ask, heard } = await startSeat({}, adapter);
    up.answer({ calls: [{ name: 'say', input: { text: 'Hello to you all' } }] });
    const { calls } = await ask();
    const shared = { room: 'room', seat: 'lead', exchange: 3, threadId: 'thread', effortSent: 'medium' };
    expect(heard.rows).toMatchObject([
      { ...shared, state: 'streaming' },
      { ...shared, ...up.totals, state: 'done' },
    ]);
    expect(heard.pieces[0].slice(0, 2)).toEqual(['thread', { id: calls[0].call_id, name: 'say' }]);
    expect(heard.pieces.map((piece) => piece[2]).join('')).toBe('{"text":"Hello to you all"}');
  });

  test.each([
    ['exec_command', { tools: [tool('say'), tool('exec_command')] }],
    ['web_search', { tools: [{ type: 'web_search' }] }],
    ['say', { tools: [{ type: 'custom', name: 'say' }] }],
    ['mcp__mail', { tools: [namespace('mcp__mail', [tool('say')])] }],
    ['collaboration', { tools: [agents] }],
    ['exec', lite([namespace('functions', [tool('say'), tool('exec')])])],
    ['wait', { input: [user('Go.'), { type: 'tool_search_output', call_id: 'a', tools: [tool('wait')] }] }],
  ])('that is offered %s is refused', async (name, fields) => {
    const { up, ask, heard, rows } = await startSeat();
    expect((await ask(fields)).status).toBe(400);
    expect(heard.refusals).toEqual([['thread', expect.stringContaining(`(${name})`)]]);
    expect([up.requests, rows()]).toEqual([[], []]);
  });

  test('may delegate, and its sub-agents get no room tools', async () => {
    const { up, ask } = await startSeat({ mayDelegate: true });
    const own = [tool('say'), tool('read')];
    const headers = { 'x-openai-subagent': 'collab_spawn' };
    await ask({ tools: [...own, agents] });
    await ask({ tools: own, headers });
    await ask({ ...lite([namespace('functions', own)]), headers });
    expect(up.requests.map(({ tools }) => tools)).toEqual([
      ['say', 'read', 'collaboration__spawn_agent', 'collaboration__send_message'],
      ['read'],
      ['read'],
    ]);
  });

  test('that is not admitted gets a 400, which Codex never retries', async () => {
    const admit = () => {
      throw new Refusal('The room is paused.');
    };
    const { up, ask, rows } = await startSeat({ admit });
    expect(await ask()).toMatchObject({ status: 400, error: { message: 'The room is paused.' } });
    expect([up.requests, rows()]).toEqual([[], []]);
  });

  test.each(['leaves', 'is released', 'outlives the proxy'])(
    'that %s has its request cut, with the tokens so far',
    async (how) => {
      const { up, proxy, open, bodyOf, headers, release, rows } = await startSeat();
      up.answer({ text: 'Half.', calls: [SAY], fault: 'stall' });
      const response = await open('POST', '/v1/responses', { headers, body: bodyOf() });
      await { leaves: () => response.destroy(), 'is released': release, 'outlives the proxy': () => proxy.close() }[
        how
      ]();
      await expect.poll(rows).toMatchObject([{ state: 'cut', input: 100, cost: 0.0003, failure: null }]);
      await expect.poll(() => up.requests[0].signal.aborted).toBe(true);
    },
  );
});

test('a caller that does not read holds the provider back', async () => {
  const { up, open, bodyOf } = await startProxy();
  const frame = chatDelta({ content: 'x'.repeat(MIB / 16) });
  let written = 0;
  const flood = async (response) => {
    for (; written < 256 * MIB && !response.destroyed; written += frame.length) {
      await (response.write(frame) ? nextTurn() : once(response, 'drain'));
    }
  };
  up.answer({ edit: () => [flood] });
  const response = await open('POST', '/v1/responses', { body: bodyOf() });
  for (let before = -1; before !== written; await sleep(200)) before = written;
  const held = written;
  expect(held).toBeLessThan(64 * MIB);
  response.resume();
  await expect.poll(() => written, { timeout: 10_000 }).toBeGreaterThan(held);
  response.destroy();
});

test('the engine listens where it is asked to, and serves /api there', async () => {
  const engine = startEngine(makeSandbox({ config: { effortCap: 'high' } }));
  const listener = await engine.call('proxy.listen', {});
  expect(await engine.call('proxy.status', {})).toEqual({ listeners: [listener], problem: null });
  const get = (path) => fetch(new URL(path, listener.url), { headers: { authorization: 'Bearer test-token' } });
  expect(await (await get('/api/effort-caps')).json()).toMatchObject({ effortCap: 'high' });
  expect([(await get('/healthz')).status, (await get('/v1/other')).status]).toEqual([200, 404]);
  await expect(startEngine(makeSandbox()).call('proxy.listen', { port: listener.port })).rejects.toThrow(
    /another program is using it/,
  );
  await engine.call('proxy.unlisten', listener);
  expect(await engine.call('proxy.status', {})).toEqual({ listeners: [], problem: null });
});

test("the seats' listener says why it could not start, and is tried again", async () => {
  const engine = startEngine(makeSandbox());
  const listen = vi.spyOn(Server.prototype, 'listen').mockImplementationOnce(function () {
    process.nextTick(() => this.emit('error', { code: 'EACCES' }));
    return this;
  });
  onTestFinished(() => listen.mockRestore());
  expect((await engine.call('proxy.status', {})).problem).toContain('no port on 127.0.0.1 (EACCES)');
  expect((await engine.call('proxy.status', {})).problem).toBeNull();
});
