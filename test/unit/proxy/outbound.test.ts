import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { join } from 'node:path';
import { text as readText } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { proxyFor, send } from '../../../main/proxy/outbound.ts';
import { codexLogin } from '../../support/chatgpt.ts';
import { responses } from '../../support/provider-responses.ts';
import { makeSandbox } from '../../support/sandbox.ts';
import { serve, startProxy, TOKEN, user } from './harness.ts';

const HOSTS = ['chatgpt.com', 'gateway.example'];
const { root } = makeSandbox();
const [keyFile, certificateFile] = ['key.pem', 'certificate.pem'].map((name) => join(root, name));
execFileSync(
  'openssl',
  [
    ...'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=test'.split(' '),
    ...['-addext', `subjectAltName=${HOSTS.map((host) => `DNS:${host}`)}`, '-keyout', keyFile, '-out', certificateFile],
  ],
  { stdio: 'pipe' },
);

/** A company proxy that forwards nothing: it answers every tunnel itself, as a Responses API, under its own CA. */
async function startInterceptor() {
  const interceptor = { requests: [], error: undefined };
  const inside = createSecureServer(
    { key: readFileSync(keyFile), cert: readFileSync(certificateFile) },
    async (request, response) => {
      interceptor.requests.push({
        url: request.headers.host + request.url,
        headers: request.headers,
        body: JSON.parse(await readText(request)),
      });
      if (interceptor.error) return response.writeHead(interceptor.error.status).end(JSON.stringify(interceptor.error));
      const reply = {
        thinking: ['Plan.'],
        text: ['Done.'],
        calls: [],
        usage: { input: 9, cacheRead: 0, cacheWrite: 0, output: 3 },
      };
      const { body, ending } = responses.frames(reply, {}, () => 'ciphertext');
      response
        .writeHead(200, { 'x-codex-primary-used-percent': '42', 'set-cookie': 'a=b', 'openai-model': 'gpt-5.5' })
        .end([...body, ...ending].join(''));
    },
  );
  const outside = createServer().on('connect', (_, socket) => {
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    inside.emit('connection', socket);
  });
  return Object.assign(interceptor, {
    env: { HTTPS_PROXY: await serve(null, outside), NODE_EXTRA_CA_CERTS: certificateFile },
  });
}

test.each([
  ['https://api.example.com', '', true],
  ['https://api.example.com', 'other.com, EXAMPLE.com', false],
  ['https://api.example.com', '.example.com', false],
  ['https://notexample.com', 'example.com', true],
  ['https://api.example.com', 'example.com:443', false],
  ['https://api.example.com', 'example.com:8443', true],
  ['https://api.example.com', '*', false],
  ['https://10.1.2.3', 'a/b,10.0.0.0/8', false],
  ['https://11.1.2.3', '10.0.0.0/8,11.0.0.0/,11.0.0.0/-1', true],
  ['https://localhost:1234', '', false],
  ['https://127.0.0.2', '', false],
  ['https://[::1]:1234', '', false],
  ['http://api.example.com', '', false],
])('%s with NO_PROXY=%s goes by the proxy: %s', (url, NO_PROXY, proxied) => {
  expect(proxyFor(new URL(url), { https_proxy: 'proxy.example:3128', NO_PROXY })).toBe(
    proxied ? 'http://proxy.example:3128' : '',
  );
});

test('a company proxy needs its CA, and loopback does not pass through it', async () => {
  const { env, requests } = await startInterceptor();
  const upstreams = {
    far: { adapter: 'openai-responses', baseUrl: 'https://gateway.example/v1', headers: { 'X-Team': 'a' } },
    near: 'openai-chat',
  };
  const trusting = await startProxy(upstreams, { env: { ...env, HTTP_PROXY: env.HTTPS_PROXY } });
  expect([(await trusting.ask()).text, (await trusting.ask({ model: 'near/m' })).text]).toEqual([
    'Done.',
    'From near.',
  ]);
  const wary = await startProxy(upstreams, { env: { HTTPS_PROXY: env.HTTPS_PROXY } });
  expect((await wary.ask()).error.message).toMatch(/certificate that is not trusted.*NODE_EXTRA_CA_CERTS/);
  expect(requests).toMatchObject([{ url: 'gateway.example/v1/responses', headers: { 'x-team': 'a' } }]);
});

test('a redirect is followed within its origin, and never takes a key elsewhere', async () => {
  const seen = [];
  const origin = await serve((request, response) => {
    seen.push(request.url);
    response
      .writeHead(307, { location: request.url.startsWith('/moved') ? `${up.config.baseUrl}/messages` : '/moved' })
      .end();
  });
  const { up, ask } = await startProxy({ moving: { adapter: 'anthropic', baseUrl: origin }, up: 'anthropic' });
  expect((await ask()).error.message).toContain(`redirects to ${up.config.baseUrl}`);
  expect([seen, up.requests, up.refused]).toEqual([['/v1/messages', '/moved'], [], []]);
});

test('five redirects are followed, and a sixth is not', async () => {
  const origin = await serve(({ url }, response) => {
    const left = Number(url.slice(1));
    response.writeHead(left > 0 ? 307 : 200, { location: `/${left - 1}` }).end();
  });
  const statusAfter = async (hops) => (await send(`${origin}/${hops}`, { env: {} })).resume().statusCode;
  expect([await statusAfter(5), await statusAfter(6)]).toEqual([200, 307]);
});

test('a GET goes again when its kept connection was dead, but not a new one or one that was answered', async () => {
  const used = new Set();
  const seen = [];
  const origin = await serve(({ url, socket }, response) => {
    seen.push(url);
    if (url === '/half') response.write('Half');
    else if (url === '/never' || used.has(socket)) socket.resetAndDestroy();
    else response.end('Done.');
    used.add(socket);
  });
  const env = {};
  const get = (path) => send(origin + path, { env });
  await Promise.all([1, 2, 3].map(() => get('/warm').then(readText)));

  expect(await readText(await get('/stale'))).toBe('Done.');
  const half = await get('/half');
  [...used].at(-1).resetAndDestroy();
  await expect(readText(half)).rejects.toThrow();
  await expect(get('/never')).rejects.toMatchObject({ code: 'ECONNRESET' });
  expect(seen.slice(3)).toEqual(['/stale', '/stale', '/half', '/never']);
});

describe('a company proxy', () => {
  const far = { adapter: 'openai-responses', baseUrl: 'https://gateway.example/v1' };

  test('that opens no tunnel does not hold up a caller who leaves', async () => {
    const outside = createServer();
    const { open, bodyOf, rows } = await startProxy(far, { env: { HTTPS_PROXY: await serve(null, outside) } });
    const caller = new AbortController();
    open('POST', '/v1/responses', { body: bodyOf(), signal: caller.signal }).catch(() => {});
    const [, socket] = await once(outside, 'connect');
    caller.abort();
    await expect.poll(rows, { timeout: 5_000 }).toMatchObject([{ state: 'cut' }]);
    socket.destroy();
  });

  test('that wants a password, or speaks SOCKS, is named as the cause', async () => {
    const outside = createServer().on('connect', (_, socket) => socket.end('HTTP/1.1 407 Who are you\r\n\r\n'));
    const address = await serve(null, outside);
    const causeWith = async (HTTPS_PROXY) =>
      (await (await startProxy(far, { env: { HTTPS_PROXY } })).ask()).error.message;
    expect(await causeWith(address)).toContain('outbound proxy wants a name and a password');
    expect(await causeWith(address.replace('http', 'socks5'))).toContain('must be an http:// or https:// address');
  });
});

describe('the ChatGPT backend', () => {
  const headers = {
    'x-roundtable-token': TOKEN,
    authorization: 'Bearer my-sign-in',
    'chatgpt-account-id': 'me',
    originator: 'codex_exec',
    cookie: 'c=d',
  };
  const model = 'gpt-5.5';

  async function start() {
    const interceptor = await startInterceptor();
    const elsewhere = {
      adapter: 'openai-responses',
      baseUrl: 'https://gateway.example/codex',
      authMode: 'forward',
      models: [model],
    };
    const combos = { plan: { targets: [{ provider: 'openai', model }] } };
    const proxy = await startProxy(
      {},
      {
        env: interceptor.env,
        config: { providers: { elsewhere }, combos },
        before: (sandbox) => codexLogin(sandbox, 'me'),
      },
    );
    return { ...proxy, interceptor };
  }

  test('gets the sign-in and its own reasoning, and Codex gets the limits', async () => {
    const { ask, rows, interceptor } = await start();
    const first = await ask({ model, headers });
    expect(first.headers['x-codex-primary-used-percent']).toBe('42');
    expect(first.headers['set-cookie']).toBeUndefined();
    await ask({ model, headers, input: [user('Hello.'), ...first.items, user('More.')] });
    const { url, headers: sent, body } = interceptor.requests[1];
    expect(url).toBe('chatgpt.com/backend-api/codex/responses');
    expect(sent).toMatchObject({
      authorization: 'Bearer my-sign-in',
      'chatgpt-account-id': 'me',
      originator: 'codex_exec',
    });
    expect(JSON.stringify(sent)).not.toMatch(/the-proxy-token|c=d/);
    expect(body.input[1].encrypted_content).toBe('ciphertext');
    expect(rows()[0]).toMatchObject({ billing: 'subscription', input: 9, output: 3, cost: expect.any(Number) });
  });

  test('seems to Codex to have swapped the model only where it has', async () => {
    const { ask } = await start();
    const named = async (model) => (await ask({ model, headers })).headers['openai-model'];
    expect([await named('combo/plan'), await named('gpt-6.2-sol')]).toEqual(['combo/plan', 'gpt-5.5']);
  });

  test('is the only host that gets the sign-in, and never gets our token in its place', async () => {
    const { ask, interceptor } = await start();
    await ask({ model: `elsewhere/${model}`, headers });
    expect(await ask({ model })).toMatchObject({ status: 401, error: { message: expect.stringContaining('sign-in') } });
    expect(
      interceptor.requests.map(({ url, headers }) => [url, headers.authorization, headers['chatgpt-account-id']]),
    ).toEqual([['gateway.example/codex/responses', undefined, undefined]]);
  });

  test('pauses at the limit of the plan, and lets Codex renew a refused sign-in', async () => {
    const { ask, rows, interceptor } = await start();
    interceptor.error = {
      status: 429,
      error: { type: 'usage_limit_reached', message: 'The usage limit has been reached', resets_at: 4_102_444_800 },
    };
    expect(await ask({ model, headers })).toMatchObject({
      status: 429,
      error: { type: 'usage_limit_reached', resets_at: 4_102_444_800 },
    });
    expect(rows()[0].failure).toMatchObject({ class: 'limit', retryAt: 4_102_444_800_000 });
    interceptor.error = { status: 401, detail: 'The token my-sign-in has expired' };
    expect((await ask({ model, headers })).status).toBe(401);
    expect(rows()[1].failure.message).toMatch(/refused the ChatGPT sign-in.*The token \S+ has/);
    expect(rows()[1].failure.message).not.toContain('my-sign-in');
  });
});
