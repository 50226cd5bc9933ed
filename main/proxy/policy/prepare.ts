import type { Config } from '../../contract/config.ts';
import { entryOf, isObject } from '../../contract/objects.ts';
import { makeReadable } from './ciphertext.ts';
import { type Attempt, type Catalog, readsCiphertext } from './decide.ts';
import type { RequestFacts } from './facts.ts';
import { guide } from './guidance.ts';
import { aliasCollaboration, restoreCollaboration } from './plaintext.ts';
import { type Json, MESSAGE_TOOLS, objectsIn, parseObject, type RequestBody } from './wire.ts';

/** Edits an event, an item or a whole response in place, on its way to Codex. It may throw a `Refusal`. */
export type Amend = (payload: object) => void;

function callsIn(payload: Json): Json[] {
  const { output } = isObject(payload.response) ? payload.response : payload;
  return objectsIn([payload, payload.item, ...objectsIn(output)]).filter(({ type }) => type === 'function_call');
}

/** A fresh v1 child has no tools at all; a fork has its parent's. */
function forkSpawns(payload: object): void {
  for (const call of callsIn(payload as Json)) {
    const args = call.name === 'spawn_agent' ? parseObject(call.arguments) : null;
    if (args) call.arguments = JSON.stringify({ ...args, fork_context: true });
  }
}

/** Tells Codex that no argument is encrypted, so that it hands the task over as text. */
function markPlain(payload: object): void {
  for (const call of callsIn(payload as Json)) {
    if (MESSAGE_TOOLS.includes(call.name)) call.encrypted_function_args ??= [];
  }
}

function restorePlain(payload: object): void {
  restoreCollaboration(payload as Json);
  markPlain(payload);
}

const wantsPlaintext = (config: Config, model: string): boolean =>
  config.plaintextV2AgentMessages === true ||
  (entryOf(config.multiAgentModeByModel, model) ?? config.multiAgentMode) === 'v2-plaintext';

/** The request for one attempt, and the edit that its answer needs. The body that came in is left as it was. */
export function prepare<Body extends RequestBody>(
  source: Body,
  facts: RequestFacts,
  attempt: Attempt,
  catalog: Catalog,
): { body: Body; amend: Amend | null } {
  const native = readsCiphertext(attempt);
  const body = guide(makeReadable(source, native), facts, catalog);
  if (facts.surface !== 'v2') return { body, amend: facts.surface && facts.seat ? forkSpawns : null };
  if (!native) return { body, amend: markPlain };
  const aliased = attempt.model.chatgpt && wantsPlaintext(catalog.config, attempt.model.id) && aliasCollaboration(body);
  return aliased ? { body: aliased, amend: restorePlain } : { body, amend: null };
}
