import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Config } from '../../../main/contract/config.ts';
import { CAPS, PINS } from '../../../main/contract/delegation.ts';
import { EFFORTS } from '../../../main/contract/effort.ts';
import { resolveEffort } from '../../../main/proxy/policy/effort.ts';
import { CHILD, GPT, metadata, policyFor, provider, V1, V2 } from './fixtures.ts';

const CAPPED = { effortCap: 'high', subagentEffortCap: 'medium' };

test.each([
  ['a v2 turn', { tools: V2 }, 'high'],
  ['a v2 turn over Responses Lite', { input: [{ type: 'additional_tools', tools: V2 }] }, 'high'],
  ['a v2 turn with flat tools', { tools: V2[0].tools }, 'high'],
  ['a v1 turn', { tools: V1 }, 'max'],
  ['a turn with no agent tools', {}, 'max'],
  ["a seat's v1 turn", { tools: V1, seat: true }, 'high'],
  ["a seat's turn with no agent tools", { seat: true }, 'high'],
  ['a child known by its header', { headers: CHILD }, 'medium'],
  ['a child known by its metadata', { headers: metadata({ subagent_kind: 'thread_spawn' }) }, 'medium'],
  ['a review', { tools: V2, headers: { 'x-openai-subagent': 'review' } }, 'max'],
  ["a child's compaction", { seat: true, headers: { ...CHILD, ...metadata({ request_kind: 'compaction' }) } }, 'max'],
  ['a turn with broken metadata', { tools: V2, headers: { 'x-codex-turn-metadata': '{' } }, 'high'],
])('the caps that bind %s', (_, request, sent) => {
  expect(policyFor(CAPPED).effort({ effort: 'max', ...request })).toBe(sent);
});

test("mode v1 lifts the caps from the person's own Codex, but not from seats", () => {
  const { effort } = policyFor({ ...CAPPED, multiAgentMode: 'v1' });
  expect([false, true].map((seat) => effort({ effort: 'max', headers: CHILD, seat }))).toEqual(['max', 'medium']);
});

test('a child gets the lower cap, and no cap raises an effort', () => {
  const { effort } = policyFor({ effortCap: 'medium', subagentEffortCap: 'xhigh' });
  expect(['max', 'low'].map((asked) => effort({ effort: asked, headers: CHILD }))).toEqual(['medium', 'low']);
});

test('a seat that names no effort is lowered only by a cap below the usual default', () => {
  const sent = (effortCap, seat) => policyFor({ effortCap }).effort({ effort: null, tools: V2, seat });
  expect([sent('low', true), sent('medium', true), sent('low', false)]).toEqual(['low', null, null]);
});

test('a cap falls to a rung that the model has, or to no effort', () => {
  const { effort } = policyFor({
    ...CAPPED,
    providers: { a: provider({ reasoningEfforts: ['low', 'xhigh'] }), b: provider({ reasoningEfforts: ['xhigh'] }) },
  });
  expect(effort({ seat: true, effort: 'xhigh' })).toBe('low');
  expect(effort({ seat: true, effort: 'xhigh', model: 'b/m' })).toBeNull();
  expect(effort({ seat: true, effort: 'low', model: 'b/m' })).toBeNull();
  expect(effort({ effort: 'low', model: 'b/m' })).toBe('xhigh');
});

test("a model's own pin beats its provider's, which beats the global one; compaction has none", () => {
  const { effort } = policyFor({
    modelPinnedEfforts: { 'a/m': 'max', m: 'none' },
    providers: {
      b: provider({ pinnedReasoningEffort: 'high' }),
      c: provider({ pinnedReasoningEffort: 'high', modelPinnedReasoningEfforts: { m: 'low' } }),
      d: provider({ models: ['m', 'constructor'] }),
    },
  });
  const models = ['a/m', 'b/m', 'c/m', 'd/m', 'd/constructor'];
  expect(models.map((model) => effort({ model }))).toEqual(['max', 'high', 'low', null, 'medium']);
  expect(effort({ effort: null })).toBe('max');
  expect(effort({ headers: metadata({ request_kind: 'compaction' }) })).toBe('medium');
});

test('each change has its reason: pin, cap, then the wire', () => {
  const { plan } = policyFor({
    ...CAPPED,
    modelPinnedEfforts: { 'a/m': 'max' },
    providers: { a: provider({ reasoningEffortMap: { medium: 'mid' } }) },
  });
  expect(plan({ effort: 'low', headers: CHILD }).attempts[0].reasons).toEqual([
    { rule: 'pin', text: 'a/m is pinned to max, so low became max.' },
    { rule: 'cap', text: 'The sub-agent cap is medium, so max became medium.' },
    { rule: 'clamp', text: 'a/m takes medium under another name, so medium became mid.' },
  ]);
  expect(plan({ model: 'b/m' }).attempts[0].reasons).toEqual([]);
});

test('a map entry wins, and anything else is clamped and then mapped', () => {
  const reasoningEffortMap = { low: '__omit__', high: 'deep', xhigh: 'deeper' };
  const { effort } = policyFor({
    providers: {
      a: provider({ reasoningEfforts: ['low', 'medium', 'high'], reasoningEffortMap }),
      b: provider({ noReasoningModels: ['m'] }),
    },
  });
  const asked = ['none', 'low', 'medium', 'xhigh', 'max', 'ultra', 'invented'];
  expect(asked.map((label) => effort({ effort: label }))).toEqual([
    null,
    null,
    'medium',
    'deeper',
    'deep',
    'deep',
    null,
  ]);
  expect(effort({ model: 'b/m' })).toBeNull();
});

test('ultra and persistent are known by the metadata, and keep the value that Codex gave them', () => {
  const { plan } = policyFor({ subagentEffortCap: 'high' }, { signedIn: true });
  const ask = (model, chosen, effort, headers = {}) => {
    const { facts, attempts } = plan({
      model,
      effort,
      headers: { ...metadata({ reasoning_effort: chosen }), ...headers },
    });
    return [facts.effort, attempts[0].effort];
  };
  expect(ask(GPT, 'ultra', 'xhigh')).toEqual(['ultra', 'xhigh']);
  expect(ask('gpt-6.3-astra', 'persistent', 'disabled')).toEqual(['persistent', 'disabled']);
  expect(ask('gpt-6.3-astra', 'persistent', 'disabled', CHILD)).toEqual(['persistent', 'high']);
  expect(ask('a/m', 'persistent', 'disabled')).toEqual(['persistent', 'max']);
});

test('whatever the ladder and the pin, a seat sends a rung of it, never above the cap, and says why', () => {
  const cases = fc.record({
    efforts: fc.subarray([...EFFORTS]),
    asked: fc.constantFrom(...EFFORTS, 'invented'),
    cap: fc.constantFrom(...CAPS),
    pin: fc.option(fc.constantFrom(...PINS), { nil: undefined }),
  });
  const holds = ({ efforts, asked, cap, pin }) => {
    const facts = { model: 'a/m', effort: asked, wireEffort: asked, purpose: 'turn', seat: true };
    const model = { id: 'a/m', provider: 'a', name: 'm', efforts };
    const destination = { model, provider: provider({ pinnedReasoningEffort: pin }) };
    const { effort, changes } = resolveEffort(facts, destination, Config.parse({ effortCap: cap }));
    expect(changes.length > 0 ? changes.at(-1).to : asked).toBe(effort);
    if (effort === null) return;
    expect(efforts.map((rung) => (rung === 'ultra' ? 'max' : rung))).toContain(effort);
    expect(EFFORTS.indexOf(effort)).toBeLessThanOrEqual(EFFORTS.indexOf(cap));
  };
  fc.assert(fc.property(cases, holds), { seed: 5, numRuns: 1_000 });
});

test('a cap does not raise what Codex sent for ultra', () => {
  const request = { model: GPT, effort: 'xhigh', headers: metadata({ reasoning_effort: 'ultra' }), seat: true };
  const sent = (effortCap) => policyFor({ effortCap }, { signedIn: true }).effort(request);
  expect([undefined, 'max', 'xhigh', 'high'].map(sent)).toEqual(['xhigh', 'xhigh', 'xhigh', 'high']);
});
