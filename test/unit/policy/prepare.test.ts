import { describe, expect, test } from 'vitest';
import { PROACTIVE_HINT } from '../../../main/contract/delegation.ts';
import { upgradeRoster } from '../../../main/proxy/policy/roster.ts';
import { ciphertext } from '../../support/chatgpt-backend.ts';
import { ENVELOPE, GPT, message, policyFor, provider, task, V1, V2 } from './fixtures.ts';

const texts = ({ body }) => body.input.map((item) => item.content?.[0].text ?? item.type);
const guidance = (text) => `<roundtable_subagent_guidance>${text}</roundtable_subagent_guidance>`;
const mode = (text) => `<multi_agent_mode>${text}</multi_agent_mode>`;
const call = (name, namespace, args = { message: 'Do it.' }) => ({
  type: 'function_call',
  name,
  namespace,
  call_id: 'call_1',
  arguments: JSON.stringify(args),
});

describe('guidance', () => {
  test('fills each placeholder once, after the opening instructions', () => {
    const { prepared } = policyFor({
      injectionModel: 'b/m',
      subagentModels: ['gone/m', 'c/m', 'a/m'],
      subagentModelFallback: ['$&{{model}}'],
      injectionPrompt: '{{model}}|{{effort}}|{{ roster }}|{{fallback}}|{{other}}',
    });
    const result = prepared({ tools: V2 });
    expect(texts(result)).toEqual(['Rules.', guidance('b/m||c/m, a/m|$&{{model}}|{{other}}'), 'Go.']);
    expect(result.source).toEqual(result.before);
  });

  test('keeps its place as a thread grows, and is not repeated in a replay', () => {
    const { prepared } = policyFor();
    const first = prepared({ tools: V2 });
    const more = [message('assistant', 'Done.'), message('user', 'More.')];
    const grown = [...first.body.input, ...more];
    expect(prepared({ tools: V2, input: [...first.source.input, ...more] }).body.input).toEqual(grown);
    expect(prepared({ tools: V2, input: grown }).body.input).toEqual(grown);
  });

  test('follows an older text in the history, and comes before a compaction trigger', () => {
    const input = [message('user', 'Go.'), message('developer', guidance('Old.')), { type: 'compaction_trigger' }];
    const result = policyFor({ injectionPrompt: 'New.' }).prepared({ tools: V2, input });
    expect(texts(result)).toEqual(['Go.', guidance('Old.'), guidance('New.'), 'compaction_trigger']);
  });

  test('names the first five models by default, and drops the roster first to stay in its budget', () => {
    const many = (length) => ({ a: provider({ models: [...'uvwxyz'].map((letter) => letter.repeat(length)) }) });
    expect(texts(policyFor({ providers: many(1) }).prepared({ model: 'b/m', tools: V2 }))[1]).toContain(
      ': a/u, a/v, a/w, a/x, a/y.',
    );
    const long = policyFor({ providers: many(150), injectionModel: 'b/m', injectionEffort: 'low' });
    expect(texts(long.prepared({ model: 'b/m', tools: V2 }))[1]).toBe(
      guidance('The preferred model for sub-agents is b/m, at low effort.'),
    );
  });

  test.each([
    ['an empty roster', { subagentModels: [] }, { tools: V2 }],
    ['guidance switched off', { multiAgentGuidanceEnabled: false }, { tools: V1, effort: 'max' }],
    ['no agent tools', { injectionModel: 'b/m' }, { seat: true }],
    ['v1 below max', { injectionModel: 'b/m' }, { tools: V1 }],
  ])('leaves the request alone with %s', (_, config, request) => {
    const { body, source } = policyFor(config).prepared(request);
    expect(body).toBe(source);
  });

  test('makes v1 proactive at max', () => {
    expect(texts(policyFor().prepared({ tools: V1, effort: 'max' }))).toEqual(['Rules.', mode(PROACTIVE_HINT), 'Go.']);
  });

  test("puts a seat's mode hint in place of Codex's rule, on either surface", () => {
    const { prepared } = policyFor({ multiAgentModeHintText: 'Spawn.', subagentModels: [] });
    const input = [message('developer', mode('Only when asked.')), message('user', mode('Quoted.'))];
    expect(texts(prepared({ seat: true, tools: V2, input }))).toEqual([mode('Spawn.'), mode('Quoted.')]);
    expect(texts(prepared({ seat: true, tools: V1 }))).toEqual(['Rules.', mode('Spawn.'), 'Go.']);
  });
});

test('the one-time upgrade puts Astra first and gpt-5.5 last, and leaves a versioned roster alone', () => {
  expect(upgradeRoster({ subagentModels: ['gpt-5.5', 'a', 'a', 'gpt-6-astra', 'b', 'c', 'd'] }).join()).toBe(
    'gpt-6-astra,a,b,c,gpt-5.5',
  );
  expect(upgradeRoster({ subagentModels: [] })).toEqual(['gpt-6-astra']);
  expect(upgradeRoster({ subagentModels: [], subagentModelsVersion: 5 })).toEqual([]);
});

describe('tasks', () => {
  test("a seat's v1 spawn becomes a fork, and that of the person's Codex does not", () => {
    const { prepared } = policyFor();
    const item = call('spawn_agent', 'multi_agent_v1', { message: 'Do it.', fork_context: false });
    prepared({ seat: true, tools: V1 }).amend({ type: 'response.output_item.done', item });
    expect(JSON.parse(item.arguments)).toEqual({ message: 'Do it.', fork_context: true });
    expect(prepared({ tools: V1 }).amend).toBeNull();
  });

  test("a routed parent's v2 messages are marked as plain text, and ChatGPT's are left alone", () => {
    const { prepared } = policyFor({}, { signedIn: true });
    const output = [call('send_message', 'collaboration'), call('wait_agent', 'collaboration')];
    prepared({ tools: V2 }).amend({ type: 'response.completed', response: { output } });
    expect(output.map((item) => item.encrypted_function_args)).toEqual([[], undefined]);
    expect(prepared({ model: GPT, tools: V2 }).amend).toBeNull();
  });

  test.each(['a/m', GPT])('plain text in an encrypted slot reaches %s as text', (model) => {
    const { body } = policyFor({}, { signedIn: true }).prepared({ model, input: [task('Do it.')] });
    expect(body.input[0].content).toEqual([ENVELOPE, 'Do it.'].map((text) => ({ type: 'input_text', text })));
  });

  test('ciphertext beside readable text, in a call or in a result reaches only ChatGPT', () => {
    const token = ciphertext();
    const result = { type: 'function_call_output', call_id: 'call_1', output: task(token).content.slice(1) };
    const mixed = task(token);
    mixed.content.push({ type: 'input_text', text: 'In short: do it.' });
    const input = [call('spawn_agent', 'collaboration', { message: token }), result, mixed];
    const { prepared } = policyFor({}, { signedIn: true });
    expect(JSON.stringify(prepared({ input }).body)).not.toContain(token);
    expect(JSON.stringify(prepared({ input }).body)).toContain('In short: do it.');
    expect(prepared({ model: GPT, input }).body.input).toBe(input);
  });
});

describe('plaintext v2 messages', () => {
  const policy = (config = { plaintextV2AgentMessages: true }) => policyFor(config, { signedIn: true });
  const request = {
    model: GPT,
    tools: V2,
    tool_choice: { type: 'function', name: 'spawn_agent', namespace: 'collaboration' },
    input: [call('spawn_agent', 'collaboration'), { type: 'additional_tools', role: 'developer', tools: V2 }],
  };

  test.each([{ plaintextV2AgentMessages: true }, { multiAgentMode: 'v2-plaintext' }])(
    '%o renames and restores',
    (config) => {
      const { body, amend, source, before } = policy(config).prepared(request);
      expect(source).toEqual(before);
      expect(JSON.stringify(body)).not.toMatch(/"(collaboration|spawn_agent|send_message|followup_task)"/);
      const [{ name: namespace, tools }] = body.tools;
      expect(tools.map(({ parameters }) => parameters.properties.message.encrypted ?? false)).toEqual([
        false,
        false,
        false,
        true,
      ]);

      const output = [call(tools[0].name, namespace), call('wait_agent', namespace)];
      const event = { type: 'response.completed', response: { output, tools: structuredClone(body.tools) } };
      amend(event);
      expect(output).toEqual([
        { ...call('spawn_agent', 'collaboration'), encrypted_function_args: [] },
        call('wait_agent', 'collaboration'),
      ]);
      expect(JSON.stringify(event)).not.toContain('roundtable');
    },
  );

  test('is off by default, is never for a routed model, and yields to a request that has one of its names', () => {
    const clash = { type: 'tool_search_output', tools: [{ type: 'function', name: 'roundtable_send_message' }] };
    expect(policy({}).prepared(request).body.tools).toBe(V2);
    expect(policy().prepared({ ...request, model: 'a/m' }).body.tools).toBe(V2);
    expect(policy().prepared({ ...request, input: [clash] })).toMatchObject({ body: { tools: V2 }, amend: null });
  });

  test('refuses an answer with more names than it will restore', () => {
    const output = Array.from({ length: 10_001 }, () => call('wait_agent', 'roundtable_agents'));
    expect(() => policy().prepared(request).amend({ output })).toThrow(/not passed on/);
  });
});
