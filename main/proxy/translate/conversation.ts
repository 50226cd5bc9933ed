import type { Model } from '../../contract/config.ts';
import { hashOf } from '../../store/hash.ts';
import { type Json, parseObject } from '../policy/wire.ts';
import type { Content, ContentPart, Item, ResponsesRequest } from '../request.ts';
import { unlabel } from './origin.ts';
import type { Toolbox } from './toolbox.ts';

export interface Text {
  type: 'text';
  text: string;
}

export interface Image {
  type: 'image';
  url: string;
  /** Absent for an address on the web. */
  inline?: { mime: string; data: string };
}

export type Part = Text | Image;

interface Thought<State> {
  type: 'thought';
  text: string;
  /** What the dialect stored with it. Absent where another model thought it. */
  state?: State;
}

export interface Call {
  type: 'call';
  id: string;
  name: string;
  input: Json;
  /** `input` as JSON, in the model's own spelling where that is valid. */
  json: string;
  result: Part[];
}

export type Block<State> = Text | Thought<State> | Call;

export type Turn<State> =
  { role: 'user'; parts: Part[] } | { role: 'assistant'; blocks: Block<State>[]; calls: Call[] };

/**
 * History in the form that the strictest provider wants. It starts with the user and ends with the user or with
 * results; no turn is empty; each call has a unique id and holds its result.
 */
export interface Conversation<State> {
  system: string;
  turns: Turn<State>[];
  callIds: Set<string>;
  /** How many images gave way to a note. */
  hiddenImages: number;
}

export const NO_RESULT = 'This call has no result: it was interrupted, and may or may not have taken effect.';
export const NO_VISION = '[An image was left out: this model reads only text.]';
const GO_ON = 'Continue.';
const ESCAPES = /\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)/gi;
const PLAIN_ID = /^[\w-]{1,40}$/;

const textPart = (text: string): Text => ({ type: 'text', text });
const isBlank = (text: string) => !/\S/.test(text);

export function textOf(parts: readonly (Part | Block<unknown>)[]): string {
  let joined = '';
  for (const part of parts) if (part.type === 'text') joined = joined ? `${joined}\n\n${part.text}` : part.text;
  return joined;
}

export const imagesOf = (parts: readonly Part[]): Image[] => parts.filter((part) => part.type === 'image');

/** For a wire whose results hold only text. */
export const resultText = ({ result }: Call): string =>
  textOf(result) || (result.length > 0 ? 'The image follows.' : '');

/** The images of a turn's results, for a user message of their own. */
export const resultImages = (calls: Call[]): Part[] =>
  calls.flatMap(({ name, result }) => {
    const images = imagesOf(result);
    return images.length > 0 ? [textPart(`From the result of ${name}:`), ...images] : images;
  });

function imageOf(url: string): Image {
  const [head, mime] = url.match(/^data:([^;,]+)[^,]*;base64,/) ?? [];
  return { type: 'image', url, inline: head && mime ? { mime, data: url.slice(head.length) } : undefined };
}

function argumentsOf({ type, input, arguments: given }: Item): Pick<Call, 'input' | 'json'> {
  // Half a surrogate pair, which a model can write as an escape, is not valid JSON to Anthropic.
  const parsed = parseObject(
    typeof given === 'string' ? given.replace(ESCAPES, (escaped, lone) => (lone ? '\uFFFD' : escaped)) : given,
  );
  if (parsed) return { input: parsed, json: given as string };
  const broken = typeof given === 'string' && !isBlank(given) ? { invalid_arguments: given } : {};
  const object =
    type === 'custom_tool_call' ? { input: input ?? '' } : typeof given === 'object' && given ? given : broken;
  return { input: object, json: JSON.stringify(object) };
}

export function readConversation<State>(body: ResponsesRequest, toolbox: Toolbox, model: Model): Conversation<State> {
  const system = body.instructions ? [textPart(body.instructions)] : ([] as Part[]);
  const turns: Turn<State>[] = [];
  const callIds = new Set<string>();
  const unanswered = new Map<string | undefined, Call[]>();
  /** Reasoning waits for what it led to: by itself it is no turn. */
  let thoughts: Thought<State>[] = [];
  let answered = false;
  let hiddenImages = 0;

  function readPart(part: ContentPart): Part {
    if (part.type === 'input_image' && part.image_url) {
      if (model.vision) return imageOf(part.image_url);
      hiddenImages++;
      return textPart(NO_VISION);
    }
    return textPart(
      part.text ?? part.refusal ?? `[Left out: ${part.filename ?? part.type}, which this model cannot be sent.]`,
    );
  }

  const readParts = (content: Content | null | undefined): Part[] =>
    (typeof content === 'string' ? [textPart(content)] : (content ?? []).map(readPart)).filter(
      (part) => part.type === 'image' || !isBlank(part.text),
    );

  /** Ends the model's response, which takes the reasoning that trails it. */
  function endResponse(): void {
    const last = turns.at(-1);
    if (last?.role === 'assistant' && !answered) last.blocks.push(...thoughts);
    thoughts = [];
    answered = true;
  }

  function addUser(parts: Part[]): void {
    if (parts.length === 0) return;
    endResponse();
    const last = turns.at(-1);
    if (last?.role === 'user') last.parts.push(...parts);
    else turns.push({ role: 'user', parts });
  }

  function addAssistant(block: Text | Call): void {
    if (turns.length === 0) turns.push({ role: 'user', parts: [textPart(GO_ON)] });
    let turn = turns.at(-1);
    if (turn?.role !== 'assistant' || answered) {
      turn = { role: 'assistant', blocks: [], calls: [] };
      turns.push(turn);
    }
    turn.blocks.push(...thoughts, block);
    if (block.type === 'call') turn.calls.push(block);
    thoughts = [];
    answered = false;
  }

  function addCall(item: Item): void {
    const given = item.call_id ?? '';
    const id =
      PLAIN_ID.test(given) && !callIds.has(given) ? given : `call_${hashOf(given + callIds.size).slice(0, 24)}`;
    const name = toolbox.aliasOf(item.name ?? 'tool_search', item.namespace);
    const call: Call = { type: 'call', id, name, ...argumentsOf(item), result: [textPart(NO_RESULT)] };
    callIds.add(id);
    // Some servers use an id again in each response, and a result then belongs to the latest.
    unanswered.set(item.call_id, answered ? [call] : [...(unanswered.get(item.call_id) ?? []), call]);
    addAssistant(call);
  }

  function addResult({ call_id, output, tools }: Item): void {
    const found = tools?.flatMap(
      (tool) => tool.tools?.map(({ name = '' }) => toolbox.aliasOf(name, tool.name)) ?? tool.name,
    );
    const parts = found
      ? [textPart(`Tools that can now be called: ${found.join(', ') || 'none'}.`)]
      : readParts(output);
    const call = unanswered.get(call_id)?.shift();
    endResponse();
    if (call) call.result = parts;
    else addUser([textPart('The result of an earlier tool call:'), ...parts]);
  }

  function addMessage({ role, content }: Item): void {
    const parts = readParts(content);
    const instructs = role === 'developer' || role === 'system';
    if (role === 'assistant') {
      for (const part of parts) if (part.type === 'text') addAssistant(part);
    } else if (instructs && turns.length === 0 && imagesOf(parts).length === 0) system.push(...parts);
    // Later instructions stay in their place, so that the start of the prompt, and its cache, is left alone.
    else addUser(parts);
  }

  for (const item of body.input) {
    switch (item.type ?? 'message') {
      case 'message':
      case 'agent_message':
        addMessage(item);
        break;
      case 'reasoning': {
        const state = (parseObject(unlabel(model.id, item.encrypted_content)) ?? undefined) as State | undefined;
        thoughts.push({ type: 'thought', text: (item.summary ?? []).map(({ text }) => text).join(''), state });
        break;
      }
      case 'function_call':
      case 'custom_tool_call':
      case 'tool_search_call':
        addCall(item);
        break;
      case 'function_call_output':
      case 'custom_tool_call_output':
      case 'tool_search_output':
        addResult(item);
        break;
      case 'compaction':
        addUser([textPart("[Earlier history was compacted by OpenAI, in a form that only OpenAI's models can read.]")]);
    }
  }
  const last = turns.at(-1);
  // A provider would take a last assistant message for the start of its answer, or refuse it.
  if (!last || (last.role === 'assistant' && last.calls.length === 0)) addUser([textPart(GO_ON)]);
  return { system: textOf(system), turns, callIds, hiddenImages };
}
