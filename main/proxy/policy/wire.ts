import type { Surface } from '../../contract/delegation.ts';
import { isObject } from '../../contract/objects.ts';

/** JSON as a caller sent it: nothing about its shape is known yet. */
export type Json = Record<string, unknown>;

/** The parts of a Responses request that policy reads. */
export interface RequestBody {
  model?: unknown;
  input?: unknown;
  tools?: unknown;
  tool_choice?: unknown;
  reasoning?: unknown;
  client_metadata?: unknown;
}

/** The namespace of each surface's tools. */
export const COLLABORATION = { v1: 'multi_agent_v1', v2: 'collaboration' } as const satisfies Record<Surface, string>;

/** The v2 tools whose `message` ChatGPT encrypts. */
export const MESSAGE_TOOLS: readonly unknown[] = ['spawn_agent', 'send_message', 'followup_task'];

export const objectsIn = (list: unknown): Json[] => (Array.isArray(list) ? list.filter(isObject) : []);

export const stringOf = (value: unknown): string | null => (typeof value === 'string' && value !== '' ? value : null);

export function parseObject(text: unknown): Json | null {
  if (typeof text !== 'string') return null;
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : null;
  } catch {
    return null;
  }
}

/** The request's tools, with those that Responses Lite carries in its input. */
export const declaredTools = (body: RequestBody): Json[] => [
  ...objectsIn(body.tools),
  ...objectsIn(body.input).flatMap((item) => (item.type === 'additional_tools' ? objectsIn(item.tools) : [])),
];

/** The body with its input items edited: the very same body where `edit` changed none. */
export function editInput<Body extends RequestBody>(body: Body, edit: (item: Json) => Json): Body {
  const { input } = body;
  if (!Array.isArray(input)) return body;
  const edited = input.map((item: unknown) => (isObject(item) ? edit(item) : item));
  return edited.some((item, index) => item !== input[index]) ? { ...body, input: edited } : body;
}

export const inputText = (text: string) => ({ type: 'input_text', text });
