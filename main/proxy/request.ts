import { isObject } from '../contract/objects.ts';
import { messageOf, Refusal } from '../contract/refusal.ts';
import type { Json } from './policy/wire.ts';
import { type Parsed, parseVerbatim } from './verbatim.ts';

// The Responses API as Codex speaks it, which is ahead of OpenAI's published types.

export interface ContentPart {
  type: string;
  text?: string;
  refusal?: string;
  image_url?: string;
  filename?: string;
}

export type Content = string | ContentPart[];

export interface ToolSpec {
  type: string;
  name?: string;
  description?: string;
  parameters?: Json;
  /** The grammar of a freeform tool. */
  format?: { syntax?: string; definition?: string };
  /** The members of a namespace. */
  tools?: ToolSpec[];
}

export interface Item {
  type?: string;
  id?: string;
  role?: string;
  status?: string;
  content?: Content | null;
  summary?: ContentPart[];
  encrypted_content?: string | null;
  call_id?: string;
  name?: string;
  namespace?: string;
  arguments?: string | Json;
  input?: string;
  output?: Content;
  execution?: string;
  tools?: ToolSpec[];
}

export interface ResponsesRequest {
  model: string;
  input: Item[];
  instructions?: string;
  stream?: boolean;
  tools?: ToolSpec[];
  tool_choice?: string | { type: string; name?: string; namespace?: string };
  parallel_tool_calls?: boolean;
  reasoning?: { effort?: string; summary?: string } | null;
  text?: { format?: { type: string; name?: string; schema?: Json; strict?: boolean } };
  max_output_tokens?: number;
  temperature?: number;
  top_p?: number;
  prompt_cache_key?: string;
  previous_response_id?: string;
}

const isList = (value: unknown, test: (entry: Json) => boolean): boolean =>
  value == null || (Array.isArray(value) && value.every((entry) => isObject(entry) && test(entry)));
const isText = (value: unknown) => value == null || typeof value === 'string';

const isPart = (part: Json) => isText(part.text) && isText(part.image_url) && isText(part.refusal);
const isContent = (value: unknown) => isText(value) || isList(value, isPart);
const isTool = (tool: Json): boolean =>
  isText(tool.name) && isText(tool.description) && isObject(tool.parameters ?? {}) && isList(tool.tools, isTool);
const isItem = (item: Json) =>
  [item.type, item.id, item.call_id, item.name, item.namespace, item.input, item.encrypted_content].every(isText) &&
  isContent(item.content) &&
  isContent(item.output) &&
  isList(item.summary, isPart) &&
  isList(item.tools, isTool);

function parseJson(bytes: Buffer): Parsed {
  try {
    return parseVerbatim(bytes);
  } catch (error) {
    throw new Refusal(`The body is not valid JSON: ${messageOf(error)}.`);
  }
}

/** Checks as much of the shape as translation relies on. The rest is the provider's to judge. */
export function parseRequest(bytes: Buffer): { body: ResponsesRequest; encode: Parsed['encode'] } {
  const { value: body, encode } = parseJson(bytes);
  if (!isObject(body)) throw new Refusal('The body must be a JSON object.');
  if (typeof body.model !== 'string' || !body.model)
    throw new Refusal('"model" must name a model. See GET /v1/models.');
  if (typeof body.input === 'string') body.input = [{ type: 'message', role: 'user', content: body.input }];
  if (!Array.isArray(body.input)) throw new Refusal('"input" must be a string or a list of items.');
  const bad = body.input.findIndex((item) => !isObject(item) || !isItem(item));
  if (bad >= 0) throw new Refusal(`input[${bad}] is not a Responses item: one of its fields has the wrong type.`);
  if (!isList(body.tools, isTool)) throw new Refusal('"tools" must be a list of tool declarations.');
  if (!isText(body.instructions)) throw new Refusal('"instructions" must be a string.');
  if (body.previous_response_id) {
    throw new Refusal('The proxy stores no responses. Send the whole history in "input", not "previous_response_id".');
  }
  return { body: body as unknown as ResponsesRequest, encode };
}
