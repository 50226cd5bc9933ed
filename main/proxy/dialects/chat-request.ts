import type { ChatCompletionContentPart, ChatCompletionMessageParam } from 'openai/resources/chat/completions';
import { hashOf } from '../../store/hash.ts';
import {
  type Block,
  type Call,
  imagesOf,
  type Part,
  resultImages,
  resultText,
  textOf,
} from '../translate/conversation.ts';
import { geminiSchema } from '../translate/schema.ts';
import { type Quirks, quirksOf } from './chat-vendors.ts';
import { bearer, endpoint, type Prompt, type WireRequest } from './dialect.ts';
import { FOREIGN_SIGNATURE } from './google.ts';

export interface ChatState {
  /** The field that the reasoning came in, and so goes back in. Mistral's is a part of `content`. */
  field?: 'reasoning_content' | 'reasoning' | 'content';
  /** OpenRouter's signed reasoning. */
  details?: object[];
  /** Each call's `extra_content`, where Gemini keeps its signatures. */
  extras?: (object | null)[];
}

/** Each vendor adds fields of its own to the assistant's. */
type Message = ChatCompletionMessageParam | { role: 'assistant'; [field: string]: unknown };

const userPart = (part: Part): ChatCompletionContentPart =>
  part.type === 'text' ? part : { type: 'image_url', image_url: { url: part.url } };

const userMessage = (parts: Part[]): Message => ({
  role: 'user',
  content: imagesOf(parts).length > 0 ? parts.map(userPart) : textOf(parts),
});

const idOf = ({ id }: Call, { mistral }: Quirks) =>
  mistral && !/^[a-z\d]{9}$/i.test(id) ? hashOf(id).slice(0, 9) : id;

const textParts = (text: string) => (text ? [{ type: 'text', text }] : []);

function assistantMessage(blocks: Block<ChatState>[], calls: Call[], quirks: Quirks): Message {
  const thoughts: { [Field in NonNullable<ChatState['field']>]?: string } = {};
  if (quirks.requiresReasoning) thoughts.reasoning_content = '';
  let reasoning_details: ChatState['details'];
  let extras: ChatState['extras'] = quirks.gemini ? [{ google: { thought_signature: FOREIGN_SIGNATURE } }] : [];
  for (const block of blocks) {
    if (block.type !== 'thought') continue;
    const field = block.state?.field ?? (quirks.requiresReasoning ? 'reasoning_content' : undefined);
    if (field) thoughts[field] = (thoughts[field] ?? '') + block.text;
    reasoning_details = block.state?.details ?? reasoning_details;
    extras = block.state?.extras ?? extras;
  }
  const tool_calls = calls.map((call, index) => ({
    id: idOf(call, quirks),
    type: 'function' as const,
    function: { name: call.name, arguments: call.json },
    extra_content: extras[index] ?? undefined,
  }));
  const text = textOf(blocks);
  return {
    role: 'assistant',
    ...thoughts,
    content: thoughts.content
      ? [{ type: 'thinking', thinking: textParts(thoughts.content) }, ...textParts(text)]
      : text || null,
    reasoning_details,
    tool_calls: calls.length > 0 ? tool_calls : undefined,
  };
}

function messagesOf({ system, turns }: Prompt<ChatState>, quirks: Quirks): Message[] {
  const messages: Message[] = system ? [{ role: 'system', content: system }] : [];
  let images: Part[] = [];
  const addUser = (parts: Part[]) => {
    if (parts.length === 0) return;
    if (quirks.mistral && messages.at(-1)?.role === 'tool') messages.push({ role: 'assistant', content: 'Noted.' });
    messages.push(userMessage(parts));
  };
  for (const turn of turns) {
    addUser(turn.role === 'user' ? [...images, ...turn.parts] : images);
    images = turn.role === 'user' ? [] : resultImages(turn.calls);
    if (turn.role === 'user') continue;
    messages.push(assistantMessage(turn.blocks, turn.calls, quirks));
    for (const call of turn.calls)
      messages.push({ role: 'tool', tool_call_id: idOf(call, quirks), content: resultText(call) });
  }
  addUser(images);
  return messages;
}

export function chatRequest(prompt: Prompt<ChatState>): WireRequest {
  const { body, model, provider, effort, tools, toolChoice, jsonSchema } = prompt;
  const url = endpoint(provider, '/chat/completions', (base) => base.replace(/\/chat\/completions$/, ''));
  const quirks = quirksOf(url, provider, model);
  const declared = tools.map(({ name, description, schema }) => ({
    type: 'function',
    function: { name, description, parameters: quirks.gemini ? geminiSchema(schema) : schema },
  }));
  const { name = 'answer', strict } = body.text?.format ?? {};
  return {
    url,
    headers: bearer(prompt.key),
    body: {
      model: model.name,
      messages: messagesOf(prompt, quirks),
      stream: true,
      stream_options: quirks.refusesStreamOptions ? undefined : { include_usage: true },
      tools: declared.length > 0 ? declared : undefined,
      tool_choice: typeof toolChoice === 'object' ? { type: 'function', function: toolChoice } : toolChoice,
      parallel_tool_calls:
        declared.length > 0 && !quirks.gemini && body.parallel_tool_calls === false ? false : undefined,
      response_format: jsonSchema && { type: 'json_schema', json_schema: { name, strict, schema: jsonSchema } },
      temperature: body.temperature,
      top_p: body.top_p,
      [quirks.openai ? 'max_completion_tokens' : 'max_tokens']: body.max_output_tokens,
      prompt_cache_key: quirks.openai ? body.prompt_cache_key : undefined,
      cache_control: quirks.marksCache ? { type: 'ephemeral' } : undefined,
      ...(effort && quirks.effort(effort)),
    },
  };
}
