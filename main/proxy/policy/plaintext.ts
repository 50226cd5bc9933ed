import { isObject } from '../../contract/objects.ts';
import { Refusal } from '../../contract/refusal.ts';
import { COLLABORATION, editInput, type Json, MESSAGE_TOOLS, objectsIn, type RequestBody } from './wire.ts';

// ChatGPT encrypts the `message` of three tools in the `collaboration` namespace, and reserves their names and schemas.
// Under other names they are ordinary tools, whose arguments come back as plain text.

const PREFIX = 'roundtable_';
const NAMESPACE_ALIAS = `${PREFIX}agents`;
const ALIASES: readonly unknown[] = [NAMESPACE_ALIAS, ...MESSAGE_TOOLS.map((name) => `${PREFIX}${name}`)];
const MAX_IDENTITIES = 10_000;

/** The fields under which a request or a response nests tools, calls and references to them. */
const NESTING = ['response', 'item', 'input', 'output', 'tools', 'tool_choice'];

function* identitiesIn(node: Json): Generator<Json> {
  yield node;
  for (const field of NESTING) {
    const value = node[field];
    for (const child of isObject(value) ? [value] : objectsIn(value)) yield* identitiesIn(child);
  }
}

const isCollaboration = ({ type, name }: Json): boolean => type === 'namespace' && name === COLLABORATION.v2;
const aliasOf = (name: unknown): unknown => (MESSAGE_TOOLS.includes(name) ? `${PREFIX}${name}` : name);

function openTool(tool: Json): Json {
  if (!MESSAGE_TOOLS.includes(tool.name)) return tool;
  const copy = structuredClone(tool);
  const properties = isObject(copy.parameters) ? copy.parameters.properties : undefined;
  if (isObject(properties) && isObject(properties.message)) delete properties.message.encrypted;
  return { ...copy, name: aliasOf(tool.name) };
}

/** Renames a declaration, a call or a tool choice, and those in its own list of tools. */
function alias(node: Json): Json {
  if (isCollaboration(node)) return { ...node, name: NAMESPACE_ALIAS, tools: objectsIn(node.tools).map(openTool) };
  if (node.namespace === COLLABORATION.v2) {
    const { encrypted_function_args: _, ...call } = node;
    return { ...call, namespace: NAMESPACE_ALIAS, name: aliasOf(node.name) };
  }
  return Array.isArray(node.tools) ? { ...node, tools: objectsIn(node.tools).map(alias) } : node;
}

/** The request under the private names, or null where it is not eligible or already uses one of them. */
export function aliasCollaboration<Body extends RequestBody>(body: Body): Body | null {
  const identities = [...identitiesIn(body as Json)];
  const eligible = identities.some(
    (tool) => isCollaboration(tool) && objectsIn(tool.tools).some(({ name }) => name === 'spawn_agent'),
  );
  if (!eligible || identities.some(({ name, namespace }) => ALIASES.includes(name) || ALIASES.includes(namespace))) {
    return null;
  }
  return {
    ...editInput(body, alias),
    ...(Array.isArray(body.tools) && { tools: objectsIn(body.tools).map(alias) }),
    ...(isObject(body.tool_choice) && { tool_choice: alias(body.tool_choice) }),
  };
}

/** Gives Codex its own names back, in place. */
export function restoreCollaboration(payload: Json): void {
  let count = 0;
  for (const node of identitiesIn(payload)) {
    if (++count > MAX_IDENTITIES) {
      throw new Refusal(`ChatGPT's answer names over ${MAX_IDENTITIES} tools and calls, so it was not passed on.`);
    }
    if (node.namespace === NAMESPACE_ALIAS) node.namespace = COLLABORATION.v2;
    if (node.name === NAMESPACE_ALIAS) node.name = COLLABORATION.v2;
    else if (ALIASES.includes(node.name)) {
      node.name = String(node.name).slice(PREFIX.length);
      if (node.type === 'function_call') node.namespace = COLLABORATION.v2;
    }
  }
}
