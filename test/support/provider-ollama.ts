import { checkBase64, checkDeclared, isObject, must, onlyFields, promptTokens } from './provider-rules.ts';

function readMessage({ role, content, images = [], tool_calls }) {
  must(['user', 'assistant', 'tool'].includes(role), `The role "${role}" is not allowed here.`);
  must(typeof content === 'string', 'Content must be a string.');
  const calls = tool_calls?.map(({ function: { name, arguments: input } }) => {
    must(isObject(input), 'Arguments must be an object.');
    return { name, input };
  });
  return { role, text: content, images: images.map(checkBase64), calls };
}

export const ollama = {
  base: '',
  path: /^\/api\/chat$/,
  contentType: 'application/x-ndjson',
  error: (_status, message) => ({ error: message }),
  reports: (usage) => ({ ...usage, input: usage.input + usage.cacheWrite, cacheWrite: 0 }),

  read({ body }) {
    onlyFields(body, 'model messages stream tools think format options truncate shift');
    must(
      [undefined, true, false, 'low', 'medium', 'high', 'max'].includes(body.think),
      `Invalid think value ${body.think}.`,
    );
    const system = body.messages[0].role === 'system' ? body.messages[0] : undefined;
    const tools = (body.tools ?? []).map(({ function: { parameters, ...tool } }) => ({ ...tool, schema: parameters }));
    const properties = tools.flatMap(({ schema }) => Object.values(schema.properties));
    must(properties.every(isObject), 'json: cannot unmarshal bool into a ToolProperty');
    return {
      model: body.model,
      effort: body.think,
      system: system?.content ?? '',
      messages: body.messages.slice(system ? 1 : 0).map(readMessage),
      declared: checkDeclared(tools),
    };
  },

  frames({ thinking, text, calls, cutOff, usage }, { model }) {
    const line = (message, rest = {}) =>
      `${JSON.stringify({ model, created_at: new Date().toISOString(), message: { role: 'assistant', content: '', ...message }, done: false, ...rest })}\n`;
    const totals = {
      prompt_eval_count: promptTokens(usage),
      prompt_eval_cached_count: usage.cacheRead,
      eval_count: usage.output,
    };
    return {
      body: [
        ...thinking.map((piece) => line({ thinking: piece })),
        ...text.map((content) => line({ content })),
        ...calls.map(({ name, object }) => line({ tool_calls: [{ function: { name, arguments: object } }] })),
      ],
      ending: [line({}, { done: true, done_reason: cutOff ? 'length' : 'stop', ...totals })],
    };
  },
};
