import {
  bearerOf,
  checkDeclared,
  checkName,
  checkPairs,
  data,
  imageOfUrl,
  must,
  onlyFields,
  openaiError,
  promptTokens,
} from './provider-rules.ts';

const FIELDS =
  'model messages stream stream_options tools tool_choice parallel_tool_calls reasoning_effort response_format ' +
  'temperature top_p max_tokens';

const chunk = (fields) =>
  data({ id: 'chatcmpl-1', object: 'chat.completion.chunk', created: 1, model: 'm', ...fields });
export const chatDelta = (delta, finish_reason = null) => chunk({ choices: [{ index: 0, delta, finish_reason }] });

function readMessage({ role, content, tool_calls, tool_call_id }) {
  must(['user', 'assistant', 'tool'].includes(role), `The role "${role}" is not allowed here.`);
  must(content != null || tool_calls, 'A message needs content or tool calls.');
  must(tool_calls?.length !== 0, 'tool_calls must not be empty.');
  const parts = Array.isArray(content) ? content : [{ type: 'text', text: content ?? '' }];
  const spoken = role === 'assistant' ? ['text', 'thinking'] : ['text'];
  const images = parts.filter(({ type }) => !spoken.includes(type)).map((part) => imageOfUrl(part.image_url?.url));
  must(role === 'user' || images.length === 0, 'Only a user message may hold images.');
  return {
    role,
    text: parts.flatMap(({ text }) => text ?? []).join('\n'),
    images,
    callId: tool_call_id,
    calls: tool_calls?.map(({ id, function: { name, arguments: json } }) => {
      must(id && id.length <= 40, 'A call id has 1 to 40 characters.');
      return { id, name: checkName(name), input: JSON.parse(json) };
    }),
  };
}

export const chat = {
  base: '/v1',
  path: /^\/v1\/chat\/completions$/,
  keyOf: bearerOf,
  error: openaiError,
  reports: (usage) => usage,

  read({ body }) {
    onlyFields(body, FIELDS);
    must(body.stream, 'This provider only streams.');
    must(body.tools?.length !== 0, 'tools must not be empty.');
    must(body.tools || !(body.tool_choice ?? body.parallel_tool_calls), 'tool_choice needs tools.');
    const system = body.messages[0].role === 'system' ? body.messages[0] : undefined;
    const tools = (body.tools ?? []).map(({ function: { parameters, ...tool } }) => ({ ...tool, schema: parameters }));
    return {
      model: body.model,
      effort: body.reasoning_effort,
      system: system?.content ?? '',
      messages: checkPairs(body.messages.slice(system ? 1 : 0).map(readMessage)),
      declared: checkDeclared(tools),
    };
  },

  frames({ thinking, text, calls, cutOff, usage }, request) {
    const totals = {
      prompt_tokens: promptTokens(usage),
      completion_tokens: usage.output,
      total_tokens: promptTokens(usage) + usage.output,
      prompt_tokens_details: { cached_tokens: usage.cacheRead, cache_write_tokens: usage.cacheWrite },
    };
    return {
      body: [
        chatDelta({ role: 'assistant', content: '' }),
        ...thinking.map((reasoning_content) => chatDelta({ reasoning_content })),
        ...text.map((content) => chatDelta({ content })),
        ...calls.flatMap(({ id, name, pieces }, index) => [
          chatDelta({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] }),
          ...pieces.map((piece) => chatDelta({ tool_calls: [{ index, function: { arguments: piece } }] })),
        ]),
      ],
      ending: [
        chatDelta({}, cutOff ? 'length' : calls.length > 0 ? 'tool_calls' : 'stop'),
        ...(request.body.stream_options?.include_usage ? [chunk({ choices: [], usage: totals })] : []),
        'data: [DONE]\n\n',
      ],
    };
  },
};
