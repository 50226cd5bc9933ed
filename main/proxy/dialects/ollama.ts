import type { ChatResponse, Message } from 'ollama';
import { inputTokens } from '../../contract/usage.ts';
import { faultInStream } from '../provider-errors.ts';
import { imagesOf, type Part, resultImages, resultText, type Turn, textOf } from '../translate/conversation.ts';
import type { Reply } from '../translate/reply.ts';
import { ThinkTags } from '../translate/think-tags.ts';
import { bearer, endedEarly, endpoint, type Prompt, type Reader, setUsage, type Tap, translated } from './dialect.ts';

/** Ollama signs nothing: the state only marks the reasoning as this model's own. */
type State = Record<string, never>;
const OWN: State = {};

const THINK: Record<string, string | boolean> = {
  none: false,
  false: false,
  true: true,
  minimal: 'low',
  xhigh: 'high',
};
const SMALLEST_CONTEXT = 32_768;
const ROOM_TO_ANSWER = 8_192;
const TOKENS_PER_IMAGE = 4_096;

/** An image's bytes say nothing of its tokens, so the two kinds are measured apart. */
function sizeOf({ body, bytes }: Prompt<State>): { textBytes: number; images: number } {
  const urls = body.input
    .flatMap(({ content, output }) => [content, output].filter((parts) => Array.isArray(parts)).flat())
    .flatMap(({ image_url }) => image_url ?? []);
  return { textBytes: urls.reduce((rest, url) => rest - url.length, bytes), images: urls.length };
}

/**
 * Ollama's own default drops most of a long prompt without a word. Memory grows with the context and each change
 * reloads the model, so it doubles as the prompt needs, at three bytes a token, up to the model's window.
 */
function contextFor(prompt: Prompt<State>): number {
  const { textBytes, images } = sizeOf(prompt);
  const needed = textBytes / 3 + images * TOKENS_PER_IMAGE + ROOM_TO_ANSWER;
  return Math.min(prompt.model.contextWindow, Math.max(SMALLEST_CONTEXT, 2 ** Math.ceil(Math.log2(needed))));
}

function userMessage(parts: Part[]): Message {
  const images = imagesOf(parts);
  const linked = images.filter(({ inline }) => !inline).map(({ url }) => `\n[An image at ${url}]`);
  const inlined = images.flatMap(({ inline }) => inline?.data ?? []);
  return { role: 'user', content: textOf(parts) + linked.join(''), images: inlined.length > 0 ? inlined : undefined };
}

function messagesOf(turn: Turn<State>): Message[] {
  if (turn.role === 'user') return [userMessage(turn.parts)];
  const { blocks, calls } = turn;
  const thinking = blocks.map((block) => (block.type === 'thought' && block.state ? block.text : '')).join('');
  const tool_calls = calls.map(({ id, name, input }) => ({ id, function: { name, arguments: input } }));
  const images = resultImages(calls);
  return [
    {
      role: 'assistant',
      content: textOf(blocks),
      thinking: thinking || undefined,
      tool_calls: calls.length > 0 ? tool_calls : undefined,
    },
    ...calls.map((call) => ({ role: 'tool', content: resultText(call), tool_name: call.name, tool_call_id: call.id })),
    ...(images.length > 0 ? [userMessage(images)] : []),
  ];
}

function request(prompt: Prompt<State>) {
  const { body, model, effort, system, tools, toolChoice } = prompt;
  const declared = tools.map(({ name, description, schema }) => ({
    type: 'function',
    function: { name, description, parameters: schema },
  }));
  return {
    url: endpoint(prompt.provider, '/api/chat', (base) => base.replace(/\/(v1|api(\/chat)?)$/, '')),
    headers: bearer(prompt.key),
    body: {
      model: model.name,
      messages: [...(system ? [{ role: 'system', content: system }] : []), ...prompt.turns.flatMap(messagesOf)],
      stream: true,
      tools: declared.length > 0 && toolChoice !== 'none' ? declared : undefined,
      think: effort === null ? undefined : (THINK[effort] ?? effort),
      format: prompt.jsonSchema,
      // An error lets Codex compact; a prompt that was quietly shortened, before or during the answer, does not.
      truncate: false,
      shift: false,
      options: {
        num_ctx: contextFor(prompt),
        num_predict: body.max_output_tokens,
        temperature: body.temperature,
        top_p: body.top_p,
      },
    },
  };
}

function reader(reply: Reply<State>, tap: Tap, prompt: Prompt<State>): Reader {
  const tags = new ThinkTags(reply);
  let last: Partial<ChatResponse> | undefined;

  /** Older servers shorten the prompt whatever they are told. Even sparse text has a token for every 16 bytes. */
  function warnIfShortened(): void {
    const input = inputTokens(tap.usage);
    const { textBytes } = sizeOf(prompt);
    if (input === 0 || textBytes < 30_000 || input > textBytes / 16) return;
    tap.onOmitted(
      `Ollama counted only ${input} tokens in ${textBytes} bytes, so it may have dropped part of the prompt.`,
    );
  }

  return {
    read(data) {
      const chunk: Partial<ChatResponse> & { prompt_eval_cached_count?: number; error?: unknown } = JSON.parse(data);
      if (chunk.error) throw faultInStream(chunk.error);
      const { thinking, content, tool_calls } = chunk.message ?? {};
      if (thinking) reply.thinking(thinking, OWN);
      if (content) tags.push(content);
      for (const { function: call } of tool_calls ?? [])
        reply.arguments(reply.call(null, call.name), JSON.stringify(call.arguments ?? {}));
      if (!chunk.done) return false;
      last = chunk;
      setUsage(tap.usage, {
        input: chunk.prompt_eval_count,
        cacheRead: chunk.prompt_eval_cached_count,
        output: chunk.eval_count,
      });
      return true;
    },
    end() {
      if (!last) throw endedEarly();
      warnIfShortened();
      const cutOff = last.done_reason === 'length';
      tags.end(!cutOff && reply.callCount === 0);
      if (cutOff) return 'length';
      reply.requireWholeCalls(true);
      return 'stop';
    },
  };
}

export const ollama = translated<State>({ framing: 'lines', request, reader });
