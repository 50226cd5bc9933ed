import {
  checkBase64,
  checkDeclared,
  checkName,
  checkPairs,
  event,
  isObject,
  must,
  onlyFields,
} from './provider-rules.ts';

const FIELDS = 'model max_tokens stream system messages tools tool_choice thinking output_config temperature top_p';
const ERROR_TYPES = { 401: 'authentication_error', 429: 'rate_limit_error', 500: 'api_error', 529: 'overloaded_error' };

const blocksOf = (content = []) => (typeof content === 'string' ? [{ type: 'text', text: content }] : content);
const ofType = (blocks, wanted) => blocks.filter(({ type }) => type === wanted);

function readBlocks(blocks) {
  const texts = ofType(blocks, 'text').map(({ text }) => text);
  must(
    texts.every((text) => text.trim()),
    'Text blocks must not be blank.',
  );
  must(
    texts.every((text) => text.isWellFormed()),
    'The body is not valid JSON: an unpaired surrogate.',
  );
  return { text: texts.join('\n'), images: ofType(blocks, 'image').map(({ source }) => checkBase64(source.data)) };
}

function readMessage({ role, content }, signed) {
  const blocks = blocksOf(content);
  must(blocks.length > 0, 'A message must not be empty.');
  if (role === 'assistant') {
    for (const { type, thinking = '', signature, data } of blocks) {
      if (type.endsWith('thinking'))
        must(signed.get(signature ?? data) === thinking, 'Invalid `signature` in `thinking` block');
    }
    const calls = ofType(blocks, 'tool_use').map(({ id, name, input }) => {
      must(/^[\w-]+$/.test(id) && isObject(input), 'A tool_use needs a plain id and an object.');
      return { id, name: checkName(name), input };
    });
    return [{ role, ...readBlocks(blocks), calls: calls.length > 0 ? calls : undefined }];
  }
  must(role === 'user', `Unknown role "${role}".`);
  const results = ofType(blocks, 'tool_result');
  must(
    results.every((block, index) => blocks[index] === block),
    'Tool results must come first in their message.',
  );
  return [
    ...results.map(({ tool_use_id, content }) => ({
      role: 'tool',
      callId: tool_use_id,
      ...readBlocks(blocksOf(content)),
    })),
    ...(blocks.length > results.length ? [{ role, ...readBlocks(blocks) }] : []),
  ];
}

export const anthropic = {
  base: '/v1',
  path: /^\/v1\/messages$/,
  keyOf: (headers) => headers['x-api-key'],
  error: (status, message) => ({
    type: 'error',
    error: { type: ERROR_TYPES[status] ?? 'invalid_request_error', message },
  }),
  reports: (usage) => usage,

  read({ body, raw, headers }, signed) {
    onlyFields(body, FIELDS);
    must(headers['anthropic-version'], 'The anthropic-version header is required.');
    must(body.max_tokens > (body.thinking?.budget_tokens ?? 0), 'max_tokens must be greater than the thinking budget.');
    must(raw.split('"cache_control":').length <= 5, 'At most 4 blocks may have cache_control.');
    must(body.messages[0]?.role === 'user', 'The conversation must start with a user message.');
    must(body.messages.at(-1).role === 'user', 'This model does not support a prefilled answer.');
    const messages = checkPairs(body.messages.flatMap((message) => readMessage(message, signed)));
    const ids = messages.flatMap(({ calls = [] }) => calls.map(({ id }) => id));
    must(new Set(ids).size === ids.length, 'tool_use ids must be unique.');
    return {
      model: body.model,
      effort: body.output_config?.effort ?? body.thinking?.budget_tokens,
      system: readBlocks(blocksOf(body.system)).text,
      messages,
      declared: checkDeclared(
        (body.tools ?? []).map(({ input_schema, ...tool }) => ({ ...tool, schema: input_schema })),
      ),
    };
  },

  frames({ thinking, text, calls, cutOff, usage }, { model }, sign) {
    const blocks = [
      thinking.length > 0 && [
        { type: 'thinking', thinking: '', signature: '' },
        ...thinking.map((piece) => ({ type: 'thinking_delta', thinking: piece })),
        { type: 'signature_delta', signature: sign(thinking.join('')) },
      ],
      text.length > 0 && [{ type: 'text', text: '' }, ...text.map((piece) => ({ type: 'text_delta', text: piece }))],
      ...calls.map(({ id, name, pieces }) => [
        { type: 'tool_use', id, name, input: {} },
        ...pieces.map((partial_json) => ({ type: 'input_json_delta', partial_json })),
      ]),
    ].filter(Boolean);
    const opening = {
      input_tokens: usage.input,
      cache_read_input_tokens: usage.cacheRead,
      cache_creation_input_tokens: usage.cacheWrite,
      output_tokens: 0,
    };
    const stop_reason = cutOff ? 'max_tokens' : calls.length > 0 ? 'tool_use' : 'end_turn';
    return {
      body: [
        event('message_start', { message: { id: 'msg_1', role: 'assistant', model, content: [], usage: opening } }),
        event('ping'),
        ...blocks.flatMap(([content_block, ...deltas], index) => [
          event('content_block_start', { index, content_block }),
          ...deltas.map((delta) => event('content_block_delta', { index, delta })),
          event('content_block_stop', { index }),
        ]),
      ],
      ending: [
        event('message_delta', { delta: { stop_reason }, usage: { output_tokens: usage.output } }),
        event('message_stop'),
      ],
    };
  },
};
