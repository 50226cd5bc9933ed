import { PassThrough, Readable } from 'node:stream';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Refusal } from '../../../main/contract/refusal.ts';
import { Channel } from '../../../main/proxy/channel.ts';
import { dialectFor } from '../../../main/proxy/dialects/choose.ts';
import { Fault } from '../../../main/proxy/faults.ts';
import { faultOfAnswer } from '../../../main/proxy/provider-errors.ts';
import { parseRequest } from '../../../main/proxy/request.ts';
import { ThinkTags } from '../../../main/proxy/translate/think-tags.ts';
import { pump } from '../../../main/proxy/upstream.ts';
import { parseVerbatim } from '../../../main/proxy/verbatim.ts';
import { WIRES } from '../../support/provider.ts';
import { ALL, assistant, call, developer, image, readAnswer, result, TRANSLATED, tool, user } from './harness.ts';

const seeded = { seed: 2027, numRuns: 100 };
const MODEL = { id: 'up/m', provider: 'up', name: 'm', vision: true, efforts: ['high'], contextWindow: 200_000 };

/** A dialect with a caller in memory, since a socket would join the pieces that a test has cut. */
function transferFor(adapter, body = { model: 'up/m', input: [user('Go.')], tools: [tool('say')] }) {
  const written = [];
  const response = Object.assign(new PassThrough(), {
    headersSent: true,
    write: (text) => written.push(text),
    end: (text) => written.push(text),
  });
  const channel = new Channel(response, 'up/m', true);
  channel.close();
  const provider = { adapter, baseUrl: `http://127.0.0.1${WIRES[adapter].base}` };
  const tap = {
    usage: { input: 0, cacheRead: 0, cacheWrite: 0, output: 0, reasoning: 0 },
    onOutput() {},
    onOmitted() {},
  };
  const order = { body, headers: {}, bytes: 0, model: MODEL, provider, effort: 'high', key: 'key' };
  return { transfer: dialectFor(MODEL, provider)(order, channel, tap), channel, written, usage: tap.usage };
}

async function relay(adapter, chunks, complete = true) {
  const { transfer, channel, written, usage } = transferFor(adapter);
  let fault = null;
  try {
    await pump(Object.assign(Readable.from(chunks), { complete }), transfer, channel, () => {});
    transfer.finish(transfer.end(complete) === 'stop');
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    fault = error.kind;
  }
  channel.end({ status: fault ? 'failed' : 'completed', created_at: 0 });
  channel.close();
  return { raw: written.join('').replace(/_[\da-f]{32}/g, '_id'), usage, fault };
}

const words = fc.oneof(
  fc.string({ unit: 'grapheme', minLength: 1 }),
  fc.constantFrom('\n\n', 'data: [DONE]', '"}', '\\', '\u2028', '\r'),
);
const pieces = fc
  .array(words, { maxLength: 4 })
  .map((list) => list.map((piece, at) => (at === 0 ? `a${piece}` : piece)));
const replies = fc.record({
  thinking: pieces,
  text: pieces,
  inputs: fc.array(fc.record({ text: words }), { maxLength: 3 }),
});
const cuts = fc.array(fc.nat(), { maxLength: 40 });

function streamOf(adapter, { thinking, text, inputs }) {
  const calls = inputs.map((input, at) => ({
    id: `call_${at}`,
    name: 'say',
    input,
    object: input,
    pieces: JSON.stringify(input).match(/.{1,5}/gsu),
  }));
  const reply = { thinking, text, calls, usage: { input: 5, cacheRead: 0, cacheWrite: 0, output: 7 } };
  const { body, ending } = WIRES[adapter].frames(
    reply,
    { model: 'm', body: { stream_options: { include_usage: true } } },
    () => 'signed',
  );
  return Buffer.from([...body, ...ending].join(''));
}

function cut(whole, places) {
  const edges = [0, ...places.map((place) => place % (whole.length + 1)), whole.length].sort((a, b) => a - b);
  return edges.slice(1).map((end, at) => whole.slice(edges[at], end));
}

const inputsOf = ({ raw }) => readAnswer(raw).calls.map((item) => JSON.parse(item.arguments));

describe.each(ALL)('a stream of %s', (adapter) => {
  test('gives the same output however it is cut, with either line ending', () =>
    fc.assert(
      fc.asyncProperty(replies, cuts, fc.boolean(), async (reply, places, crlf) => {
        const stream = streamOf(adapter, reply);
        const whole = await relay(adapter, [stream]);
        expect(readAnswer(whole.raw)).toMatchObject({ text: reply.text.join(''), thinking: reply.thinking.join('') });
        expect([whole.fault, whole.usage.output, inputsOf(whole)]).toEqual([null, 7, reply.inputs]);
        const respelled = crlf ? Buffer.from(String(stream).replaceAll('\n', '\r\n')) : stream;
        expect(await relay(adapter, cut(respelled, places))).toEqual(whole);
      }),
      seeded,
    ));

  test('lets no part of a call out, wherever it ends', async () => {
    const reply = { thinking: ['Plan.'], text: ['Two.'], inputs: [{ text: 'é' }, { text: 'second' }] };
    const stream = streamOf(adapter, reply);
    for (let length = 0; length < stream.length; length += length < stream.length - 700 ? 7 : 1) {
      const output = await relay(adapter, [stream.subarray(0, length)], length % 2 === 0);
      if (output.fault) expect(output.raw).not.toContain('function_call');
      else expect(inputsOf(output)).toEqual(reply.inputs);
    }
  });

  test('that is damaged ends in an answer or a fault', () =>
    fc.assert(
      fc.asyncProperty(replies, fc.nat(), fc.json({ maxDepth: 2 }), async (reply, place, value) => {
        const stream = String(streamOf(adapter, reply));
        const values = [...stream.matchAll(/(?<=":)("(?:[^"\\]|\\.)*"|\d+|null|false|\[\]|\{\})/g)];
        const { index, 0: old } = values[place % values.length];
        const { raw } = await relay(adapter, [
          Buffer.from(stream.slice(0, index) + value + stream.slice(index + old.length)),
        ]);
        for (const line of raw.split('\n'))
          if (line.startsWith('data: ')) expect(JSON.parse(line.slice(6)).type).toMatch(/^response\./);
      }),
      seeded,
    ));
});

const ids = fc.constantFrom('a', 'b', 'odd.id:0', 'x'.repeat(80));
const items = fc.oneof(
  fc
    .tuple(fc.constantFrom(user, assistant, developer), fc.constantFrom('', ' ', 'Text.'))
    .map(([make, text]) => make(text)),
  fc
    .tuple(ids, fc.constantFrom('say', 'gone.tool'), fc.constantFrom('{}', '', '{"a', '[1]'))
    .map(([id, name, json]) => ({ ...call(id, name), arguments: json })),
  fc.tuple(ids, fc.constantFrom('', 'ok', [image()])).map(([id, output]) => result(call(id), output)),
  fc.constantFrom(null, 'foreign').map((encrypted_content) => ({ type: 'reasoning', summary: [], encrypted_content })),
);

const schemas = fc.letrec((tie) => ({
  schema: fc.record(
    {
      type: fc.constantFrom('object', 'array', 'string', 'integer', 'null', ['string', 'null'], ['array', 'object']),
      $ref: fc.constantFrom('#', '#/$defs/a', '#/properties/a', '#/missing'),
      enum: fc.constantFrom(['a'], [1, null], []),
      const: fc.constantFrom('a', 1, null),
      format: fc.constant('uri'),
      required: fc.constant(['a', 'ghost']),
      ...Object.fromEntries(['properties', '$defs'].map((keyword) => [keyword, fc.record({ a: tie('child') })])),
      ...Object.fromEntries(
        ['anyOf', 'oneOf', 'allOf'].map((keyword) => [keyword, fc.array(tie('child'), { maxLength: 2 })]),
      ),
      items: tie('child'),
    },
    { requiredKeys: [] },
  ),
  child: fc.oneof({ maxDepth: 2, depthSize: 'small' }, fc.constantFrom({}, true, { type: 'string' }), tie('schema')),
})).schema;

test.each(TRANSLATED)('%s accepts whatever history and schema it is translated', (adapter) =>
  fc.assert(
    fc.property(fc.array(items, { maxLength: 12 }), schemas, (input, schema) => {
      const { url, headers, body } = transferFor(adapter, {
        model: 'up/m',
        input,
        tools: [tool('say', schema)],
      }).transfer;
      const raw = JSON.stringify(body);
      const read = WIRES[adapter].read(
        { url: url.pathname + url.search, headers, raw, body: JSON.parse(raw) },
        new Map(),
      );
      expect(read.messages.at(-1).role).not.toBe('assistant');
    }),
    seeded,
  ),
);

test('a request of any shape is translated or refused by name', () => {
  const fields = [
    'type',
    'role',
    'content',
    'output',
    'summary',
    'arguments',
    'call_id',
    'name',
    'tools',
    'text',
    'image_url',
    'encrypted_content',
  ];
  const types = fc.constantFrom(
    'message',
    'reasoning',
    'function_call',
    'function_call_output',
    'namespace',
    'function',
    'custom',
    'input_image',
    'assistant',
  );
  const { entry } = fc.letrec((tie) => ({
    entry: fc.dictionary(
      fc.constantFrom(...fields),
      fc.oneof({ maxDepth: 2 }, types, types, fc.constantFrom(null, 7, {}), fc.array(tie('entry'), { maxLength: 2 })),
      { maxKeys: 3 },
    ),
  }));
  fc.assert(
    fc.property(
      fc.array(entry, { maxLength: 3 }),
      fc.array(entry, { maxLength: 1 }),
      fc.constantFrom(...ALL),
      (input, tools, adapter) => {
        try {
          transferFor(adapter, parseRequest(Buffer.from(JSON.stringify({ model: 'up/m', input, tools }))).body);
        } catch (error) {
          expect(error).toBeInstanceOf(Refusal);
        }
      },
    ),
    { ...seeded, numRuns: 3_000 },
  );
});

test('think tags split alike however the text is cut', () => {
  const split = (deltas) => {
    const seen = { text: '', thinking: '' };
    const sinkOf = (kind) => (delta) => {
      seen[kind] += delta;
    };
    const tags = new ThinkTags({ text: sinkOf('text'), thinking: sinkOf('thinking') });
    for (const delta of deltas) tags.push(delta);
    tags.end(true);
    return seen;
  };
  const texts = fc.string({
    unit: fc.constantFrom('<think>', '</think>', '<thinking>', '</thinking>', '<', '<thi', '`', ' ', 'a'),
  });
  fc.assert(
    fc.property(texts, cuts, (text, places) => void expect(split(cut(text, places))).toEqual(split([text]))),
    { ...seeded, numRuns: 2_000 },
  );
});

test('any error body becomes a failure', () =>
  fc.assert(
    fc.property(
      fc.integer({ min: 300, max: 599 }),
      fc.oneof(
        fc.string(),
        fc.json(),
        fc.jsonValue().map((error) => JSON.stringify({ error })),
      ),
      fc.string(),
      (status, text, after) => {
        const { message, retryAt = 0 } = faultOfAnswer(status, text, { 'retry-after': after }).describe(MODEL, String);
        expect(message).toContain(`HTTP ${status}`);
        expect(Number.isSafeInteger(retryAt)).toBe(true);
      },
    ),
    seeded,
  ));

describe('text that is carried as bytes', () => {
  const spellings = ['word ', 'é漢🙂', '\\n', '\\"', '\\\\', '\\/', '\\u00e9', '\\u0020', ' '];
  const rare = ['\\ud83d\\ude42', '\\ud83d', '\\x', '\\u12', '\t', '"', '\\'];
  const literals = fc
    .tuple(
      fc.constantFrom(...spellings),
      fc.array(fc.oneof({ arbitrary: fc.constantFrom(...spellings), weight: 30 }, fc.constantFrom(...rare)), {
        maxLength: 4,
      }),
    )
    .map(([filler, rest]) => `"${filler.repeat(210)}${rest.join('')}"`);
  const places = fc.constantFrom(
    '{"type":"function_call_output","call_id":"a","output":@}',
    '{"type":"function_call_output","call_id":"a","output":[{"type":"input_text","text" : @}]}',
    '{"role":"user","content":[{"type":"input_text","text":@}]}',
    '{"role":"assistant","content":[{"type":"output_text","text":@}]}',
    '{"role":"developer","content":[{"type":"input_text","text":@}]}',
    '{"type":"tool_search_call","call_id":"a","arguments":{"text":@}}',
  );
  const requests = fc
    .array(fc.tuple(places, literals), { maxLength: 3 })
    .map((list) => `{"model":"up/m","input":[${list.map(([place, literal]) => place.replace('@', () => literal))}]}`);

  test('reaches a provider just as it would have after parsing, and is refused just the same', () =>
    fc.assert(
      fc.property(requests, fc.constantFrom(...ALL), (json, adapter) => {
        const outcome = (read) => {
          try {
            const { value, encode } = read();
            return JSON.parse(encode(transferFor(adapter, value).transfer.body));
          } catch (error) {
            expect(error).toBeInstanceOf(SyntaxError);
            return error.message;
          }
        };
        expect(outcome(() => parseVerbatim(Buffer.from(json)))).toEqual(
          outcome(() => ({ value: JSON.parse(json), encode: JSON.stringify })),
        );
      }),
      { ...seeded, numRuns: 600 },
    ));
});
