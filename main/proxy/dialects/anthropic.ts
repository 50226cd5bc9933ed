import type * as Claude from '@anthropic-ai/sdk/resources/messages';
import { Fault } from '../faults.ts';
import { faultInStream } from '../provider-errors.ts';
import type { Block, Part, Turn } from '../translate/conversation.ts';
import type { OpenCall, Reply } from '../translate/reply.ts';
import {
  bearer,
  count,
  endedEarly,
  endpoint,
  type Prompt,
  type Reader,
  type Tap,
  translated,
  type Usage,
} from './dialect.ts';

type State = { signature: string } | { redacted: string };
type Message = { role: 'user' | 'assistant'; content: Claude.ContentBlockParam[] };

const CACHED = { type: 'ephemeral' } as const;

/** Models before 4.6 think to a budget. Later ones take an effort, and from 4.7 refuse a budget. */
const THINKS_TO_BUDGET = /claude-(3|(opus|sonnet|haiku)-4([-.][0-5])?(?![-.]?\d{1,2}(\D|$)))/;
const BUDGETS: Record<string, number> = {
  minimal: 1_024,
  low: 4_096,
  medium: 8_192,
  high: 16_384,
  xhigh: 24_576,
  max: 28_000,
};

/** `max_tokens` is required, and refused above the model's own limit. The first row that fits wins. */
const OUTPUT_LIMITS: [RegExp, number][] = [
  [/claude-3[-.]5/, 8_192],
  [/claude-3-(opus|sonnet|haiku)/, 4_096],
  [/claude-opus-4([-.][01])?(?![-.]?\d{1,2}(\D|$))/, 32_000],
  [THINKS_TO_BUDGET, 64_000],
  [/claude-(opus|sonnet|haiku|fable|mythos)-/, 128_000],
];

function partBlock(part: Part): Claude.TextBlockParam | Claude.ImageBlockParam {
  if (part.type === 'text') return { type: 'text', text: part.text.toWellFormed() };
  if (!part.inline) return { type: 'image', source: { type: 'url', url: part.url } };
  const media_type = part.inline.mime as Claude.Base64ImageSource['media_type'];
  return { type: 'image', source: { type: 'base64', media_type, data: part.inline.data } };
}

function assistantBlocks(blocks: Block<State>[], withThinking: boolean): Claude.ContentBlockParam[] {
  const content: Claude.ContentBlockParam[] = [];
  for (const block of blocks) {
    if (block.type === 'text') content.push(partBlock(block));
    else if (block.type === 'call')
      content.push({ type: 'tool_use', id: block.id, name: block.name, input: block.input });
    else if (!block.state || !withThinking) continue;
    else if ('redacted' in block.state) content.push({ type: 'redacted_thinking', data: block.state.redacted });
    else content.push({ type: 'thinking', thinking: block.text, signature: block.state.signature });
  }
  // A message may not end on thinking.
  while (content.at(-1)?.type.endsWith('thinking')) content.pop();
  return content;
}

function messagesOf(turns: Turn<State>[], withThinking: boolean): Message[] {
  const messages: Message[] = [];
  const add = (role: Message['role'], content: Message['content']) => {
    const last = messages.at(-1);
    if (last?.role === role) last.content.push(...content);
    else if (content.length > 0) messages.push({ role, content });
  };
  for (const turn of turns) {
    if (turn.role === 'user') add('user', turn.parts.map(partBlock));
    else {
      add('assistant', assistantBlocks(turn.blocks, withThinking));
      add(
        'user',
        turn.calls.map(({ id, result }) => ({ type: 'tool_result', tool_use_id: id, content: result.map(partBlock) })),
      );
    }
  }
  // The last mark writes the cache. The one before reads what the previous request wrote, however far back that is.
  for (const message of [messages.at(-1), messages.at(-3)]) {
    Object.assign(message?.content.at(-1) ?? {}, { cache_control: CACHED });
  }
  return messages;
}

/** With a budget, a run of tool calls that is under way must have opened with thinking. Another model's has not. */
function canThinkOn(turns: Turn<State>[]): boolean {
  const start = turns.findLastIndex((turn, index) => {
    const before = turns[index - 1];
    return turn.role === 'user' && !(before?.role === 'assistant' && before.calls.length > 0);
  });
  const opening = turns[start + 1];
  return opening?.role !== 'assistant' || opening.blocks.some((block) => block.type === 'thought' && block.state);
}

function thinkingOf({ model, effort, turns, toolChoice }: Prompt<State>, maxTokens: number) {
  // Thinking cannot be combined with a forced tool.
  const wanted = effort !== null && effort !== 'none' && (toolChoice ?? 'none') === 'none';
  if (!THINKS_TO_BUDGET.test(model.name) && !/^\d+$/.test(effort ?? '')) {
    const level = (effort === 'minimal' ? 'low' : effort) as Claude.OutputConfig['effort'];
    return wanted
      ? { replay: true, level, config: { type: 'adaptive', display: 'summarized' } as const }
      : { replay: true };
  }
  const budget_tokens = Math.min(Number(effort) || (BUDGETS[effort ?? ''] ?? 8_192), maxTokens - 1_024);
  if (!wanted || budget_tokens < 1_024 || !canThinkOn(turns)) return { replay: false };
  return { replay: true, config: { type: 'enabled', budget_tokens } as const };
}

function toolChoiceOf({ toolChoice, tools, body }: Prompt<State>): Claude.ToolChoice | undefined {
  if (typeof toolChoice === 'object') return { type: 'tool', ...toolChoice };
  if (toolChoice) return { type: toolChoice === 'none' ? 'none' : 'any' };
  return tools.length > 0 && body.parallel_tool_calls === false
    ? { type: 'auto', disable_parallel_tool_use: true }
    : undefined;
}

function request(prompt: Prompt<State>) {
  const { model, provider, key, system, tools, jsonSchema } = prompt;
  const max_tokens =
    prompt.body.max_output_tokens ?? OUTPUT_LIMITS.find(([name]) => name.test(model.name))?.[1] ?? 32_000;
  const { replay, level, config } = thinkingOf(prompt, max_tokens);
  const format = jsonSchema && ({ type: 'json_schema', schema: { ...jsonSchema } } as const);
  const declared = tools.map(({ name, description, schema }, index) => ({
    name,
    description,
    input_schema: schema as Claude.Tool.InputSchema,
    cache_control: index === tools.length - 1 ? CACHED : undefined,
  }));
  const body: Claude.MessageCreateParamsStreaming = {
    model: model.name,
    max_tokens,
    stream: true,
    system: system ? [{ type: 'text', text: system.toWellFormed(), cache_control: CACHED }] : undefined,
    tools: declared.length > 0 ? declared : undefined,
    tool_choice: toolChoiceOf(prompt),
    thinking: config,
    output_config: level || format ? { effort: level, format } : undefined,
    messages: messagesOf(prompt.turns, replay),
  };
  const credentials = provider.apiKeyTransport === 'bearer' || !key ? bearer(key) : { 'x-api-key': key };
  return {
    url: endpoint(provider, '/v1/messages', (base) => base.replace(/\/v1(\/messages)?$/, '')),
    headers: { ...credentials, 'anthropic-version': '2023-06-01' },
    body,
  };
}

/** The counts are running totals, and a later event may leave some out. */
function readUsage(usage: Usage, given: Partial<Claude.MessageDeltaUsage> | undefined): void {
  usage.input = count(given?.input_tokens) || usage.input;
  usage.cacheRead = count(given?.cache_read_input_tokens) || usage.cacheRead;
  usage.cacheWrite = count(given?.cache_creation_input_tokens) || usage.cacheWrite;
  usage.output = count(given?.output_tokens) || usage.output;
  usage.reasoning = count(given?.output_tokens_details?.thinking_tokens) || usage.reasoning;
}

function reader(reply: Reply<State>, { usage }: Tap): Reader {
  /** By the index of their block. `input` is for a server that sends the arguments whole, at the start. */
  const calls = new Map<number, { call: OpenCall; input: unknown }>();
  let signature = '';
  let stopReason: string | null | undefined;
  let stopped = false;

  function start(index: number, block: Claude.ContentBlock): void {
    if (block.type === 'text') reply.text(block.text ?? '');
    else if (block.type === 'tool_use')
      calls.set(index, { call: reply.call(block.id, block.name), input: block.input });
    else if (block.type === 'redacted_thinking') reply.sign({ redacted: block.data });
    else if (block.type === 'thinking') {
      reply.thinking(block.thinking ?? '');
      signature = block.signature ?? '';
    }
  }

  function change(index: number, delta: Claude.RawContentBlockDelta): void {
    if (delta.type === 'text_delta') reply.text(delta.text);
    else if (delta.type === 'thinking_delta') reply.thinking(delta.thinking);
    else if (delta.type === 'signature_delta') signature += delta.signature;
    else if (delta.type === 'input_json_delta') {
      const open = calls.get(index);
      if (open && delta.partial_json) reply.arguments(open.call, delta.partial_json);
    }
  }

  function stop(index: number): void {
    if (signature) reply.sign({ signature });
    signature = '';
    const open = calls.get(index);
    if (open?.call.json === '') reply.arguments(open.call, JSON.stringify(open.input ?? {}));
  }

  return {
    read(data) {
      const event: Claude.RawMessageStreamEvent | { type: 'error'; error: unknown } = JSON.parse(data);
      if (event.type === 'content_block_delta') change(event.index, event.delta);
      else if (event.type === 'content_block_start') start(event.index, event.content_block);
      else if (event.type === 'content_block_stop') stop(event.index);
      else if (event.type === 'message_start') readUsage(usage, event.message.usage);
      else if (event.type === 'error') throw faultInStream(event.error);
      else if (event.type === 'message_delta') {
        readUsage(usage, event.usage);
        stopReason = event.delta.stop_reason ?? stopReason;
      }
      stopped = event.type === 'message_stop';
      return stopped;
    },
    end() {
      if (!stopReason && !stopped) throw endedEarly();
      if (stopReason === 'max_tokens') return 'length';
      if (stopReason === 'model_context_window_exceeded') throw new Fault('context');
      if (stopReason === 'refusal') throw new Fault('filter', 'it stopped with a refusal');
      if (stopReason === 'schema_enforcement_failed') throw new Fault('broken', 'its answer did not fit the schema');
      reply.requireWholeCalls(Boolean(stopReason));
      return 'stop';
    },
  };
}

export const anthropic = translated<State>({ request, reader });
