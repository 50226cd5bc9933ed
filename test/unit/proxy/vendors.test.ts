import { describe, expect, test } from 'vitest';
import { quirksOf } from '../../../main/proxy/dialects/chat-vendors.ts';
import { chatDelta } from '../../support/provider-chat.ts';
import { data, event } from '../../support/provider-rules.ts';
import { assistant, call, developer, image, result, SAY, startProxy, user } from './harness.ts';

const DONE = 'data: [DONE]\n\n';
const frames = (...list) => ({ edit: () => list });
const callDeltas = (...deltas) =>
  frames(...deltas.map((delta) => chatDelta({ tool_calls: [delta] })), chatDelta({}, 'tool_calls'), DONE);
const piece = (json, more = {}) => ({ function: { arguments: json }, ...more });
const opening = (json, more = {}) => ({ function: { name: 'say', arguments: json }, ...more });

describe('Chat Completions', () => {
  test.each([
    [
      'empty ids and names later on',
      [
        opening('', { index: 0, id: 'a' }),
        { index: 0, id: '', function: { name: '', arguments: '{"n":1}' } },
        opening('{"n":2}', { index: 1, id: 'b' }),
      ],
    ],
    ['no ids', [opening('{"n":1}', { index: 0 }), opening('{"n":2}', { index: 1 })]],
    ['no indexes', [opening('{"n"', { id: 'a' }), piece(':1}'), opening('{"n"', { id: 'b' }), piece(':2}')]],
    ['neither', [opening('{"n":'), piece('1}'), opening('{"n":2}')]],
    [
      'one index for all',
      [opening('{"n":1}', { index: 0, id: 'a' }), opening('', { index: 0, id: 'b' }), piece('{"n":2}', { index: 0 })],
    ],
    [
      'a new id and the name on every piece',
      [
        opening('{"n"', { index: 0, id: 'a' }),
        opening(':1}', { index: 0, id: 'b' }),
        opening('{"n":2}', { index: 1, id: 'c' }),
      ],
    ],
    [
      'interleaved pieces',
      [
        opening('{"n"', { index: 0, id: 'a' }),
        opening('{"n"', { index: 1, id: 'b' }),
        piece(':1}', { index: 0 }),
        piece(':2}', { index: 1 }),
      ],
    ],
    [
      'a name that comes late',
      [
        piece('{"n":1}', { index: 0, id: 'a' }),
        opening('', { index: 0 }),
        opening({ n: 2 }, { index: 1 }),
        { index: 2 },
      ],
    ],
  ])('finds its calls in deltas with %s', async (_, deltas) => {
    const { up, ask } = await startProxy();
    up.answer(callDeltas(...deltas));
    const { calls } = await ask();
    expect(calls.map((item) => item.name + item.arguments)).toEqual(['say{"n":1}', 'say{"n":2}']);
    expect(calls[0].call_id).not.toBe(calls[1].call_id);
  });

  test('fails a call that [DONE] cuts short', async () => {
    const { up, ask } = await startProxy();
    up.answer(frames(chatDelta({ tool_calls: [opening('{"text":"h')] }), DONE));
    expect(await ask()).toMatchObject({ outcome: 502, calls: [] });
  });

  test('takes text with no ending only from a provider that is allowed to', async () => {
    const { up, lax, ask } = await startProxy({
      up: 'openai-chat',
      lax: { adapter: 'openai-chat', allowMissingFinish: true },
    });
    for (const each of [up, lax]) each.answer(frames(chatDelta({ content: 'All of it.' })));
    expect((await ask()).outcome).toBe('failed');
    expect(await ask({ model: 'lax/m' })).toMatchObject({ outcome: 'completed', text: 'All of it.' });
    lax.answer({ text: 'Half.', fault: 'drop' });
    expect((await ask({ model: 'lax/m' })).outcome).toBe('failed');
  });

  test.each([
    [['<th', 'ink>Count.</thi', 'nk>\n\nFour.'], 'Count.', 'Four.'],
    [['\n<thinking>Count.</think>Four.'], 'Count.', 'Four.'],
    [['<think>One.</think><think> Two.</think>Three<think>!</think> four.'], 'One. Two.!', 'Three four.'],
    [['<think>Count.</think>Write `<think>` so.'], 'Count.', 'Write `<think>` so.'],
    [['<think>Never closed.'], 'Never closed.', 'Never closed.'],
    [['The <think> tag.'], '', 'The <think> tag.'],
    [['<', 'thin', 'g> <thi'], '', '<thing> <thi'],
  ])('splits %j', async (text, thinking, answer) => {
    const { up, ask } = await startProxy();
    up.answer({ text });
    expect(await ask()).toMatchObject({ thinking, text: answer, streamed: answer });
  });

  test("returns OpenRouter's signed details and Gemini's call signatures", async () => {
    const { up, ask, follow } = await startProxy();
    const detail = (fields) =>
      chatDelta({ reasoning: fields.text, reasoning_details: [{ type: 'reasoning.text', index: 0, ...fields }] });
    const extra_content = { google: { thought_signature: 'signed' } };
    const calling = chatDelta({ tool_calls: [opening('{}', { id: 'a', extra_content })] }, 'tool_calls');
    up.answer(frames(detail({ text: 'Say ' }), detail({ text: 'hi.' }), detail({ signature: 's' }), calling, DONE), {});
    await follow(await ask());
    expect(up.requests[1].body.messages[1]).toMatchObject({
      reasoning: 'Say hi.',
      reasoning_details: [{ text: 'Say hi.', signature: 's' }],
      tool_calls: [{ extra_content }],
    });
  });

  test.each(['deepseek-flash', 'deepseek-v4-pro', 'kimi-k3'])('gives %s reasoning on every answer', async (name) => {
    const { up, ask } = await startProxy({ adapter: 'openai-chat', models: [name] });
    await ask({ input: [user('Hi.'), assistant('Hi.'), user('Go.'), call('a'), result(call('a'), 'ok')] });
    const answers = up.requests[0].body.messages.filter(({ role }) => role === 'assistant');
    expect(answers).toMatchObject([{ reasoning_content: '' }, { reasoning_content: '' }]);
  });

  test("does not take another host's copy of a DeepSeek model for DeepSeek", () => {
    const requires = (host, name) => quirksOf(new URL(`https://${host}`), {}, { name }).requiresReasoning;
    expect(requires('api.deepseek.com', 'any-name')).toBe(true);
    expect(requires('router.huggingface.co', 'deepseek-ai/DeepSeek-V3')).toBe(false);
  });

  test("returns Mistral's thinking as the part of the content that it came as", async () => {
    const { up, ask, follow } = await startProxy();
    const content = [
      { type: 'thinking', thinking: [{ type: 'text', text: 'Plan.' }] },
      { type: 'text', text: 'Done.' },
    ];
    up.answer(frames(chatDelta({ content }, 'stop'), DONE), {});
    await follow(await ask());
    expect(up.requests[1].body.messages[1]).toEqual({ role: 'assistant', content });
  });

  test.each([
    ['api.z.ai', 'low', { thinking: { type: 'enabled' }, reasoning_effort: 'low' }],
    ['api.deepseek.com', 'none', { thinking: { type: 'disabled' } }],
    ['dashscope-intl.aliyuncs.com', 'low', { enable_thinking: true }],
    ['openrouter.ai', 'low', { reasoning: { effort: 'low' } }],
    ['api.x.ai', 'low', { reasoning_effort: 'low' }],
  ])('tells %s the effort %s in its own fields', (host, effort, fields) => {
    expect(quirksOf(new URL(`https://${host}`), {}, { name: 'm' }).effort(effort)).toEqual(fields);
  });

  test.each([
    [
      'gemini-3-pro',
      [
        {},
        { tool_calls: [{ extra_content: { google: { thought_signature: 'skip_thought_signature_validator' } } }] },
        {},
        {},
      ],
    ],
    [
      'devstral-small',
      [{}, { tool_calls: [{ id: expect.stringMatching(/^\w{9}$/) }] }, {}, { role: 'assistant' }, { role: 'user' }],
    ],
  ])("gives %s what it needs with another model's call", async (name, messages) => {
    const { up, ask } = await startProxy({ adapter: 'openai-chat', models: [name] });
    await ask({ input: [user('Go.'), call('call_1'), result(call('call_1'), 'ok'), user('More.')] });
    expect(up.requests[0].body.messages).toMatchObject(messages);
  });

  test.each([
    [
      { prompt_tokens: 50, completion_tokens: 7, prompt_tokens_details: {}, completion_tokens_details: null },
      { input: 50, output: 7 },
    ],
    [
      { prompt_tokens: 50, completion_tokens: 7, prompt_cache_hit_tokens: 40 },
      { input: 10, cacheRead: 40, output: 7 },
    ],
    [
      {
        prompt_tokens: 50,
        completion_tokens: 7,
        total_tokens: 87,
        completion_tokens_details: { reasoning_tokens: 30 },
      },
      { input: 50, output: 37 },
    ],
    [
      { prompt_tokens: 'many', completion_tokens: -1 },
      { input: 0, output: 0 },
    ],
  ])('reads the usage %j', async (usage, tokens) => {
    const { up, ask, rows } = await startProxy();
    up.answer(frames(chatDelta({ content: 'Done.' }, 'stop'), data({ choices: [], usage }), DONE));
    expect((await ask()).usage.output_tokens).toBe(tokens.output);
    expect(rows()).toMatchObject([tokens]);
  });
});

describe('Anthropic', () => {
  const adaptive = { thinking: { type: 'adaptive' }, output_config: { effort: 'high' } };
  const budget = { thinking: { type: 'enabled', budget_tokens: 16_384 } };

  test.each([
    ['claude-opus-5-5', { ...adaptive, max_tokens: 128_000 }],
    ['claude-sonnet-4-6', adaptive],
    ['claude-opus-4-8', { ...adaptive, max_tokens: 128_000 }],
    ['claude-haiku-4-5-20251001', { ...budget, max_tokens: 64_000 }],
    ['claude-sonnet-4-20250514', budget],
    ['claude-opus-4-1', { ...budget, max_tokens: 32_000 }],
  ])('asks %s to think in its own way', async (name, body) => {
    const { up, ask } = await startProxy({ adapter: 'anthropic', models: [name] });
    await ask({ reasoning: { effort: 'high' } });
    expect(up.requests[0].body).toMatchObject(body);
  });

  test("does not start thinking to a budget in the midst of another model's calls", async () => {
    const { up, ask } = await startProxy({ adapter: 'anthropic', models: ['claude-haiku-4-5'] });
    const input = [user('Go.'), call('a'), result(call('a'), 'ok')];
    await ask({ input });
    await ask({ input: [...input, assistant('Done.'), user('Again.')] });
    expect(up.requests.map(({ effort }) => effort)).toEqual([undefined, 8_192]);
  });

  test('gets no half of a surrogate pair from an earlier call', async () => {
    const { up, ask } = await startProxy('anthropic');
    const torn = { ...call('a'), arguments: String.raw`{"text":"\ud83d\ude42 \ud83d \\ud83d"}` };
    await ask({ input: [user('Go.'), torn, result(torn, 'ok')] });
    expect(up.requests[0].messages[1].calls[0].input).toEqual({ text: '🙂 \uFFFD \\ud83d' });
  });

  test('marks the tools, the instructions, this request and the one before for the cache', async () => {
    const { up, ask } = await startProxy('anthropic');
    await ask({
      input: [developer('Rules.'), ...[1, 2, 3].flatMap((n) => [user(`Q${n}`), assistant(`A${n}`)]), user('Q4')],
    });
    const { tools, system, messages } = up.requests[0].body;
    const marked = [...tools, ...system, ...messages.flatMap(({ content }) => content)].filter(
      (block) => block.cache_control,
    );
    expect(marked.map(({ name, text }) => name ?? text)).toEqual(['say', 'Rules.', 'Q3', 'Q4']);
  });
});

test.each(['anthropic', 'google', 'openai-responses', 'azure-openai'])(
  '%s refuses a stale signature only once',
  async (adapter) => {
    const { up, ask, follow, rows } = await startProxy(adapter);
    up.answer({ thinking: 'Plan.', calls: [SAY] }, { text: 'Done.' });
    const first = await ask();
    up.signed.clear();
    expect([(await follow(first)).text, (await follow(first)).text]).toEqual(['Done.', 'Done.']);
    expect(rows().map(({ state, reasons }) => [state, reasons.length])).toEqual([
      ['done', 0],
      ['failed', 0],
      ['done', 1],
      ['done', 1],
    ]);
  },
);

test.each([
  ['gemini-2.5-flash', 8_192],
  ['gemini-3-flash', 'medium'],
])('%s gets its own thinking control', async (name, effort) => {
  const { up, ask } = await startProxy({ adapter: 'google', models: [name] });
  await ask();
  expect(up.requests[0].effort).toBe(effort);
});

test('Ollama gets a context that grows with the prompt, and a count that is too small is reported', async () => {
  const { up, ask, rows } = await startProxy({ adapter: 'ollama-native', contextWindow: 100_000 });
  for (const words of [10, 20_000, 90_000]) await ask({ input: [user('word '.repeat(words))] });
  expect(up.requests.map(({ body }) => body.options.num_ctx)).toEqual([32_768, 65_536, 100_000]);
  expect(rows().map(({ reasons }) => reasons.length)).toEqual([0, 1, 1]);
});

test('Ollama is not asked for the memory that an image would need as text', async () => {
  const { up, ask, rows } = await startProxy('ollama-native');
  await ask({ input: [user('Look.'), call('a'), result(call('a'), [image('A'.repeat(600_000))])] });
  expect(up.requests[0].body).toMatchObject({ truncate: false, shift: false, options: { num_ctx: 32_768 } });
  expect(rows()[0].reasons).toEqual([]);
});

test("llama.cpp's Responses items, which have no index and all end together, are each read once", async () => {
  const { up, ask, follow } = await startProxy('openai-responses');
  const thought = { type: 'reasoning', summary: [], content: [{ type: 'reasoning_text', text: 'Plan.' }] };
  const message = { type: 'message', id: 'msg', content: [{ type: 'output_text', text: 'Both.' }] };
  const calls = [call('a', 'say', { n: 1 }), call('b', 'say', { n: 2 })];
  const stream = frames(
    event('response.reasoning_text.delta', { item_id: 'rs', delta: 'Plan.' }),
    event('response.output_text.delta', { item_id: 'msg', delta: 'Both.' }),
    ...calls.flatMap((item) => [
      event('response.output_item.added', { item: { ...item, arguments: '' } }),
      event('response.function_call_arguments.delta', { item_id: item.call_id, delta: item.arguments }),
    ]),
    ...[{ ...thought, id: 'rs' }, message, ...calls].map((item) => event('response.output_item.done', { item })),
    event('response.completed', { response: {} }),
  );
  up.answer(stream, {});
  const answer = await ask();
  expect(answer).toMatchObject({ thinking: 'Plan.', text: 'Both.', calls });
  // Like llama.cpp, it is to take reasoning that has no signature.
  up.signed.set(undefined, '');
  await follow(answer);
  expect(up.requests[1].body.input.filter(({ type }) => type === 'reasoning')).toEqual([thought]);
});

test("OpenAI's own models get Codex's request as it is", async () => {
  const { up, ask } = await startProxy({ adapter: 'openai-responses', models: ['gpt-5.5'] });
  const fields = {
    tools: [{ type: 'web_search' }],
    input: [developer('Rules.'), user('Go.')],
    text: { verbosity: 'low' },
  };
  await ask(fields);
  expect(up.requests[0].body).toMatchObject({ ...fields, model: 'gpt-5.5' });
});
