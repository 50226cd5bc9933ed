import type * as Gemini from '@google/genai';
import { Fault } from '../faults.ts';
import { faultInStream } from '../provider-errors.ts';
import {
  type Block,
  type Call,
  type Part,
  resultImages,
  resultText,
  type Turn,
  textOf,
} from '../translate/conversation.ts';
import type { Reply } from '../translate/reply.ts';
import { geminiSchema } from '../translate/schema.ts';
import { count, endedEarly, endpoint, type Prompt, type Reader, setUsage, type Tap, translated } from './dialect.ts';

/** A signature must go back on the very part that it came on. */
interface State {
  text?: string;
  calls: { id?: string; signature?: string }[];
}

/** What Google documents as the signature of a call that Gemini did not make. */
export const FOREIGN_SIGNATURE = 'skip_thought_signature_validator';

/** Gemini 2 thinks to a budget, and later models at a level. `none` is the least that every model accepts. */
const BUDGETS: Record<string, number> = { none: 128, minimal: 512, low: 2_048, medium: 8_192 };
const LEVELS: Record<string, string> = { none: 'low', xhigh: 'high', max: 'high' };
const FILTERED = /SAFETY|RECITATION|LANGUAGE|BLOCKLIST|PROHIBITED|SPII/;

function userPart(part: Part): Gemini.Part {
  if (part.type === 'text') return { text: part.text };
  return part.inline
    ? { inlineData: { mimeType: part.inline.mime, data: part.inline.data } }
    : { fileData: { fileUri: part.url } };
}

function modelTurn(blocks: Block<State>[], calls: Call[]): Gemini.Content[] {
  const state = blocks.flatMap((block) => (block.type === 'thought' && block.state) || []).at(-1);
  const own = state?.calls ?? [];
  const text = textOf(blocks);
  const asked = calls.map(({ name, input }, index) => ({
    functionCall: { id: own[index]?.id, name, args: input },
    thoughtSignature: own[index]?.signature ?? (index === 0 ? FOREIGN_SIGNATURE : undefined),
  }));
  const answered = calls.map((call, index) => ({
    functionResponse: { id: own[index]?.id, name: call.name, response: { output: resultText(call) } },
  }));
  return [
    { role: 'model', parts: [...(text ? [{ text, thoughtSignature: state?.text }] : []), ...asked] },
    { role: 'user', parts: answered },
    { role: 'user', parts: resultImages(calls).map(userPart) },
  ].filter(({ parts }) => parts.length > 0);
}

const contentsOf = (turn: Turn<State>): Gemini.Content[] =>
  turn.role === 'user' ? [{ role: 'user', parts: turn.parts.map(userPart) }] : modelTurn(turn.blocks, turn.calls);

function thinkingOf({ model, effort }: Prompt<State>): object | undefined {
  if (effort === null) return undefined;
  if (/^-?\d+$/.test(effort)) return { includeThoughts: true, thinkingBudget: Number(effort) };
  if (!model.name.includes('gemini-2')) return { includeThoughts: true, thinkingLevel: LEVELS[effort] ?? effort };
  if (effort === 'none' && model.name.includes('flash')) return { thinkingBudget: 0 };
  return { includeThoughts: true, thinkingBudget: BUDGETS[effort] ?? 24_576 };
}

function request(prompt: Prompt<State>) {
  const { body, model, key, system, tools, toolChoice, jsonSchema } = prompt;
  const path = `/models/${encodeURIComponent(model.name.replace(/^models\//, ''))}:streamGenerateContent`;
  const url = endpoint(prompt.provider, path, (base) => (/\/v\d\w*(\/|$)/.test(base) ? base : `${base}/v1beta`));
  url.searchParams.set('alt', 'sse');
  const functionDeclarations = tools.map(({ name, description, schema }) => ({
    name,
    description,
    // An object with no properties is refused.
    parameters: Object.keys(schema.properties ?? {}).length > 0 ? geminiSchema(schema) : undefined,
  }));
  const allowedFunctionNames = typeof toolChoice === 'object' ? [toolChoice.name] : undefined;
  return {
    url,
    headers: { ...(key && { 'x-goog-api-key': key }) },
    body: {
      systemInstruction: system ? { parts: [{ text: system }] } : undefined,
      contents: prompt.turns.flatMap(contentsOf),
      tools: tools.length > 0 ? [{ functionDeclarations }] : undefined,
      toolConfig: toolChoice && {
        functionCallingConfig: { mode: toolChoice === 'none' ? 'NONE' : 'ANY', allowedFunctionNames },
      },
      generationConfig: {
        thinkingConfig: thinkingOf(prompt),
        maxOutputTokens: body.max_output_tokens,
        temperature: body.temperature,
        topP: body.top_p,
        ...(jsonSchema && { responseMimeType: 'application/json', responseJsonSchema: jsonSchema }),
      },
    },
  };
}

function reader(reply: Reply<State>, { usage }: Tap): Reader {
  const state: State = { calls: [] };
  let finishReason: string | undefined;
  let finishMessage: string | undefined;

  function readPart({ text = '', thought, functionCall, thoughtSignature }: Gemini.Part): void {
    if (functionCall) {
      reply.arguments(reply.call(functionCall.id, functionCall.name ?? ''), JSON.stringify(functionCall.args ?? {}));
      state.calls.push({ id: functionCall.id, signature: thoughtSignature });
      return;
    }
    state.text = thoughtSignature ?? state.text;
    if (thought) reply.thinking(text);
    else reply.text(text);
  }

  return {
    read(data) {
      const chunk: Gemini.GenerateContentResponse & { error?: unknown } = JSON.parse(data);
      const counts = chunk.usageMetadata;
      if (counts) {
        setUsage(usage, {
          input: counts.promptTokenCount,
          cacheRead: counts.cachedContentTokenCount,
          output: count(counts.candidatesTokenCount) + count(counts.thoughtsTokenCount),
          reasoning: counts.thoughtsTokenCount,
        });
      }
      if (chunk.error) throw faultInStream(chunk.error);
      if (chunk.promptFeedback?.blockReason)
        throw new Fault('filter', `it blocked the prompt for ${chunk.promptFeedback.blockReason}`);
      const candidate = chunk.candidates?.[0];
      candidate?.content?.parts?.forEach(readPart);
      finishReason = candidate?.finishReason ?? finishReason;
      finishMessage = candidate?.finishMessage ?? finishMessage;
      // There is no closing event, and usage may follow the finish reason.
      return false;
    },
    end() {
      if (!finishReason) throw endedEarly();
      if (finishReason === 'MAX_TOKENS' || finishReason === 'CONTINUATION') return 'length';
      if (finishReason !== 'STOP') {
        throw new Fault(
          FILTERED.test(finishReason) ? 'filter' : 'broken',
          `it stopped with ${finishReason} ${finishMessage ?? ''}`,
        );
      }
      reply.requireWholeCalls(true);
      if (state.text || state.calls.some(({ id, signature }) => id ?? signature)) reply.sign(state);
      return 'stop';
    },
  };
}

export const google = translated<State>({ request, reader });
