import { expect, onTestFinished, test, vi } from 'vitest';
import { reasonsAfter } from '../../../main/proxy/policy/decide.ts';
import { ciphertext } from '../../support/chatgpt-backend.ts';
import { CHILD, ENVELOPE, GPT, policyFor, provider, task } from './fixtures.ts';

const CHAINS = { subagentModelFallback: ['c/m', 'a/m'], subagentModelFallbackByModel: { 'a/m': ['gone/m', 'b/m'] } };
const to = (id, rest = {}) => ({ provider: id, model: 'm', ...rest });

test("a child tries its model, that model's chain, then the global one, each once; a parent stays put", () => {
  const { order } = policyFor(CHAINS);
  expect(order({ headers: CHILD })).toEqual(['a/m', 'b/m', 'c/m']);
  expect(order()).toEqual(['a/m']);
});

test('a child whose model is switched off starts on the chain, and a parent is refused by name', () => {
  const { order } = policyFor({ ...CHAINS, providers: { a: provider({ disabled: true }) } });
  expect(order({ headers: CHILD })).toEqual(['b/m', 'c/m']);
  expect(() => order()).toThrow(/"a\/m" cannot be used/);
});

test('a failed model goes last for the poll interval, or for as long as its provider asks', () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const { order, plan, health } = policyFor({ ...CHAINS, subagentModelFallbackPollMs: 5_000 });
  const { attempts } = plan({ headers: CHILD });
  health.failed(attempts[0], { httpStatus: 429 });
  health.failed(attempts[1], { httpStatus: 503, retryAt: Date.now() + 20_000 });
  expect(reasonsAfter(attempts, 2, health)).toEqual([
    { rule: 'fallback', text: expect.stringMatching(/^b\/m answered 503/) },
  ]);

  expect(order({ headers: CHILD })).toEqual(['c/m', 'a/m', 'b/m']);
  expect(plan({ headers: CHILD }).attempts[0].reasons[0].text).toMatch(/^a\/m answered 429/);
  vi.advanceTimersByTime(5_000);
  expect(order({ headers: CHILD })).toEqual(['a/m', 'c/m', 'b/m']);
  vi.advanceTimersByTime(15_000);
  expect(order({ headers: CHILD })).toEqual(['a/m', 'b/m', 'c/m']);
});

test('each attempt gets its own pin', () => {
  const { plan } = policyFor({ ...CHAINS, modelPinnedEfforts: { 'b/m': 'low' } });
  expect(plan({ headers: CHILD }).attempts.map(({ effort }) => effort)).toEqual(['medium', 'low', 'medium']);
});

test('a round-robin combo shares requests by weight, and keeps its last resort last', () => {
  const targets = [to('c', { lastResort: true }), to('a', { weight: 3 }), to('b')];
  const { plan, health } = policyFor({ combos: { shared: { strategy: 'round-robin', targets } } });
  const orders = Array.from({ length: 8 }, () => {
    const { attempts } = plan({ model: 'combo/shared' });
    health.chose(attempts);
    return attempts.map(({ model }) => model.provider).join('');
  });
  expect(orders.sort()).toEqual([...Array(6).fill('abc'), 'bac', 'bac']);
});

test("a combo's default effort fills a gap, and replaces the caller's only when forced", () => {
  const combo = { targets: [to('a')], defaultEffort: 'high' };
  const { effort } = policyFor({ combos: { soft: combo, hard: { ...combo, defaultEffortMode: 'force' } } });
  expect(effort({ model: 'combo/soft', effort: null })).toBe('high');
  expect(effort({ model: 'combo/soft' })).toBe('medium');
  expect(effort({ model: 'combo/hard' })).toBe('high');
});

test('an encrypted task goes only to ChatGPT or to a Responses route that is trusted with it', () => {
  const trusted = { allowEncryptedV2AgentTasks: true };
  const { order } = policyFor(
    {
      subagentModelFallback: ['b/m', 'c/m', GPT],
      providers: { b: provider(trusted), c: provider({ ...trusted, adapter: 'openai-responses' }) },
    },
    { signedIn: true },
  );
  expect(order({ headers: CHILD, input: [task(ciphertext())] })).toEqual(['c/m', GPT]);
});

test.each([
  ['whole', (token) => [token]],
  ['in several tokens', (token) => [token, ciphertext()]],
  ['split', (token) => [token.slice(0, 3), token.slice(3, 30), token.slice(30)]],
  ['cut short', (token) => [token.slice(0, -7)]],
])('an encrypted task that no model here can read is refused: %s', (_, slots) => {
  expect(() => policyFor().plan({ input: [task(...slots(ciphertext()))] })).toThrow(/ChatGPT encrypted.*v1/);
});

test('ciphertext that was passed off as plain text is refused too', () => {
  const item = { ...task(), content: [{ type: 'input_text', text: ENVELOPE + ciphertext() }] };
  expect(() => policyFor().plan({ input: [item] })).toThrow(/ChatGPT encrypted/);
});

test('with recovery on, a combo first tries a target that needs none', () => {
  const combos = { mixed: { targets: [to('a'), { provider: 'openai', model: GPT }] } };
  const { plan } = policyFor({ combos, agentTaskRecovery: { enabled: true } }, { signedIn: true });
  const { attempts } = plan({ model: 'combo/mixed', headers: CHILD, input: [task(ciphertext())] });
  expect(attempts.map(({ model, needsRecovery }) => [model.id, needsRecovery])).toEqual([
    [GPT, false],
    ['a/m', true],
  ]);
});
