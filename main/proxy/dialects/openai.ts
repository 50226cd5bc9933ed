// OpenAI's own Responses API, on its platform, on Azure or behind a ChatGPT sign-in. It is the wire that Codex
// speaks, so requests and events pass through, less whatever another provider left in the history.

import type { IncomingHttpHeaders } from 'node:http';
import { hashOf } from '../../store/hash.ts';
import { frameOf } from '../channel.ts';
import { Fault } from '../faults.ts';
import type { Content, Item, ResponsesRequest } from '../request.ts';
import { NO_RESULT, NO_VISION } from '../translate/conversation.ts';
import { isLabelled, label, unlabel } from '../translate/origin.ts';
import { type Answer, bearer, type Dialect, endedEarly, endpoint, type Order, type WireRequest } from './dialect.ts';
import { endingOf, responsesUrl, type StreamEvent } from './responses.ts';

const CHATGPT_ORIGIN = 'https://chatgpt.com';
/** The headers by which Codex describes a request to OpenAI. */
const CODEX_HEADER =
  /^(x-codex-|x-openai-|x-oai-|openai-beta$|originator$|version$|user-agent$|session[-_]id$|thread-id$|x-client-request-id$)/;
/** The one of them that changes how the body is read. */
const LITE_HEADER = /^x-openai-internal-codex-responses-lite$/;
const ID_PREFIXES: Record<string, string> = { message: 'msg', function_call: 'fc', custom_tool_call: 'ctc' };
const CALLS = ['function_call', 'custom_tool_call'];
const OUTPUTS = CALLS.map((type) => `${type}_output`);
const PROSE_DELTA = /^\{"type":"(response\.(?:output_text|reasoning_summary_text|reasoning_text)\.delta)"/;

const pick = (headers: IncomingHttpHeaders, names: RegExp) =>
  Object.fromEntries(
    Object.entries(headers).flatMap(([name, value]) => (names.test(name) ? [[name, String(value)]] : [])),
  );

const withoutImages = (content: Content | null | undefined) =>
  Array.isArray(content)
    ? content.map((part) => (part.type === 'input_image' ? { type: 'input_text', text: NO_VISION } : part))
    : (content ?? undefined);

/** An item as this model can take it, or nothing. */
function ownItem(item: Item, { model }: Order): Item | undefined {
  const { type = 'message', call_id, encrypted_content: content } = item;
  if (type === 'reasoning') {
    // ChatGPT's own reasoning goes unlabelled, so that such a thread also works without the proxy.
    const own = unlabel(model.id, content) ?? (model.chatgpt && content && !isLabelled(content) ? content : undefined);
    return own ? { ...item, content: undefined, encrypted_content: own } : undefined;
  }
  const plainTask = type === 'agent_message' && !model.chatgpt && !JSON.stringify(item).includes('"encrypted_content"');
  const own = plainTask ? { type: 'message', role: 'user', content: item.content } : { ...item };
  if (!own.id?.startsWith(ID_PREFIXES[type] ?? '') || own.id.length > 64) own.id = undefined;
  if (call_id && call_id.length > 64) own.call_id = hashOf(call_id);
  if (CALLS.includes(type)) own.name = own.name?.replace(/[^\w-]/g, '_').slice(0, 64);
  return model.vision ? own : { ...own, content: withoutImages(own.content), output: withoutImages(own.output) };
}

/** Gives each call a result, and turns a result with no call into a message. */
function paired(items: Item[]): Item[] {
  const idsOf = (types: string[]) =>
    new Set(items.filter(({ type = '' }) => types.includes(type)).map((item) => item.call_id));
  const [called, answered] = [idsOf(CALLS), idsOf(OUTPUTS)];
  return items.flatMap((item) => {
    const { type = '', call_id } = item;
    if (CALLS.includes(type) && !answered.has(call_id))
      return [item, { type: `${type}_output`, call_id, output: NO_RESULT }];
    return OUTPUTS.includes(type) && !called.has(call_id)
      ? { type: 'message', role: 'user', content: item.output }
      : item;
  });
}

function bodyOf(order: Order): ResponsesRequest {
  const { body, model, effort } = order;
  const kept = body.input.flatMap((item) => ownItem(item, order) ?? []);
  // OpenAI refuses an item with an id whose reasoning is gone, but takes the same item without the id.
  const input =
    kept.length === body.input.length
      ? kept
      : kept.map((item) => (item.encrypted_content ? item : { ...item, id: undefined }));
  const reasons = effort !== null || (body.reasoning && model.efforts.length > 0);
  return {
    ...body,
    ...(!model.chatgpt && { client_metadata: undefined }),
    model: model.name,
    input: paired(input),
    stream: true,
    reasoning: reasons ? { ...body.reasoning, effort: effort ?? undefined } : undefined,
  };
}

function addressOf(order: Order): Omit<WireRequest, 'body'> {
  const { provider, model, headers, key } = order;
  const lite = pick(headers, LITE_HEADER);
  if (provider.adapter === 'azure-openai') {
    const url = endpoint(provider, '/openai/v1/responses', (base) => base.replace(/\/(openai(\/.*)?|v1)$/, ''));
    // The v1 API refuses the dated versions of the older one.
    if (/^\d/.test(url.searchParams.get('api-version') ?? '')) url.searchParams.delete('api-version');
    return {
      url,
      headers: { ...lite, ...(provider.apiKeyTransport === 'bearer' || !key ? bearer(key) : { 'api-key': key }) },
    };
  }
  const url = responsesUrl(order);
  if (!model.chatgpt || url.origin !== CHATGPT_ORIGIN) return { url, headers: { ...lite, ...bearer(key) } };
  if (!headers.authorization) throw new Fault('signIn', 'the caller sent none');
  return { url, headers: { ...pick(headers, CODEX_HEADER), ...pick(headers, /^(authorization|chatgpt-account-id)$/) } };
}

export const openai: Dialect = (order, channel, tap) => {
  const answer: Answer = { output: [] };
  const calls = new Map<number, { id: string; name: string }>();
  /** From the first call on, items wait until the answer is known to be whole, as they do in every dialect. */
  const held: StreamEvent[] = [];
  let ending: ReturnType<typeof endingOf>;

  function forward(event: StreamEvent): void {
    tap.amend?.(event);
    if (event.type === 'response.output_item.done') {
      const item = event.item as Item;
      const signed = item.type === 'reasoning' && item.encrypted_content;
      if (signed && !order.model.chatgpt) item.encrypted_content = label(order.model.id, signed);
      answer.output.push(item);
    }
    channel.write(frameOf(event.type, JSON.stringify(event)));
  }

  function pass(event: StreamEvent): void {
    if ('item' in event) {
      tap.onOutput();
      const { call_id: id, name = '' } = event.item as Item;
      if (id) calls.set(event.output_index, { id, name });
    } else if (event.type === 'response.function_call_arguments.delta') {
      const call = calls.get(event.output_index);
      if (call) tap.onArguments?.(call, event.delta);
    }
    if (calls.size > 0) held.push(event);
    else forward(event);
  }

  return {
    ...addressOf(order),
    body: bodyOf(order),
    framing: 'events',
    read(data) {
      const type = calls.size === 0 && PROSE_DELTA.exec(data)?.[1];
      if (type && data.endsWith('}') && !data.includes('\n')) return void channel.write(frameOf(type, data));
      if (data.startsWith('[DONE]')) return true;
      const event: StreamEvent = JSON.parse(data);
      ending = endingOf(event, tap.usage);
      // The channel has its own events for the start, the end and the silences of a response.
      if ('response' in event) answer.end_turn = (event.response as Partial<Answer>).end_turn;
      else if (event.type?.startsWith('response.')) pass(event);
      return ending !== undefined;
    },
    end() {
      if (!ending) throw endedEarly();
      return ending;
    },
    finish(whole) {
      if (whole) held.forEach(forward);
      return answer;
    },
  };
};
