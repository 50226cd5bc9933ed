import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Fault } from '../../../main/proxy/faults.ts';
import { KeyPool } from '../../../main/proxy/key-pool.ts';
import { reasonsAfter } from '../../../main/proxy/policy/decide.ts';
import { ciphertext } from '../../support/chatgpt-backend.ts';
import { seeded } from '../../support/random.ts';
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
  health.failed(attempts[0], new Fault('rate', '', 429));
  health.failed(attempts[1], new Fault('down', '', 503, Date.now() + 20_000));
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

test('no model and no key rests for over an hour, whatever its provider asks', () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const { order, plan, health } = policyFor(CHAINS);
  const [keys, retryAt] = [new KeyPool(), Date.now() + 3_600_001];
  health.failed(plan().attempts[0], new Fault('limit', '', 429, retryAt));
  keys.refused('first', retryAt);
  const leaders = () => [order({ headers: CHILD })[0], keys.usable(['first', 'second'])[0]];
  vi.advanceTimersByTime(3_599_999);
  expect(leaders()).toEqual(['b/m', 'second']);
  vi.advanceTimersByTime(1);
  expect(leaders()).toEqual(['a/m', 'first']);
});

test('each attempt gets its own pin', () => {
  const { plan } = policyFor({ ...CHAINS, modelPinnedEfforts: { 'b/m': 'low' } });
  expect(plan({ headers: CHILD }).attempts.map(({ effort }) => effort)).toEqual(['medium', 'low', 'medium']);
});

describe('a combo', () => {
  /** `next(count)` names the target that leads each of so many requests. `fail` is for the latest of them. */
  function comboOf(combo) {
    const { plan, health, order } = policyFor({ combos: { shared: combo } });
    let latest = null;
    const lead = () => {
      [latest] = plan({ model: 'combo/shared' }).attempts;
      health.began(latest);
      return latest.model.provider;
    };
    return {
      order: () => order({ model: 'combo/shared' }),
      next: (count) => Array.from({ length: count }, lead).join(''),
      fail(kind) {
        const failed = latest;
        health.failed(failed, new Fault(kind));
        return () => health.served(failed);
      },
    };
  }
  const weighted = [to('a', { weight: 2 }), to('b')];

  test.each([
    ['failover', 2, 'aaaaaaaaaaaa'],
    ['reset-window', 2, 'aaaaaaaaaaaa'],
    ['round-robin', undefined, 'abaabaabaaba'],
    ['round-robin', 2, 'aabbaaaabbaa'],
    ['least-used', 2, 'abababababab'],
  ])('under %s with a stickyLimit of %s gives %s', (strategy, stickyLimit, turns) => {
    const { next, order } = comboOf({ strategy, stickyLimit, targets: [to('c', { lastResort: true }), ...weighted] });
    expect([next(12), order().at(-1)]).toEqual([turns, 'c/m']);
  });

  test('under round-robin shares out the turns of a target that is cooling down, and owes it none after', () => {
    const { next, fail } = comboOf({ strategy: 'round-robin', targets: [to('a'), to('b'), to('c')] });
    next(1);
    const recover = fail('down');
    expect(next(8)).toBe('bcbcbcbc');
    recover();
    expect(next(7)).toBe('aabcabc');
  });

  test('ends a turn at a failure, which least-used does not count', () => {
    const after = (strategy) => {
      const { next, fail } = comboOf({ strategy, stickyLimit: 3, targets: weighted });
      next(1);
      fail('invalid');
      return next(4);
    };
    expect([after('round-robin'), after('least-used')]).toEqual(['bbba', 'abab']);
  });

  test('under random draws afresh for each request, by weight', () => {
    const random = vi.spyOn(Math, 'random').mockImplementation(seeded(1));
    onTestFinished(() => random.mockRestore());
    const turns = comboOf({ strategy: 'random', stickyLimit: 1_000, targets: weighted }).next(3_000);
    expect(turns.replaceAll('b', '').length / turns.length).toBeCloseTo(2 / 3, 1);
    expect(turns).toMatch(/abbba/);
  });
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

test("a combo's alias leads to its targets, and shares its turns", () => {
  const { plan, health, order } = policyFor({
    combos: { both: { alias: 'team/daily', strategy: 'round-robin', targets: [to('a'), to('b')] } },
  });
  const { attempts } = plan({ model: 'team/daily' });
  expect(attempts[0].reasons).toEqual([{ rule: 'combo', text: 'team/daily chose a/m.' }]);
  health.began(attempts[0]);
  expect(order({ model: 'combo/both' })).toEqual(['b/m', 'a/m']);
});
