import type { IncomingHttpHeaders } from 'node:http';
import type { Surface } from '../../contract/delegation.ts';
import { isObject } from '../../contract/objects.ts';
import type { RequestRow } from '../../contract/usage.ts';
import { isUnreadable } from './ciphertext.ts';
import { declaredTools, type Json, objectsIn, parseObject, type RequestBody, stringOf } from './wire.ts';

/** All that policy knows of a request. */
export interface RequestFacts {
  model: string;
  /** The effort that was chosen. */
  effort: string | null;
  /** What Codex sent for it, which differs for `ultra` and `persistent`. */
  wireEffort: string | null;
  threadId: string | null;
  parentThreadId: string | null;
  purpose: RequestRow['purpose'];
  subagent: boolean;
  /** False for any other caller, such as the person's own Codex. */
  seat: boolean;
  /** The collaboration tools on offer. */
  surface: Surface | null;
  /** Whether it holds an agent message that only ChatGPT can read. */
  encryptedTask: boolean;
  /** The v2 sub-agents, by task name, whose results came in since the model last wrote. */
  reporters: string[];
}

const METADATA = 'x-codex-turn-metadata';
const RESULT = 'Message Type: FINAL_ANSWER';
const V1_TOOLS: readonly unknown[] = ['send_input', 'resume_agent', 'close_agent'];
const V2_TOOLS: readonly unknown[] = ['send_message', 'followup_task', 'interrupt_agent', 'list_agents'];

/** Goes by the company that `spawn_agent` keeps: the namespace can be renamed, and older releases have none. */
function surfaceOf(tools: Json[]): Surface | null {
  const groups = [tools, ...tools.flatMap((tool) => (tool.type === 'namespace' ? [objectsIn(tool.tools)] : []))];
  const group = groups.find((members) => members.some(({ name }) => name === 'spawn_agent')) ?? [];
  if (group.some(({ name }) => V1_TOOLS.includes(name))) return 'v1';
  return group.some(({ name }) => V2_TOOLS.includes(name)) ? 'v2' : null;
}

function purposeOf(kind: unknown, marker: string | null, last: Json | undefined): RequestFacts['purpose'] {
  if (kind === 'compaction' || marker === 'compact' || last?.type === 'compaction_trigger') return 'compaction';
  // Reviews and memory consolidation carry a sub-agent marker of their own.
  return (kind ?? 'turn') === 'turn' && (marker ?? 'collab_spawn') === 'collab_spawn' ? 'turn' : 'other';
}

function reportersIn(items: Json[]): string[] {
  const lastWritten = items.findLastIndex(({ role, type }) => role === 'assistant' || type === 'function_call');
  return items.slice(lastWritten + 1).flatMap(({ type, author, content }) => {
    const isResult = type === 'agent_message' && stringOf(objectsIn(content)[0]?.text)?.startsWith(RESULT);
    return (isResult && stringOf(author)?.split('/').at(-1)) || [];
  });
}

export function readFacts(headers: IncomingHttpHeaders, body: RequestBody, seat: boolean): RequestFacts {
  const mirrored = isObject(body.client_metadata) ? body.client_metadata[METADATA] : undefined;
  const metadata = parseObject(headers[METADATA] ?? mirrored) ?? {};
  const marker = stringOf(headers['x-openai-subagent']);
  const items = objectsIn(body.input);
  const wireEffort = isObject(body.reasoning) ? stringOf(body.reasoning.effort) : null;
  const chosen = metadata.reasoning_effort;
  return {
    model: stringOf(body.model) ?? '',
    effort: wireEffort && (chosen === 'ultra' || chosen === 'persistent') ? chosen : wireEffort,
    wireEffort,
    threadId: stringOf(headers['thread-id'] ?? metadata.thread_id),
    parentThreadId: stringOf(headers['x-codex-parent-thread-id'] ?? metadata.parent_thread_id),
    purpose: purposeOf(metadata.request_kind, marker, items.at(-1)),
    subagent: marker === 'collab_spawn' || metadata.subagent_kind === 'thread_spawn',
    seat,
    surface: surfaceOf(declaredTools(body)),
    encryptedTask: items.some(isUnreadable),
    reporters: reportersIn(items),
  };
}
