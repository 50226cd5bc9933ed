import type { AppServer } from './app-server.ts';
import type { DynamicToolCallParams, DynamicToolCallResponse, Notification } from './generated/protocol.ts';
import { type ThreadEvent, translate } from './thread-events.ts';

export interface ThreadListener {
  onEvent(threadId: string, event: ThreadEvent): void;
  onToolCall(call: DynamicToolCallParams): Promise<DynamicToolCallResponse>;
}

const boards = new WeakMap<AppServer, Switchboard>();

/** Every thread shares one connection. This sends each notification and tool call to its thread's listener alone. */
export class Switchboard {
  /** The running turn of each thread, listened to or not: a sub-agent's begins before its parent names it. */
  readonly turns = new Map<string, string>();
  readonly listeners = new Map<string, ThreadListener>();
  /** Why the process ended, once it has. */
  exit: string | undefined;

  static of(server: AppServer): Switchboard {
    const board = boards.get(server) ?? new Switchboard(server);
    boards.set(server, board);
    return board;
  }

  private constructor(server: AppServer) {
    server.onNotification((notification) => this.#route(notification));
    server.onToolCall((call) => {
      const listener = this.listeners.get(call.threadId);
      if (!listener) throw new Error('No seat owns this thread.');
      return listener.onToolCall(call);
    });
    server.onRefusedRequest((method, threadId) => {
      const text = `Codex asked for ${method}, which a seat does not get.`;
      if (threadId) this.#send(threadId, { type: 'notice', level: 'warning', text });
    });
    server.onExit((reason) => {
      this.exit = reason;
      const running = [...this.turns.keys()];
      this.turns.clear();
      for (const threadId of running) this.#send(threadId, { type: 'turn-ended', status: 'failed', error: reason });
    });
  }

  #route(notification: Notification): void {
    const { method, params } = notification;
    const threadId = params && 'threadId' in params ? params.threadId : null;
    if (!threadId) return;
    if (method === 'turn/started') this.turns.set(threadId, params.turn.id);
    if (method === 'turn/completed' || method === 'thread/closed') this.turns.delete(threadId);
    const event = translate(notification);
    if (event) this.#send(threadId, event);
  }

  #send(threadId: string, event: ThreadEvent): void {
    this.listeners.get(threadId)?.onEvent(threadId, event);
  }
}
