import type { IncomingHttpHeaders } from 'node:http';
import type { Model, Provider } from '../../contract/config.ts';
import type { Tokens } from '../../contract/usage.ts';
import type { Channel } from '../channel.ts';
import { Fault } from '../faults.ts';
import type { Amend } from '../policy/prepare.ts';
import type { Item, ResponsesRequest } from '../request.ts';
import { type Conversation, readConversation } from '../translate/conversation.ts';
import { Reply } from '../translate/reply.ts';
import { type FunctionTool, Toolbox } from '../translate/toolbox.ts';

/** One request for one model. */
export interface Order {
  body: ResponsesRequest;
  /** The caller's. */
  headers: IncomingHttpHeaders;
  /** The size of the caller's request. */
  bytes: number;
  model: Model;
  provider: Provider;
  /** The value for the wire, or null for the provider's default. */
  effort: string | null;
  key: string | undefined;
}

export interface Usage extends Tokens {
  /** The part of `output` that was reasoning. */
  reasoning: number;
}

/** What the proxy wants to know of an answer, and to change in it, as it passes. */
export interface Tap {
  /** Kept up to date, so that a request that is cut still shows what it used. */
  usage: Usage;
  onOutput(): void;
  /** Something was left out of the request. */
  onOmitted(text: string): void;
  onArguments: ((call: { id: string; name: string }, delta: string) => void) | undefined;
  amend: Amend | null;
}

export interface WireRequest {
  url: URL;
  headers: Record<string, string>;
  body: object;
}

export interface Reader {
  /** Takes one event's data, or one line. Returns true for the last. Throws a `Fault` for an error. */
  read(data: string): boolean | undefined;
  /** Says how the answer ended. Throws a `Fault` unless it is whole, or whole up to the output limit. */
  end(closedCleanly: boolean): 'stop' | 'length';
}

/** The fields of the final response that come from the provider. */
export interface Answer {
  output: Item[];
  /** False where OpenAI wants Codex to ask again, though no tool was called. */
  end_turn?: boolean;
}

/** One upstream request, and the reader of its answer. */
export interface Transfer extends WireRequest, Reader {
  framing: 'events' | 'lines';
  /** Sends the caller whatever was held back. */
  finish(whole: boolean): Answer;
}

export type Dialect = (order: Order, channel: Channel, tap: Tap) => Transfer;

export interface Prompt<State> extends Order, Conversation<State> {
  tools: FunctionTool[];
  /** Absent where there are no tools, or the model is free to choose. */
  toolChoice: 'none' | 'required' | { name: string } | undefined;
  /** The form that the answer must have. */
  jsonSchema: object | undefined;
}

/** A wire API that is not Codex's own. `State` is what it needs to see again with its earlier reasoning. */
interface Translation<State> {
  framing?: Transfer['framing'];
  request(prompt: Prompt<State>): WireRequest;
  reader(reply: Reply<State>, tap: Tap, prompt: Prompt<State>): Reader;
}

function toolChoiceOf({ tool_choice: choice }: ResponsesRequest, toolbox: Toolbox): Prompt<unknown>['toolChoice'] {
  if (toolbox.functions.length === 0) return undefined;
  if (choice === 'none' || choice === 'required') return choice;
  return typeof choice === 'object' && choice?.name
    ? { name: toolbox.aliasOf(choice.name, choice.namespace) }
    : undefined;
}

export const translated =
  <State>({ framing = 'events', request, reader }: Translation<State>): Dialect =>
  (order, channel, tap) => {
    const { body, model } = order;
    const toolbox = new Toolbox(body);
    const prompt: Prompt<State> = {
      ...order,
      ...readConversation<State>(body, toolbox, model),
      tools: toolbox.functions,
      toolChoice: toolChoiceOf(body, toolbox),
      jsonSchema: body.text?.format?.schema,
    };
    for (const tool of toolbox.omitted)
      tap.onOmitted(`${model.id} cannot run OpenAI's ${tool} tool, so it was left out.`);
    if (prompt.hiddenImages > 0) tap.onOmitted(`${model.id} reads only text, so images were left out.`);
    const reply = new Reply<State>(channel, tap, model.id, toolbox, prompt.callIds);
    return {
      framing,
      ...request(prompt),
      ...reader(reply, tap, prompt),
      finish: (whole) => ({ output: reply.finish(whole) }),
    };
  };

/** The provider's address for `path`. `basePath` completes a base URL that people write in more than one way. */
export function endpoint({ baseUrl }: Provider, path: string, basePath = (given: string) => given): URL {
  const url = new URL(baseUrl);
  url.pathname = basePath(url.pathname.replace(/\/+$/, '')) + path;
  return url;
}

export const bearer = (key: string | undefined): Record<string, string> =>
  key ? { authorization: `Bearer ${key}` } : {};

/** A token count as a provider gave it, or failed to. */
export const count = (value: unknown): number =>
  typeof value === 'number' && value > 0 && value < 1e12 ? Math.round(value) : 0;

/** For a provider whose input count includes what was cached. */
export function setUsage(usage: Usage, given: { [Kind in keyof Usage]?: number | null }): void {
  usage.cacheRead = count(given.cacheRead);
  usage.cacheWrite = count(given.cacheWrite);
  usage.input = Math.max(0, count(given.input) - usage.cacheRead - usage.cacheWrite);
  usage.output = count(given.output);
  usage.reasoning = count(given.reasoning);
}

export const endedEarly = (): Fault => new Fault('broken', 'the stream ended before the answer did');
