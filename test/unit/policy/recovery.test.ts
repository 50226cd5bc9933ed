import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { ciphertext, startBackend } from '../../support/chatgpt-backend.ts';
import { calls, startEngine } from '../../support/engine.ts';
import { startProvider } from '../../support/provider.ts';
import { cleanUp, makeSandbox } from '../../support/sandbox.ts';
import { CHILD, ENVELOPE, task } from './fixtures.ts';

const SECRET = 'Rename the quokka module.';

vi.mock('../../../main/proxy/outbound.ts', async (original) =>
  (await import('../../support/chatgpt-backend.ts')).redirected(await original()),
);

function signIn(changes = {}, account = 'account') {
  const claims = {
    iss: 'https://auth.openai.com',
    aud: ['https://api.openai.com/v1'],
    client_id: 'app_EMoamEEZ73f0CkXaXp7hrann',
    exp: 4_000_000_000,
    'https://api.openai.com/auth': { chatgpt_account_id: account },
    ...changes,
  };
  const token = `e30.${Buffer.from(JSON.stringify(claims)).toString('base64url')}.c2ln`;
  return { authorization: `Bearer ${token}`, 'chatgpt-account-id': account };
}

async function serve(recovery = {}, script = () => calls('hand_over_task', { payload: SECRET })) {
  const [chatgpt, routed] = await Promise.all([startBackend(script), startProvider('anthropic')]);
  cleanUp(() => routed.close());
  const config = { providers: { a: routed.config }, agentTaskRecovery: { enabled: true, ...recovery } };
  const sandbox = makeSandbox({ config });
  const engine = startEngine(sandbox);
  const { url } = await engine.call('proxy.listen', { port: 0 });
  async function ask(input, changes = {}, signal?) {
    const headers = {
      'x-roundtable-token': 'test-token',
      originator: 'codex_cli_rs',
      ...CHILD,
      ...signIn(),
      ...changes,
    };
    chatgpt.keys.push(headers.authorization.slice('Bearer '.length));
    const body = JSON.stringify({ model: 'a/m', input });
    return (await fetch(`${url}/responses`, { method: 'POST', headers, body, signal })).json();
  }
  return { chatgpt, routed, engine, sandbox, ask };
}

test('a task is read out once, with only the allowed headers, and is stored nowhere', async () => {
  const { chatgpt, routed, engine, sandbox, ask } = await serve();
  const tokens = [ciphertext(), ciphertext(3)];
  const extra = { 'x-codex-window-id': 'window', cookie: 'a=b' };

  await Promise.all([ask([task(...tokens)], extra), ask([task(...tokens)], extra)]);
  await ask([task(...tokens)]);

  expect(chatgpt.requests).toHaveLength(1);
  const [{ headers, body }] = chatgpt.requests;
  expect(headers).toMatchObject(signIn());
  expect(Object.keys(headers).filter((name) => /^x-|cookie/.test(name))).toEqual([]);
  expect(body).toMatchObject({ model: 'gpt-5.6-sol', store: false, input: [task(...tokens)] });
  expect(routed.requests).toHaveLength(3);
  for (const request of routed.requests) {
    expect(request.last).toContain(SECRET);
    expect(JSON.stringify([request.raw, request.headers])).not.toMatch(/gAAAA|e30\./);
  }
  const rows = engine.events.filter(({ request }) => request?.state === 'done').map(({ request }) => request);
  expect(rows[0]).toMatchObject({ modelSent: 'gpt-5.6-sol', purpose: 'other', billing: 'subscription', output: 20 });

  await engine.close();
  const files = readdirSync(sandbox.home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(files.filter(({ parentPath, name }) => readFileSync(join(parentPath, name)).includes(SECRET))).toEqual([]);
});

test('what is remembered belongs to one sign-in and one parent, and the oldest goes first', async () => {
  const { chatgpt, ask } = await serve({ cacheEntries: 2 });
  const input = [task(ciphertext())];
  const counts = [];
  for (const changes of [{}, signIn({}, 'other'), {}, { 'x-codex-parent-thread-id': 'another' }, {}]) {
    await ask(input, changes);
    counts.push(chatgpt.requests.length);
  }
  expect(counts).toEqual([1, 2, 2, 3, 4]);
});

test('nothing is sent for a caller or a task that is not admitted', async () => {
  const { chatgpt, routed, ask } = await serve();
  const token = ciphertext();
  for (const changes of [
    { authorization: 'Bearer sk-key' },
    { authorization: 'Bearer test-token' },
    { 'chatgpt-account-id': 'other' },
    { 'x-api-key': 'key' },
    { originator: '' },
    ...[{ exp: 1 }, { nbf: 3_999_999_999 }, { iss: 'other' }, { aud: 'other' }, { client_id: 'other' }].map((c) =>
      signIn(c),
    ),
  ]) {
    expect((await ask([task(token)], changes)).error.message).toContain('current ChatGPT sign-in');
  }
  for (const [item, cause] of [
    [task(token.slice(0, 50), token.slice(50)), 'not in the form'],
    [{ ...task(token), author: '/root/other' }, 'not in the form'],
    [task(...Array(33).fill(token)), 'more than 32 parts'],
    [task(ciphertext(100_000)), 'larger than 2 MiB'],
  ]) {
    expect((await ask([task(token), item])).error.message).toContain(cause);
  }
  expect([chatgpt.requests, routed.requests]).toEqual([[], []]);
});

test.each([
  ['is off', { enabled: false }, {}, 0],
  ['meets an error', {}, { status: 500 }, 1],
  ['times out', { timeoutMs: 1_000 }, { fault: 'stall' }, 1],
  ['gets prose', {}, { text: SECRET }, 1],
  ['gets only the envelope', {}, calls('hand_over_task', { payload: ENVELOPE }), 1],
  ['gets the ciphertext back', {}, calls('hand_over_task', { payload: `It says: ${ciphertext()}` }), 1],
])('the request fails, with no retry and nothing routed, when recovery %s', async (_, recovery, answer, asked) => {
  const { chatgpt, routed, ask } = await serve(recovery, () => answer);
  expect((await ask([task(ciphertext())])).error.message).toMatch(/ChatGPT encrypted.*nothing was sent/);
  expect([chatgpt.requests.length, routed.requests.length]).toEqual([asked, 0]);
});

test('at most 32 recoveries run at once, and each ends when its caller leaves', async () => {
  const { chatgpt, ask } = await serve({}, () => ({ fault: 'stall' }));
  const callers = new AbortController();
  const waiting = Array.from({ length: 32 }, () => ask([task(ciphertext())], {}, callers.signal).catch(() => {}));
  await expect.poll(() => chatgpt.requests.length, { timeout: 15_000 }).toBe(32);
  expect((await ask([task(ciphertext())])).error.message).toContain('32 other recoveries');

  callers.abort();
  await Promise.all(waiting);
  await expect.poll(() => chatgpt.requests.every(({ signal }) => signal.aborted), { timeout: 15_000 }).toBe(true);
});
