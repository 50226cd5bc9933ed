// The Responses API as servers other than OpenAI's have it: functions and messages, but none of the namespaces,
// freeform tools and newer items that Codex uses.
import type * as OpenAI from 'openai/resources/responses/responses';
import { Fault } from '../faults.ts';
import { faultInStream } from '../provider-errors.ts';
import { type Block, imagesOf, type Part, type Turn, textOf } from '../translate/conversation.ts';
import type { OpenCall, Reply } from '../translate/reply.ts';
import {
  bearer,
  endedEarly,
  endpoint,
  type Order,
  type Prompt,
  type Reader,
  setUsage,
  type Tap,
  translated,
  type Usage,
} from './dialect.ts';

interface State {
  encrypted?: string;
  /** The reasoning came whole, as `content`, and the server wants it back that way. */
  raw?: boolean;
}

const RAW: State = { raw: true };

export type StreamEvent = OpenAI.ResponseStreamEvent;

export const responsesUrl = ({ provider }: Order): URL =>
  endpoint(provider, '/responses', (base) => base.replace(/\/responses$/, ''));

/** Reads an event that may end a stream. Returns how the answer ended, if it did. */
export function endingOf(event: StreamEvent, usage: Usage): 'stop' | 'length' | undefined {
  if (event.type === 'error') throw faultInStream('error' in event ? event.error : event);
  if (event.type !== 'response.completed' && event.type !== 'response.incomplete' && event.type !== 'response.failed')
    return undefined;
  const { usage: counts, error, incomplete_details, status } = event.response;
  setUsage(usage, {
    input: counts?.input_tokens,
    cacheRead: counts?.input_tokens_details?.cached_tokens,
    cacheWrite: counts?.input_tokens_details?.cache_write_tokens,
    output: counts?.output_tokens,
    reasoning: counts?.output_tokens_details?.reasoning_tokens,
  });
  if (event.type === 'response.failed') throw faultInStream(error ?? 'the response failed');
  if (incomplete_details?.reason === 'content_filter')
    throw new Fault('filter', 'its content filter stopped the answer');
  return event.type === 'response.incomplete' || status === 'incomplete' ? 'length' : 'stop';
}

const inputPart = (part: Part) =>
  part.type === 'text'
    ? { type: 'input_text', text: part.text }
    : { type: 'input_image', image_url: part.url, detail: 'auto' };

function blockItem(block: Block<State>): object | undefined {
  if (block.type === 'text')
    return { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: block.text }] };
  if (block.type === 'call')
    return { type: 'function_call', call_id: block.id, name: block.name, arguments: block.json };
  const { text, state } = block;
  if (state?.encrypted)
    return {
      type: 'reasoning',
      summary: text ? [{ type: 'summary_text', text }] : [],
      encrypted_content: state.encrypted,
    };
  return state?.raw ? { type: 'reasoning', summary: [], content: [{ type: 'reasoning_text', text }] } : undefined;
}

function itemsOf(turns: Turn<State>[]): object[] {
  const items: object[] = [];
  for (const turn of turns) {
    if (turn.role === 'user') {
      items.push({ type: 'message', role: 'user', content: turn.parts.map(inputPart) });
      continue;
    }
    for (const item of turn.blocks.map(blockItem)) if (item) items.push(item);
    for (const { id, result } of turn.calls) {
      items.push({
        type: 'function_call_output',
        call_id: id,
        output: imagesOf(result).length > 0 ? result.map(inputPart) : textOf(result),
      });
    }
  }
  return items;
}

function request(prompt: Prompt<State>) {
  const { body, effort, tools, toolChoice } = prompt;
  const declared = tools.map(({ name, description, schema }) => ({
    type: 'function',
    name,
    description,
    parameters: schema,
    strict: false,
  }));
  return {
    url: responsesUrl(prompt),
    headers: bearer(prompt.key),
    body: {
      model: prompt.model.name,
      instructions: prompt.system || undefined,
      input: itemsOf(prompt.turns),
      stream: true,
      store: false,
      include: ['reasoning.encrypted_content'],
      tools: declared.length > 0 ? declared : undefined,
      tool_choice: typeof toolChoice === 'object' ? { type: 'function', ...toolChoice } : toolChoice,
      parallel_tool_calls: declared.length > 0 ? body.parallel_tool_calls : undefined,
      reasoning: effort === null ? undefined : { effort, summary: body.reasoning?.summary },
      text: body.text?.format && { format: body.text.format },
      max_output_tokens: body.max_output_tokens,
      temperature: body.temperature,
      top_p: body.top_p,
      prompt_cache_key: body.prompt_cache_key,
    },
  };
}

/** Which item an event is about. llama.cpp gives no index, and its deltas name a call by its `call_id`. */
const placeOf = (event: { output_index?: number; item_id?: string; item?: { id?: string; call_id?: string | null } }) =>
  event.output_index ?? event.item_id ?? event.item?.id ?? event.item?.call_id;
type Place = ReturnType<typeof placeOf>;

function reader(reply: Reply<State>, { usage }: Tap): Reader {
  // Items may overlap, so each is known by its place until it is done.
  const calls = new Map<Place, OpenCall>();
  /** Those that came in deltas. Some servers send an item only whole. */
  const streaming = new Set<Place>();
  let ending: ReturnType<typeof endingOf>;

  const open = ({ call_id, namespace, name }: OpenAI.ResponseFunctionToolCall | OpenAI.ResponseCustomToolCall) =>
    reply.call(call_id, namespace ? `${namespace}.${name}` : name);

  function close(place: Place, item: OpenAI.ResponseOutputItem): void {
    const streamed = streaming.delete(place);
    if (item.type === 'function_call' || item.type === 'custom_tool_call') {
      const call = calls.get(place) ?? open(item);
      const given = item.type === 'function_call' ? item.arguments || call.json : { input: item.input };
      call.json = typeof given === 'string' ? given : JSON.stringify(given);
      calls.delete(place);
    } else if (item.type === 'message' && !streamed) {
      for (const part of item.content) reply.text(part.type === 'refusal' ? part.refusal : part.text);
    } else if (item.type === 'reasoning') {
      if (!streamed) for (const { text } of [...(item.summary ?? []), ...(item.content ?? [])]) reply.thinking(text);
      if (item.encrypted_content) reply.sign({ encrypted: item.encrypted_content });
      else if (!streamed && item.content?.length) reply.sign(RAW);
    }
  }

  return {
    read(data) {
      if (data.startsWith('[DONE]')) return true;
      const event: StreamEvent = JSON.parse(data);
      switch (event.type) {
        case 'response.output_text.delta':
        case 'response.refusal.delta':
          streaming.add(placeOf(event));
          reply.text(event.delta);
          break;
        case 'response.reasoning_summary_text.delta':
        case 'response.reasoning_text.delta':
          streaming.add(placeOf(event));
          reply.thinking(event.delta, event.type === 'response.reasoning_text.delta' ? RAW : undefined);
          break;
        case 'response.reasoning_summary_part.added':
          if (event.summary_index > 0) reply.thinking('\n\n');
          break;
        case 'response.output_item.added':
          if (event.item.type === 'function_call') calls.set(placeOf(event), open(event.item));
          break;
        case 'response.function_call_arguments.delta': {
          const call = calls.get(placeOf(event));
          if (call) reply.arguments(call, event.delta);
          break;
        }
        case 'response.output_item.done':
          close(placeOf(event), event.item);
          break;
        default:
          ending = endingOf(event, usage);
      }
      return ending !== undefined;
    },
    end() {
      if (!ending) throw endedEarly();
      if (ending === 'stop') reply.requireWholeCalls(calls.size === 0);
      return ending;
    },
  };
}

export const responses = translated<State>({ request, reader });
