import { text as readText } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { data, event } from '../../support/provider-rules.ts';
import { ALL, image, readAnswer, serve, startProxy } from './harness.ts';

const openai = (message, more = {}) => ({ error: { message, ...more } });

describe('an error answer', () => {
  test.each([
    [
      401,
      openai('Incorrect API key provided'),
      'permanent',
      401,
      /up \(m\) refused the API key \(HTTP 401\): Incorrect.*Check the key/,
    ],
    [
      400,
      [{ error: { code: 400, message: 'API key not valid.', status: 'INVALID_ARGUMENT' } }],
      'permanent',
      401,
      /refused the API key/,
    ],
    [
      429,
      openai('You exceeded your current quota', { code: 'insufficient_quota' }),
      'permanent',
      402,
      /no credit left.*Add credit/,
    ],
    [400, openai('Your credit balance is too low'), 'permanent', 402, /no credit left/],
    [404, { error: "model 'm' not found" }, 'permanent', 404, /does not know this model.*model 'm' not found/],
    [422, { detail: 'The third message is malformed' }, 'permanent', 400, /rejected the request.*third message/],
    [
      429,
      openai('Too many tokens per minute: reduce the length of the messages'),
      'transient',
      429,
      /limiting the rate/,
    ],
    [400, openai('Access denied', { code: 'Arrearage' }), 'permanent', 402, /no credit left/],
    [
      429,
      openai('You exceeded your current quota, see: error-code#token-limit', { code: 'insufficient_quota' }),
      'transient',
      429,
      /limiting the rate/,
    ],
    [413, openai('Request too large for `m` on tokens per minute (TPM): Limit 8000'), 'permanent', 400, /Raise the/],
    [400, openai('Input may be inappropriate', { code: 'data_inspection_failed' }), 'permanent', 400, /declined/],
    [
      400,
      openai("This model does not support effort level 'xhigh'."),
      'permanent',
      400,
      /refused the reasoning effort/,
    ],
    [500, openai('image input is not supported - hint: provide the mmproj'), 'permanent', 400, /refused an image/],
    [404, openai('The model `a-vision` does not exist', { type: 'invalid_request_error' }), 'permanent', 404, /know/],
    [400, openai("Invalid schema for function 'view_image'"), 'permanent', 400, /rejected the request/],
    [529, openai('Overloaded'), 'transient', 502, /overloaded/],
    [500, '<html><title>Bad gateway</title><body>…', 'transient', 502, /HTTP 500\): Bad gateway\./],
    [503, '', 'transient', 503, /HTTP 503\)\. Try again/],
  ])('%i %j', async (status, body, failureClass, told, wording) => {
    const { up, ask, rows } = await startProxy();
    up.answer({ status, body });
    const message = expect.stringMatching(wording);
    expect(await ask({ reasoning: null })).toMatchObject({ status: told, error: { message } });
    expect(rows()).toMatchObject([{ state: 'failed', httpStatus: status, failure: { class: failureClass, message } }]);
  });

  test('is overflow in any wording, also for a caller that does not stream', async () => {
    const { up, ask, rows } = await startProxy();
    for (const [status, message] of [
      [413, ''],
      [400, "This model's maximum context length is 128000 tokens."],
      [400, 'prompt is too long: 213000 tokens > 200000 maximum'],
      [400, 'input length and `max_tokens` exceed context limit: 190000 + 64000 > 200000'],
      [400, 'The input token count (213000) exceeds the maximum number of tokens allowed (200000).'],
      [400, "This model's maximum prompt length is 131072 but the request contains 537812 tokens."],
      [400, 'Your input exceeds the context window of this model.'],
      [400, 'Invalid request: Your request exceeded model token limit: 262144'],
      [400, 'the input length exceeds the context length'],
      [400, 'too many tokens: total number of tokens in the prompt cannot exceed 128000'],
      [400, 'prompt token count of 130000 exceeds the limit of 128000'],
      [500, 'the request exceeds the available context size, try increasing it'],
    ]) {
      up.answer({ status, message });
      for (const stream of [true, false])
        expect(await ask({ stream }), message).toMatchObject({
          status: 400,
          error: { code: 'context_length_exceeded' },
        });
      expect(rows().at(-1).failure).toMatchObject({ class: 'length', full: 'context' });
    }
  });

  test.each([
    [{ headers: { 'retry-after': '7' } }, 7, 'transient'],
    [{ headers: { 'retry-after': 'Fri, 01 Jan 2100 00:00:30 GMT' } }, 30, 'transient'],
    [{ body: { error: { message: 'Quota', details: [{ retryDelay: '12s' }] } } }, 12, 'transient'],
    [{ headers: { 'retry-after': '7200' } }, 7_200, 'limit'],
    [{ message: 'Usage limit reached for 5 hour. Your limit will reset at 2100-01-01 09:00:00' }, 3_600, 'limit'],
    [
      { body: openai('The usage limit has been reached', { type: 'usage_limit_reached', resets_at: 4_102_444_860 }) },
      60,
      'limit',
    ],
    [
      {
        status: 400,
        message: 'You have reached your specified API usage limits. You will regain access on 2100-01-01 at 01:00 UTC.',
      },
      3_600,
      'limit',
    ],
  ])('says when to come back: %j', async (answer, seconds, failureClass) => {
    const now = Date.parse('2100-01-01T00:00Z');
    vi.useFakeTimers({ toFake: ['Date'], now });
    onTestFinished(() => vi.useRealTimers());
    const { up, ask, rows } = await startProxy();
    up.answer({ status: 429, ...answer });
    const { headers, error } = await ask();
    expect(rows()[0].failure).toMatchObject({ class: failureClass, retryAt: now + seconds * 1_000 });
    expect(failureClass === 'limit' ? error.resets_at - now / 1_000 : Number(headers['retry-after'])).toBe(seconds);
  });

  test.each(ALL)('of %s never passes on a key', async (adapter) => {
    const { up, ask, rows } = await startProxy(adapter);
    const key = up.config.apiKey;
    up.answer({ status: 401, message: `Bad key ${key}` }, { status: 400, message: `${'x'.repeat(580)} ${key}` });
    expect(JSON.stringify([await ask(), await ask(), rows()])).not.toContain(key.slice(0, 14));
  });
});

test.each([
  ['openai-chat', data({ error: { message: 'Slow down', code: 429 } }), 'rate_limit_exceeded'],
  ['openai-chat', data({ object: 'error', message: 'Engine died', code: 500 }), 'server_error'],
  ['anthropic', event('error', { error: { type: 'overloaded_error', message: 'Overloaded' } }), 'server_error'],
  ['google', data({ promptFeedback: { blockReason: 'SAFETY' } }), 'invalid_prompt'],
  ['ollama-native', '{"error":"the input length exceeds the context length"}\n', 'context_length_exceeded'],
  [
    'openai-responses',
    event('response.failed', { response: { error: { code: 'context_length_exceeded', message: 'No.' } } }),
    'context_length_exceeded',
  ],
  [
    'azure-openai',
    event('error', { error: { type: 'too_many_requests', message: 'Slow down' } }),
    'rate_limit_exceeded',
  ],
])('an error inside a stream of %s fails it: %s', async (adapter, frame, code) => {
  const { up, ask } = await startProxy(adapter);
  up.answer({
    text: 'Half way.',
    edit: (frames) =>
      frames.toSpliced(
        frames.findIndex((each) => each.includes('way.')),
        0,
        frame,
      ),
  });
  expect(await ask()).toMatchObject({ outcome: 'failed', streamed: 'Half', error: { code } });
});

test('a provider that is down, or is a web site, is named', async () => {
  const site = await serve((_, response) => response.end('<!doctype html>\n<title>Home</title>\n'));
  const { up, ask } = await startProxy({ up: 'anthropic', site: { adapter: 'openai-chat', baseUrl: site } });
  up.answer({ edit: () => [(response) => response.destroy()] });
  expect((await ask()).error.message).toMatch(/^up \(m\) (broke off|could not be reached)/);
  expect((await ask({ model: 'site/m' })).error.message).toMatch(
    /^site \(m\) did not answer as a model API does.*base URL/,
  );
});

test('a refused effort or image is left out from then on, and the ledger says so', async () => {
  const { up, ask, rows } = await startProxy();
  up.answer(({ effort, messages }) => {
    if (effort) return { status: 400, message: '`reasoning_effort` is not supported with this model' };
    return messages[0].images.length > 0
      ? { status: 400, message: 'This model does not support image input' }
      : { text: 'Done.' };
  });
  const input = [{ type: 'message', role: 'user', content: [image()] }];
  expect([(await ask({ input })).text, (await ask({ input })).text]).toEqual(['Done.', 'Done.']);
  expect(rows().map(({ effortSent, reasons }) => [effortSent, reasons.length])).toEqual([
    ['medium', 0],
    [null, 1],
    [null, 2],
    [null, 2],
  ]);
});

test('silence is covered by heartbeats, and ends after ten minutes', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => vi.useRealTimers());
  const { up, open, bodyOf, rows } = await startProxy();
  const asked = new Promise((resolve) => up.answer(() => new Promise(() => resolve(null))));
  const opened = open('POST', '/v1/responses', { body: bodyOf() });
  await asked;
  vi.advanceTimersByTime(10_000);
  const response = await opened;
  for (let minute = 0; minute < 11; minute++) {
    expect(rows()[0].state).toBe('streaming');
    await vi.advanceTimersByTimeAsync(60_000);
  }
  const { events, error } = readAnswer(await readText(response));
  expect(events.slice(0, 2).map(({ type }) => type)).toEqual(['response.created', 'response.in_progress']);
  expect(error.message).toContain('silent for 10 minutes');
  expect(rows()[0].failure.class).toBe('transient');
});

describe('a combo', () => {
  const targets = ['up', 'spare'].map((provider) => ({ provider, model: 'm' }));
  const start = () =>
    startProxy({ up: 'openai-chat', spare: 'anthropic' }, { config: { combos: { both: { targets } } } });
  const model = 'combo/both';

  test('fails over, and lets the first target cool down', async () => {
    const { up, ask, rows } = await start();
    up.answer({ status: 503 });
    expect([(await ask({ model })).text, (await ask({ model })).text]).toEqual(['From spare.', 'From spare.']);
    expect(rows().map((row) => `${row.modelAsked} ${row.modelSent} ${row.state}`)).toEqual([
      'combo/both up/m failed',
      'combo/both spare/m done',
      'combo/both spare/m done',
    ]);
  });

  test('shares overlapping requests by weight', async () => {
    const both = { strategy: 'round-robin', targets: [{ ...targets[0], weight: 2 }, targets[1]] };
    const { up, spare, ask } = await startProxy(
      { up: 'openai-chat', spare: 'anthropic' },
      { config: { combos: { both } } },
    );
    await Promise.all(Array.from({ length: 6 }, () => ask({ model })));
    expect([up.requests.length, spare.requests.length]).toEqual([4, 2]);
  });

  test('fails over from a stream that breaks before any output', async () => {
    const { up, ask } = await start();
    up.answer({ fault: 'drop' });
    expect((await ask({ model })).text).toBe('From spare.');
  });

  test.each([[{ status: 400 }], [{ text: 'Half.', fault: 'drop' }]])('stays put after %j', async (answer) => {
    const { up, spare, ask } = await start();
    up.answer(answer);
    expect((await ask({ model })).error).toBeDefined();
    expect(spare.requests).toEqual([]);
  });
});

test('a pool moves on from a key that is refused or limited, and comes back after the wait', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  const keys = ['revoked-key', 'limited-key', 'working-key'];
  const { up, ask } = await startProxy({
    adapter: 'openai-chat',
    apiKey: undefined,
    apiKeyPool: keys.map((key) => ({ id: key, key })),
  });
  up.keys.push(...keys.slice(1));
  up.answer({ status: 429, headers: { 'retry-after': '5' } }, { text: 'Done.' });
  await ask();
  await ask();
  vi.advanceTimersByTime(6_000);
  await ask();
  expect(up.refused).toHaveLength(1);
  expect(up.requests.map(({ headers }) => keys.indexOf(headers.authorization.slice(7)))).toEqual([1, 2, 2, 1]);
});
