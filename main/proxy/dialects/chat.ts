import type { ChatCompletionChunk } from 'openai/resources/chat/completions';
import type { CompletionUsage } from 'openai/resources/completions';
import { Fault } from '../faults.ts';
import { parseObject } from '../policy/wire.ts';
import { faultInStream } from '../provider-errors.ts';
import type { OpenCall, Reply } from '../translate/reply.ts';
import { ThinkTags } from '../translate/think-tags.ts';
import { type ChatState, chatRequest } from './chat-request.ts';
import { listed } from './chat-vendors.ts';
import { count, endedEarly, type Prompt, type Reader, setUsage, type Tap, translated, type Usage } from './dialect.ts';

// OpenAI's chunk, with what compatible servers add to it or leave out.

type CallDelta = Partial<ChatCompletionChunk.Choice.Delta.ToolCall> & { extra_content?: object };

/** Mistral sends content as a list of these. */
interface ContentChunk {
  text?: string;
  thinking?: ContentChunk[];
}

/** A piece of OpenRouter's `reasoning_details`. */
interface Detail {
  type?: string;
  index?: number;
  text?: string;
  summary?: string;
  signature?: string;
}

interface Delta extends Pick<ChatCompletionChunk.Choice.Delta, 'refusal'> {
  content?: string | ContentChunk[] | null;
  reasoning_content?: string | null;
  reasoning?: string | null;
  reasoning_details?: Detail[] | null;
  tool_calls?: CallDelta[] | null;
}

type ChatUsage = CompletionUsage & { prompt_cache_hit_tokens?: number; cached_tokens?: number };

interface Chunk {
  choices?: { delta?: Delta; finish_reason?: string | null; usage?: ChatUsage; error?: unknown }[];
  usage?: ChatUsage | null;
  x_groq?: { usage?: ChatUsage };
  /** vLLM and some gateways send an error bare. */
  message?: string;
  error?: unknown;
}

const IN_REASONING_CONTENT: ChatState = { field: 'reasoning_content' };
const IN_REASONING: ChatState = { field: 'reasoning' };
const IN_CONTENT: ChatState = { field: 'content' };
const CUT_OFF = ['length', 'max_tokens', 'model_length'];
const FILTERED = ['content_filter', 'sensitive'];
const FAILED = ['error', 'network_error', 'insufficient_system_resource', 'abort'];

function readUsage(usage: Usage, given: ChatUsage): void {
  const input = count(given.prompt_tokens);
  setUsage(usage, {
    input,
    cacheRead: given.prompt_tokens_details?.cached_tokens ?? given.prompt_cache_hit_tokens ?? given.cached_tokens,
    cacheWrite: given.prompt_tokens_details?.cache_write_tokens,
    // xAI and Gemini leave reasoning out of the completion count, but not out of the total.
    output: Math.max(count(given.completion_tokens), input && count(given.total_tokens) - input),
    reasoning: given.completion_tokens_details?.reasoning_tokens,
  });
}

function addDetail(details: Detail[], piece: Detail): void {
  const last = details.at(-1);
  const field = piece.type === 'reasoning.text' ? 'text' : piece.type === 'reasoning.summary' ? 'summary' : undefined;
  if (!field || !last || last.type !== piece.type || last.index !== piece.index || last.signature) details.push(piece);
  else Object.assign(last, piece, { [field]: (last[field] ?? '') + (piece[field] ?? '') });
}

/** Finds the call that a delta belongs to. Servers leave out the index or the id, repeat them, or send them empty. */
function callReader(reply: Reply<ChatState>, extras: (object | null)[]): (delta: CallDelta) => void {
  const slots: { index: number | undefined; id: string | undefined; call: OpenCall }[] = [];
  return ({ index, id, function: given, extra_content }) => {
    const name = given?.name ?? '';
    const json =
      typeof given?.arguments === 'object' && given.arguments ? JSON.stringify(given.arguments) : given?.arguments;
    let slot = slots.findLast((other) => (index == null ? !id || other.id === id : other.index === index));
    if (slot && name && slot.call.name) {
      // A name starts a new call where the id is new, or where it opens arguments after the last ones were whole.
      const fresh = id && slot.id && id !== slot.id;
      const opens = json ? json.trimStart().startsWith('{') : !id && name !== slot.call.name;
      if ((fresh || opens) && (slot.call.json ? parseObject(slot.call.json) : fresh)) slot = undefined;
    }
    if (!slot) {
      if (!id && !name && !json) return;
      slot = { index, id, call: reply.call(id, name) };
      slots.push(slot);
    }
    slot.call.name ||= name;
    if (extra_content) extras[slots.indexOf(slot)] = extra_content;
    if (json) reply.arguments(slot.call, json);
  };
}

function chatReader(reply: Reply<ChatState>, { usage }: Tap, { provider, model }: Prompt<ChatState>): Reader {
  const tags = new ThinkTags(reply, listed(provider, 'inlineThinkTagModels', model));
  const details: Detail[] = [];
  const extras: (object | null)[] = [];
  const readCall = callReader(reply, extras);
  let finishReason = '';
  let done = false;

  function readDelta(delta: Delta): void {
    if (delta.reasoning_content) reply.thinking(delta.reasoning_content, IN_REASONING_CONTENT);
    else if (typeof delta.reasoning === 'string') reply.thinking(delta.reasoning, IN_REASONING);
    if (delta.reasoning_details) for (const piece of delta.reasoning_details) addDetail(details, piece);
    const content = delta.content || delta.refusal;
    if (typeof content === 'string') tags.push(content);
    else if (content) {
      for (const { text, thinking = [] } of content) {
        for (const piece of thinking) reply.thinking(piece.text ?? '', IN_CONTENT);
        if (text) tags.push(text);
      }
    }
    if (delta.tool_calls) for (const call of delta.tool_calls) readCall(call);
  }

  return {
    read(data) {
      done = data.startsWith('[DONE]');
      if (done) return true;
      const chunk: Chunk = JSON.parse(data);
      const choice = chunk.choices?.[0];
      const counts = chunk.usage ?? choice?.usage ?? chunk.x_groq?.usage;
      if (counts) readUsage(usage, counts);
      if (chunk.error ?? choice?.error) throw faultInStream(chunk.error ?? choice?.error);
      if (chunk.message && !choice) throw faultInStream(chunk);
      if (choice?.delta) readDelta(choice.delta);
      finishReason = choice?.finish_reason || finishReason;
    },
    end(closedCleanly) {
      const tolerated = closedCleanly && provider.allowMissingFinish === true && reply.callCount === 0;
      if (!finishReason && !done && !tolerated) throw endedEarly();
      if (FILTERED.includes(finishReason)) throw new Fault('filter', 'its content filter stopped the answer');
      if (FAILED.includes(finishReason)) throw new Fault('broken', `it stopped with "${finishReason}"`);
      if (finishReason === 'model_context_window_exceeded') throw new Fault('context');
      const cutOff = CUT_OFF.includes(finishReason);
      tags.end(!cutOff && reply.callCount === 0);
      if (cutOff) return 'length';
      reply.requireWholeCalls(finishReason !== '');
      if (details.length + extras.length > 0) {
        reply.sign({
          details: details.length > 0 ? details : undefined,
          extras: extras.length > 0 ? extras : undefined,
        });
      }
      return 'stop';
    },
  };
}

export const chat = translated<ChatState>({ request: chatRequest, reader: chatReader });
