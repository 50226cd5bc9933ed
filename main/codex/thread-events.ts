import { warningOf } from './app-server.ts';
import type { Notification, ThreadItem } from './generated/protocol.ts';

export type Block = 'text' | 'thinking';

/** Codex's notifications about one thread, in our own words. */
export type ThreadEvent =
  /** The input with this id is now in the model's prompt. */
  | { type: 'echo'; clientId: string }
  | { type: 'delta'; block: Block; item: string; text: string }
  | { type: 'block'; block: Block; item: string; text: string }
  | { type: 'called' }
  /** A model response has ended. */
  | { type: 'responded' }
  /** A call of a collaboration tool. `child` is the thread that it spawned or reached. */
  | { type: 'delegation'; item: string; tool: string; subject: string; ok?: boolean; child?: string; name?: string }
  | { type: 'notice'; level: 'info' | 'warning'; text: string }
  | { type: 'turn-ended'; status: string; error: string | null };

const WARNING_CHARS = 2_000;
const warning = (text: string): ThreadEvent => ({
  type: 'notice',
  level: 'warning',
  text: text.slice(0, WARNING_CHARS),
});

export function translate(notification: Notification): ThreadEvent | undefined {
  const { method, params } = notification;
  switch (method) {
    case 'item/agentMessage/delta':
      return { type: 'delta', block: 'text', item: params.itemId, text: params.delta };
    case 'item/reasoning/summaryTextDelta':
    case 'item/reasoning/textDelta':
      return { type: 'delta', block: 'thinking', item: params.itemId, text: params.delta };
    case 'item/reasoning/summaryPartAdded':
      return params.summaryIndex > 0
        ? { type: 'delta', block: 'thinking', item: params.itemId, text: '\n\n' }
        : undefined;
    case 'item/started':
      if (params.item.type === 'collabAgentToolCall') return delegation(params.item);
      return params.item.type === 'dynamicToolCall' ? { type: 'called' } : undefined;
    case 'item/completed':
      return completed(params.item);
    case 'thread/tokenUsage/updated':
      return { type: 'responded' };
    case 'turn/completed':
      return { type: 'turn-ended', status: params.turn.status, error: params.turn.error?.message ?? null };
    case 'error':
      return params.willRetry ? warning(params.error.message) : undefined;
    default: {
      const text = warningOf(notification);
      return text ? warning(text) : undefined;
    }
  }
}

function completed(item: ThreadItem): ThreadEvent | undefined {
  switch (item.type) {
    case 'userMessage':
      return item.clientId ? { type: 'echo', clientId: item.clientId } : undefined;
    case 'agentMessage':
      return { type: 'block', block: 'text', item: item.id, text: item.text };
    case 'reasoning': {
      const parts = item.summary.length > 0 ? item.summary : item.content;
      return { type: 'block', block: 'thinking', item: item.id, text: parts.join('\n\n') };
    }
    case 'collabAgentToolCall':
      return { ...delegation(item), ok: item.status === 'completed' };
    case 'subAgentActivity': {
      if (item.kind === 'completed') return undefined;
      const tool = { started: 'spawn_agent', interacted: 'send_message', interrupted: 'interrupt_agent' }[item.kind];
      const name = item.agentPath.split('/').at(-1) ?? item.agentPath;
      return { type: 'delegation', item: item.id, tool, subject: name, ok: true, child: item.agentThreadId, name };
    }
    case 'contextCompaction':
      return { type: 'notice', level: 'info', text: 'The context was nearly full, and was compacted.' };
    case 'dynamicToolCall':
      return undefined;
    default:
      return warning(`Codex reported an item of the type ${item.type}, which a sealed seat should not have.`);
  }
}

const delegation = (item: Extract<ThreadItem, { type: 'collabAgentToolCall' }>) => ({
  type: 'delegation' as const,
  item: item.id,
  tool: item.tool === 'wait' ? 'wait_agent' : item.tool.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
  subject: item.prompt ?? '',
  child: item.tool === 'spawnAgent' ? item.receiverThreadIds[0] : undefined,
});
