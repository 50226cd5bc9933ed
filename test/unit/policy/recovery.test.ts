import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Refusal } from '../../../main/contract/refusal.ts';
import { TaskCache } from '../../../main/proxy/agent-tasks/task-cache.ts';
import { ciphertext, startBackend } from '../../support/chatgpt-backend.ts';
import { calls, startEngine } from '../../support/engine.ts';
import { startProvider } from '../../support/provider.ts';
import { cleanUp, makeSandbox } from '../../support/sandbox.ts';
import { startProxy } from '../proxy/harness.ts';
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
    [task(ciphertext(98_301)), 'larger than 2 MiB'],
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
  const { chatgpt, routed, engine, ask } = await serve({}, () => ({ fault: 'stall' }));
  const callers = new AbortController();
  const waiting = Array.from({ length: 32 }, () => ask([task(ciphertext())], {}, callers.signal).catch(() => {}));
  await expect.poll(() => chatgpt.requests.length, { timeout: 15_000 }).toBe(32);
  expect((await ask([task(ciphertext())])).error.message).toContain('32 other recoveries');

  callers.abort();
  await Promise.all(waiting);
  await expect.poll(() => chatgpt.requests.every(({ signal }) => signal.aborted), { timeout: 15_000 }).toBe(true);
  await expect.poll(() => engine.events.filter(({ request }) => request?.state === 'cut')).toHaveLength(32);
  expect(routed.requests).toEqual([]);
});

test('a pause that holds a recovery back is not told to the seat as a failure', async () => {
  const { proxy, ask } = await startProxy('anthropic', { config: { agentTaskRecovery: { enabled: true } } });
  const onRefused = vi.fn();
  const admit = () => {
    throw new Refusal('The room is paused.');
  };
  const { token } = proxy.register({ room: 'room', seat: 'lead', tools: ['say'], roomTools: [], admit, onRefused });
  const headers = { 'x-roundtable-token': token, originator: 'codex_cli_rs', ...signIn() };
  expect((await ask({ headers, input: [task(ciphertext())] })).error.message).toBe('The room is paused.');
  expect(onRefused).not.toHaveBeenCalled();
});

describe('recovered text', () => {
  function start() {
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    return new TaskCache();
  }

  test('is forgotten after 15 minutes', () => {
    const cache = start();
    cache.keep('task', SECRET);
    vi.advanceTimersByTime(15 * 60_000 - 1);
    expect(cache.get('task')).toBe(SECRET);
    vi.advanceTimersByTime(1);
    expect(cache.get('task')).toBeUndefined();
  });

  test.each([
    ['8 MiB', undefined, 4, 'é'.repeat(1024 * 1024)],
    ['200 entries', undefined, 200, SECRET],
    ['512 entries, whatever is set', 1_000, 512, SECRET],
  ])('is kept up to %s, and then the oldest goes', (_, maxEntries, fitting, payload) => {
    const cache = start();
    for (let index = 0; index < fitting; index++) cache.keep(`${index}`, payload, maxEntries);
    const kept = () => ['0', '1'].map((key) => cache.get(key) !== undefined);
    expect(kept()).toEqual([true, true]);
    cache.keep('one more', '.', maxEntries);
    expect([kept(), vi.getTimerCount()]).toEqual([[false, true], fitting]);
  });
});
