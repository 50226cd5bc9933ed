import { describe, expect, test } from 'vitest';
import { usageOf } from '../../../main/contract/usage.ts';
import {
  ALL,
  assistant,
  call,
  developer,
  image,
  namespace,
  object,
  PNG,
  result,
  SAY,
  startProxy,
  TRANSLATED,
  tool,
  user,
} from './harness.ts';

const roles = ({ messages }) => messages.map(({ role, text }) => `${role}: ${text}`);

describe.each(ALL)('%s', (adapter) => {
  test('streams text and reasoning exactly, before the provider has finished', async () => {
    const { up, open, bodyOf, ask } = await startProxy(adapter);
    const text = ['naïve "漢字" \\u0041 ', '🙂\u2028\n', 'END'];
    up.answer({ thinking: 'Think it over.', text });
    expect(await ask()).toMatchObject({
      outcome: 'completed',
      thinking: 'Think it over.',
      text: text.join(''),
      streamed: text.join(''),
    });

    up.answer({ text, fault: 'stall' });
    let heard = '';
    for await (const chunk of await open('POST', '/v1/responses', { body: bodyOf() })) {
      heard += chunk;
      if (heard.includes('"delta":"END"')) break;
    }
    await expect.poll(() => up.requests[1].signal.aborted).toBe(true);
  });

  test('sends instructions, effort and tools', async () => {
    const { up, ask } = await startProxy(adapter);
    await ask({
      instructions: 'One.',
      input: [developer('Two.'), user('Q1'), assistant('A1'), developer('Late.'), user('Q2')],
      reasoning: { effort: 'high' },
    });
    const [sent] = up.requests;
    expect(sent).toMatchObject({ model: 'm', effort: 'high', system: 'One.\n\nTwo.', tools: ['say'] });
    expect(roles(sent).join('\n')).toMatch(/^user: Q1\nassistant: A1\nuser: Late\.\n+(user: )?Q2$/);
  });

  test('takes parallel calls there and back, with the reasoning that led to them', async () => {
    const { up, ask, follow } = await startProxy(adapter);
    const calls = [SAY, { name: 'say', input: { text: 'bye' } }];
    up.answer({ thinking: '  Greet.\n\nThen leave. ', text: 'Two lines.', calls }, { text: 'Done.' });
    const first = await ask();
    expect(first.calls.map((item) => JSON.parse(item.arguments))).toEqual([{ text: 'hi' }, { text: 'bye' }]);
    expect((await follow(first)).text).toBe('Done.');
    const sent = up.requests[1];
    expect(roles(sent)).toEqual(['user: Hello.', 'assistant: Two lines.', 'tool: result 0', 'tool: result 1']);
    expect(sent.messages[1].calls).toMatchObject(calls);
    const [signature = 'Then leave.'] = up.signed.keys();
    expect(sent.raw).toContain(signature);
    expect(up.refused).toEqual([]);
  });

  test.each(ALL)('hands a thread over to %s', async (other) => {
    const { up, next, ask, follow } = await startProxy({ up: adapter, next: other });
    up.answer({ thinking: 'Private plan.', text: 'Greeting.', calls: [SAY] });
    expect((await follow(await ask(), { model: 'next/m' })).text).toBe('From next.');
    expect(next.refused).toEqual([]);
    expect(roles(next.requests[0])).toEqual(['user: Hello.', 'assistant: Greeting.', 'tool: result 0']);
    for (const secret of ['Private plan.', ...up.signed.keys()]) expect(next.requests[0].raw).not.toContain(secret);
  });

  test('keeps apart tools of one name in several namespaces, also under Responses Lite', async () => {
    const { up, ask } = await startProxy(adapter);
    const tools = [
      namespace('mail', [tool('find')]),
      namespace('files', [tool('find')]),
      namespace('functions', [tool('find')]),
    ];
    up.answer({
      calls: [
        { ...SAY, name: 'files__find' },
        { ...SAY, name: 'mail__find' },
      ],
    });
    const { calls } = await ask({
      tools: undefined,
      input: [{ type: 'additional_tools', role: 'developer', tools }, user('Go.')],
    });
    expect(up.requests[0].tools).toEqual(['mail__find', 'files__find', 'find']);
    expect(calls).toMatchObject([
      { namespace: 'files', name: 'find' },
      { namespace: 'mail', name: 'find' },
    ]);
  });

  test('gives a freeform tool its text', async () => {
    const { up, ask, follow } = await startProxy(adapter);
    const tools = [
      {
        type: 'custom',
        name: 'apply_patch',
        description: 'Edits.',
        format: { type: 'grammar', syntax: 'lark', definition: 'start: patch' },
      },
    ];
    const input = '*** Begin Patch\n+say "hi" \\ there\n*** End Patch';
    up.answer({ calls: [{ name: 'apply_patch', input }] }, {});
    const first = await ask({ tools });
    expect(first.calls).toMatchObject([{ type: 'custom_tool_call', name: 'apply_patch', input }]);
    expect((await follow(first, { tools })).outcome).toBe('completed');
    expect(JSON.stringify(up.requests[1].messages[1].calls)).toContain(JSON.stringify(input));
  });

  test('sends images as images, or a note to a model that reads only text', async () => {
    const { up, blind, ask } = await startProxy({ up: adapter, blind: { adapter, noVisionModels: ['m'] } });
    const input = [
      { type: 'message', role: 'user', content: [image()] },
      call('a'),
      result(call('a'), [{ type: 'input_text', text: 'a pixel' }, image()]),
    ];
    await ask({ input });
    expect(up.requests[0].messages.flatMap(({ images }) => images)).toEqual([PNG, PNG]);
    expect(roles(up.requests[0]).join()).not.toContain(PNG);
    await ask({ input, model: 'blind/m' });
    expect(blind.requests[0].raw).not.toContain(PNG);
    expect(blind.requests[0].last).toMatch(/a pixel\s+\[An image was left out/);
  });

  test('pairs calls with results', async () => {
    const { up, ask } = await startProxy(adapter);
    await ask({ input: [user('Go.'), result(call('gone'), 'stray'), call('lost'), user('Carry on.')] });
    expect(up.refused).toEqual([]);
    expect(roles(up.requests[0]).join('\n')).toMatch(
      /stray\nassistant: \ntool: This call has no result.*\nuser: Carry on\.$/,
    );
  });

  test('reports usage to Codex and to the ledger alike', async () => {
    const { up, ask, rows } = await startProxy(adapter);
    up.answer({ text: 'Done.', usage: { input: 40, cacheRead: 1_000, cacheWrite: 200, output: 30 } });
    const { usage } = await ask();
    const { input, cacheRead, cacheWrite } = up.totals;
    expect(usage).toEqual({
      input_tokens: 1_240,
      input_tokens_details: { cached_tokens: cacheRead, cache_write_tokens: cacheWrite },
      output_tokens: 30,
      output_tokens_details: { reasoning_tokens: adapter === 'google' ? 15 : 0 },
      total_tokens: 1_270,
    });
    const cost = expect.closeTo((input * 3 + cacheRead * 0.3 + cacheWrite * 3.75 + 30 * 15) / 1e6, 9);
    expect(rows()).toMatchObject([
      { ...up.totals, cost, state: 'done', httpStatus: 200, modelSent: 'up/m', room: null },
    ]);
  });

  test('makes no call from an answer that ran into the output limit', async () => {
    const { up, ask, rows } = await startProxy(adapter);
    up.answer({ text: 'Half.', calls: [SAY], stop: 'length' });
    expect(await ask()).toMatchObject({ outcome: 'incomplete', text: 'Half.', calls: [] });
    expect(rows()).toMatchObject([{ ...up.totals, failure: { class: 'length', full: 'output' } }]);
  });

  test.each(['drop', 'garbage'])('fails a stream that ends in a %s, with no call', async (fault) => {
    const { up, ask, rows } = await startProxy(adapter);
    up.answer({ text: 'Half.', calls: [SAY], fault });
    expect(await ask()).toMatchObject({ outcome: 'failed', calls: [] });
    expect(rows()).toMatchObject([{ state: 'failed', failure: { class: 'transient' } }]);
  });

  test('never shows a request that was dropped or left as free, and invents no count for it', async () => {
    const { up, ask, open, bodyOf, rows } = await startProxy(adapter);
    up.answer({ text: 'Whole.' }, { status: 500 }, { text: 'Half.', fault: 'drop' }, { text: 'Half.', fault: 'stall' });
    for (let asked = 0; asked < 3; asked++) await ask();
    (await open('POST', '/v1/responses', { body: bodyOf() })).destroy();
    await expect.poll(() => rows().map(({ state }) => state)).toEqual(['done', 'failed', 'failed', 'cut']);
    const reported = { input: adapter === 'anthropic' ? 100 : 0, output: 0, unpriced: 1 };
    expect(rows().map(usageOf)).toMatchObject([{ unpriced: 0 }, { unpriced: 0 }, reported, reported]);
  });

  test('answers a caller that does not stream', async () => {
    const { up, ask } = await startProxy(adapter);
    up.answer({ text: 'One piece.', calls: [SAY] });
    const { json } = await ask({ stream: false, input: 'Hello.' });
    expect(json).toMatchObject({ status: 'completed', usage: { total_tokens: 120 } });
    expect(json.output.filter(({ type }) => type !== 'reasoning')).toMatchObject([
      { content: [{ text: 'One piece.' }] },
      { name: 'say' },
    ]);
  });
});

describe.each(TRANSLATED)('translation for %s', (adapter) => {
  test('gives long, odd and clashing tool names lasting aliases', async () => {
    const { up, ask, follow } = await startProxy(adapter);
    const long = 'n'.repeat(70);
    const tools = [
      namespace(long, [tool(`a${long}`), tool(`b${long}`)]),
      tool('9.odd name'),
      namespace('x', [tool('y')]),
      tool('x__y'),
    ];
    up.answer((sent) => ({ calls: sent.tools.map((name) => ({ ...SAY, name })) }), {});
    const first = await ask({ tools });
    expect(first.calls.map((item) => [item.namespace, item.name])).toEqual([
      [long, `a${long}`],
      [long, `b${long}`],
      [undefined, '9.odd name'],
      ['x', 'y'],
      [undefined, 'x__y'],
    ]);
    await follow(first, { tools });
    expect(up.requests[1].messages[1].calls.map(({ name }) => name)).toEqual(up.requests[0].tools);
  });

  test('makes any schema acceptable', async () => {
    const { up, ask } = await startProxy(adapter);
    const Tree = object({
      latitude: { type: ['number', 'null'] },
      children: { type: 'array', items: { $ref: '#/$defs/Tree' } },
    });
    const odd = {
      kind: { const: 1 },
      mode: { enum: ['a', 'b'], enumDescriptions: ['A', 'B'], $comment: '' },
      list: { type: 'array' },
      $ref: true,
    };
    const schema = {
      $schema: 'x',
      oneOf: [object({ at: { type: 'object', $ref: '#/$defs/Tree' } }), object(odd)],
      $defs: { Tree },
    };
    await ask({ tools: [tool('open', schema), tool('bare', null)] });
    expect(up.refused).toEqual([]);
    const { properties, required } = up.requests[0].declared[0].schema;
    expect([Object.keys(properties), required]).toEqual([['at', 'kind', 'mode', 'list', '$ref'], []]);
    expect(properties).toMatchObject({ at: { properties: { latitude: {} } }, mode: { enum: ['a', 'b'] } });
    expect(JSON.stringify(properties.at)).not.toContain('$ref');
  });

  test('leaves out hosted tools, and says so', async () => {
    const { up, ask, rows } = await startProxy(adapter);
    await ask({
      tools: [tool('say'), { type: 'web_search' }],
      input: [user('Go.'), { type: 'web_search_call', action: {} }],
    });
    expect(up.requests[0].tools).toEqual(['say']);
    expect(rows()[0].reasons).toEqual([{ rule: 'omitted', text: expect.stringContaining('web_search') }]);
  });

  test('runs a tool search, and offers what it found', async () => {
    const { up, ask } = await startProxy(adapter);
    const tools = [
      {
        type: 'tool_search',
        execution: 'client',
        description: 'Finds.',
        parameters: object({ query: { type: 'string' } }),
      },
    ];
    up.answer({ calls: [{ name: 'tool_search', input: { query: 'mail' } }] }, {});
    const { calls } = await ask({ tools });
    expect(calls).toMatchObject([{ type: 'tool_search_call', execution: 'client', arguments: { query: 'mail' } }]);
    const found = { type: 'tool_search_output', call_id: calls[0].call_id, tools: [namespace('mail', [tool('send')])] };
    await ask({ tools, input: [user('Go.'), ...calls, found] });
    expect(up.requests[1]).toMatchObject({
      tools: ['tool_search', 'mail__send'],
      last: expect.stringContaining('mail__send'),
    });
  });

  test('repairs a history that no provider would take', async () => {
    const { up, ask } = await startProxy(adapter);
    const [odd, torn] = [call(`functions.say:${'0'.repeat(70)}`), { ...call('same'), arguments: '{"text": "to' }];
    const input = [
      assistant('First.'),
      user(' '),
      torn,
      user('Steer.'),
      result(torn, 'one'),
      call('same'),
      odd,
      result(odd, ''),
      result(torn, 'two'),
      assistant('Last.'),
    ];
    await ask({ input });
    expect(up.refused).toEqual([]);
    expect(roles(up.requests[0])).toEqual([
      'user: Continue.',
      'assistant: First.',
      'tool: one',
      'user: Steer.',
      'assistant: ',
      'tool: two',
      'tool: ',
      'assistant: Last.',
      'user: Continue.',
    ]);
  });

  test('never repeats a call id, nor sends half a surrogate pair', async () => {
    const { up, ask } = await startProxy(adapter);
    up.answer({
      text: ['a\ud83d', '\ude42b'],
      calls: [
        { ...SAY, id: 'call_0' },
        { ...SAY, id: 'call_0' },
      ],
    });
    const answer = await ask({ input: [user('Go.'), call('call_0'), result(call('call_0'), 'ok')] });
    expect(new Set(['call_0', ...answer.calls.map(({ call_id }) => call_id)]).size).toBe(3);
    expect(answer.streamed).toBe('a🙂b');
    expect(answer.raw).not.toMatch(/\\ud[89a-f]/);
  });
});
