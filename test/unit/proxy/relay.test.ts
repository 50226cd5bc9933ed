import { text as readText } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readAnswer, serve, startProxy } from './harness.ts';

test.each([
  [30, { code: 'rate_limit_exceeded', message: expect.stringMatching(/Try again in 30s\.$/) }],
  [7_200, { code: 'invalid_prompt', message: expect.stringContaining('usage limit') }],
])('a wait of %i s that comes after a heartbeat is put as Codex reads it in a stream', async (seconds, error) => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'Date'] });
  onTestFinished(() => vi.useRealTimers());
  const { up, open, bodyOf } = await startProxy();
  up.answer(() => {
    vi.advanceTimersByTime(8_000);
    return { status: 429, headers: { 'retry-after': String(seconds) } };
  });
  const response = await open('POST', '/v1/responses', { body: bodyOf() });
  expect(readAnswer(await readText(response))).toMatchObject({ outcome: 'failed', error });
});

test.each(['openai-chat', 'ollama-native'])('an event of %s that passes 64 MiB ends the request', async (adapter) => {
  const { up, ask } = await startProxy(adapter);
  up.answer({ edit: () => [`data: ${'x'.repeat(64 * 1024 * 1024 + 1)}`], fault: 'stall' });
  expect((await ask()).error.message).toContain('an event with no end');
});

test('a stream that is compressed against our wish is named as that, and not tried again', async () => {
  const baseUrl = await serve((_, response) =>
    response.setHeader('content-encoding', 'gzip').end(gzipSync('data: {}')),
  );
  const { ask } = await startProxy({ adapter: 'openai-chat', baseUrl });
  expect(await ask()).toMatchObject({ status: 400, error: { message: expect.stringContaining('with gzip') } });
});

test('a request that was read, and then reset on a kept connection, goes again under a row of its own', async () => {
  const used = new Set();
  let read = 0;
  const baseUrl = await serve(async (request, response) => {
    await readText(request);
    read++;
    if (used.has(request.socket)) return request.socket.resetAndDestroy();
    used.add(request.socket);
    response.end('data: {"choices": [{"delta": {"content": "Hi."}, "finish_reason": "stop"}]}\n\n');
  });
  const { ask, rows } = await startProxy({ adapter: 'openai-chat', baseUrl });
  expect([(await ask()).text, (await ask()).text, read]).toEqual(['Hi.', 'Hi.', 3]);
  expect(rows().map(({ state }) => state)).toEqual(['done', 'failed', 'done']);
});
