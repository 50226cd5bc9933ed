import { randomUUID } from 'node:crypto';
import {
  bearerOf,
  checkDeclared,
  checkName,
  event,
  imageOfUrl,
  must,
  openaiError,
  promptTokens,
} from './provider-rules.ts';

const ID_PREFIXES = { message: 'msg', reasoning: 'rs', function_call: 'fc', custom_tool_call: 'ctc' };
const SILENT_ITEMS = ['additional_tools', 'tool_search_call', 'tool_search_output', 'web_search_call'];

const flatName = (namespace, name) => (namespace && namespace !== 'functions' ? `${namespace}__${name}` : name);

const readTools = (tools, namespace?) =>
  tools.flatMap(({ type, name, description, parameters, tools: members }) => {
    if (type === 'namespace') return readTools(members, name);
    if (type !== 'function' && type !== 'custom') return [];
    return { name: flatName(namespace, name), description, schema: parameters, type, identity: { name, namespace } };
  });

function readParts(content) {
  if (typeof content === 'string') return { text: content, images: [] };
  return {
    text: content.flatMap(({ text }) => text ?? []).join('\n'),
    images: content.flatMap(({ image_url }) => (image_url ? imageOfUrl(image_url) : [])),
  };
}

function readInput(input, signed) {
  const system = [];
  const messages = [];
  const open = new Set();
  for (const { type = 'message', ...item } of input) {
    must(item.id?.startsWith(ID_PREFIXES[type] ?? '') ?? true, `Invalid id for a ${type}.`);
    if (type === 'reasoning') {
      must(signed.has(item.encrypted_content), 'The encrypted content could not be verified.');
    } else if (type === 'message' || type === 'agent_message') {
      const instructs = item.role === 'developer' || item.role === 'system';
      if (instructs && messages.length === 0) system.push(readParts(item.content).text);
      else messages.push({ role: item.role === 'assistant' ? 'assistant' : 'user', ...readParts(item.content) });
    } else if (type === 'function_call' || type === 'custom_tool_call') {
      must(item.call_id?.length <= 64, 'A call_id has at most 64 characters.');
      open.add(item.call_id);
      if (messages.at(-1)?.role !== 'assistant') messages.push({ role: 'assistant', text: '', images: [] });
      const name = flatName(item.namespace, checkName(item.name));
      messages.at(-1).calls = [
        ...(messages.at(-1).calls ?? []),
        { id: item.call_id, name, input: item.input ?? JSON.parse(item.arguments) },
      ];
    } else if (type === 'function_call_output' || type === 'custom_tool_call_output') {
      must(open.delete(item.call_id), `No tool call found for the output ${item.call_id}.`);
      messages.push({ role: 'tool', callId: item.call_id, ...readParts(item.output) });
    } else {
      must(SILENT_ITEMS.includes(type), `Unknown item type "${type}".`);
    }
  }
  must(open.size === 0, `No tool output found for the call ${[...open]}.`);
  return { system: system.join('\n\n'), messages };
}

/** Each finished item with its opening state and the deltas between. */
function itemsOf({ thinking, text, calls }, { declared = [] }, sign) {
  const deltas = (type, pieces, place = {}) => pieces.map((delta) => [type, { ...place, delta }]);
  const thought = () => ({
    item: {
      type: 'reasoning',
      summary: [{ type: 'summary_text', text: thinking.join('') }],
      encrypted_content: sign(),
    },
    opening: { summary: [], encrypted_content: undefined },
    changes: [
      ['reasoning_summary_part.added', { summary_index: 0, part: { type: 'summary_text', text: '' } }],
      ...deltas('reasoning_summary_text.delta', thinking, { summary_index: 0 }),
    ],
  });
  const message = () => ({
    item: { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: text.join('') }] },
    opening: { content: [] },
    changes: deltas('output_text.delta', text, { content_index: 0 }),
  });
  const call = ({ id, name, input, pieces }) => {
    const tool = declared.find((candidate) => candidate.name === name);
    const head = { call_id: id, ...(tool?.identity ?? { name }) };
    return tool?.type === 'custom'
      ? {
          item: { type: 'custom_tool_call', ...head, input },
          opening: { input: '' },
          changes: deltas('custom_tool_call_input.delta', [input]),
        }
      : {
          item: { type: 'function_call', ...head, arguments: pieces.join('') },
          opening: { arguments: '' },
          changes: deltas('function_call_arguments.delta', pieces),
        };
  };
  return [...(thinking.length > 0 ? [thought()] : []), ...(text.length > 0 ? [message()] : []), ...calls.map(call)];
}

export const responses = {
  base: '/v1',
  path: /^\/v1\/responses$/,
  keyOf: bearerOf,
  error: openaiError,
  reports: (usage) => usage,

  read({ body }, signed) {
    must(body.input?.length > 0, 'input must not be empty.');
    const { system, messages } = readInput(body.input, signed);
    return {
      model: body.model,
      effort: body.reasoning?.effort,
      system: [body.instructions, system].filter(Boolean).join('\n\n'),
      messages,
      declared: checkDeclared([body, ...body.input].flatMap(({ tools = [] }) => readTools(tools))),
    };
  },

  frames(reply, request, sign) {
    let sequence = 0;
    const emit = (type, fields) => event(`response.${type}`, { sequence_number: sequence++, ...fields });
    const response = { id: `resp_${randomUUID()}`, object: 'response', model: request.model, status: 'in_progress' };
    const output = [];
    const body = [emit('created', { response })];
    for (const { item, opening, changes } of itemsOf(reply, request, sign)) {
      item.id = `${ID_PREFIXES[item.type]}_${randomUUID()}`;
      const output_index = output.push(item) - 1;
      body.push(emit('output_item.added', { output_index, item: { ...item, ...opening } }));
      for (const [type, fields] of changes) body.push(emit(type, { item_id: item.id, output_index, ...fields }));
      body.push(emit('output_item.done', { output_index, item }));
    }
    const usage = {
      input_tokens: promptTokens(reply.usage),
      input_tokens_details: { cached_tokens: reply.usage.cacheRead, cache_write_tokens: reply.usage.cacheWrite },
      output_tokens: reply.usage.output,
      total_tokens: promptTokens(reply.usage) + reply.usage.output,
    };
    const end = reply.cutOff
      ? { status: 'incomplete', incomplete_details: { reason: 'max_output_tokens' } }
      : { status: 'completed' };
    return { body, ending: [emit(end.status, { response: { ...response, ...end, output, usage } })] };
  },
};

export const azure = {
  ...responses,
  base: '',
  path: /^\/openai\/v1\/responses$/,
  keyOf: (headers) => headers['api-key'],
};
