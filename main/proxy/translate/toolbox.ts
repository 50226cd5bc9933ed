import { hashOf } from '../../store/hash.ts';
import type { Json } from '../policy/wire.ts';
import type { ResponsesRequest, ToolSpec } from '../request.ts';
import { plainSchema } from './schema.ts';

/** Where Responses Lite keeps the tools that have no namespace. */
export const OWN_NAMESPACE = 'functions';

/** A name that every provider accepts. */
const PLAIN_NAME = /^[A-Za-z_][\w-]{0,63}$/;

const FREEFORM_SCHEMA = {
  type: 'object',
  properties: { input: { type: 'string', description: 'The whole input, as plain text.' } },
  required: ['input'],
};

/** A tool as Codex knows it. */
export interface Identity {
  type: 'function' | 'custom' | 'tool_search';
  name: string;
  namespace?: string;
}

/** A tool as a provider is offered it. */
export interface FunctionTool {
  name: string;
  description: string;
  schema: Json;
}

const keyOf = (name: string, namespace?: string) =>
  namespace && namespace !== OWN_NAMESPACE ? `${namespace}\0${name}` : name;

function describe({ type, description = '', format }: ToolSpec): string {
  if (type !== 'custom') return description ?? '';
  const grammar = format?.definition
    ? `\nThat text must follow this ${format.syntax} grammar:\n${format.definition}`
    : '';
  return `${description}\n\nHere this tool is called as a function: put the raw text in its "input" string.${grammar}`;
}

/** Every kind of tool that Codex declares, as plain functions with plain names, and the way back. */
export class Toolbox {
  readonly functions: FunctionTool[] = [];
  /** Tools that only OpenAI's servers can run. */
  readonly omitted = new Set<string>();
  readonly #aliases = new Map<string, string>();
  readonly #identities = new Map<string, Identity>();

  constructor(body: ResponsesRequest) {
    this.#declare(body.tools ?? []);
    for (const { tools } of body.input) if (tools) this.#declare(tools);
  }

  /** The provider's name for a tool. It depends on nothing but the tools, so that it lasts from request to request. */
  aliasOf(name: string, namespace?: string): string {
    const key = keyOf(name, namespace);
    const known = this.#aliases.get(key);
    if (known) return known;
    const joined = key.replace('\0', '__');
    if (PLAIN_NAME.test(joined) && !this.#identities.has(joined)) return joined;
    // The end of a name says more than its start.
    return `t${hashOf(key).slice(0, 10)}_${joined.replace(/[^\w-]/g, '_').slice(-52)}`;
  }

  /** Models drop a namespace, or join it with a dot. A name that fits no one tool is left for Codex to refuse. */
  identify(alias: string): Identity {
    const exact = this.#identities.get(alias);
    if (exact) return exact;
    const fitting = [...this.#identities.values()].filter(
      ({ name, namespace = OWN_NAMESPACE }) => alias === name || alias === `${namespace}.${name}`,
    );
    return (fitting.length === 1 && fitting[0]) || { type: 'function', name: alias };
  }

  #declare(tools: ToolSpec[], namespace?: string): void {
    for (const tool of tools) {
      const { type } = tool;
      const name = tool.name ?? type;
      if (type === 'namespace') this.#declare(tool.tools ?? [], name);
      else if (type !== 'function' && type !== 'custom' && type !== 'tool_search') this.omitted.add(type);
      else if (!this.#aliases.has(keyOf(name, namespace))) {
        const alias = this.aliasOf(name, namespace);
        const schema = type === 'custom' ? FREEFORM_SCHEMA : plainSchema(tool.parameters);
        this.#aliases.set(keyOf(name, namespace), alias);
        this.#identities.set(alias, { type, name, namespace: namespace === OWN_NAMESPACE ? undefined : namespace });
        this.functions.push({ name: alias, description: describe(tool), schema });
      }
    }
  }
}
