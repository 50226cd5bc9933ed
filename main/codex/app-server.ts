import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';
import { version } from '../../package.json';
import { messageOf } from '../contract/refusal.ts';
import type { DynamicToolCallParams, DynamicToolCallResponse, Notification, Requests } from './generated/protocol.ts';
import { splitLines } from './lines.ts';

const METHOD_NOT_FOUND = -32601;
const INTERNAL_ERROR = -32603;
const STDERR_KEPT = 2_000;
const START_DEADLINE_MS = 30_000;
const EXIT_DEADLINE_MS = 2_000;
/** A process group of its own keeps a terminal's Ctrl-C from ending Codex before we have stopped its turns. */
const OWN_GROUP = process.platform !== 'win32';

/** Codex's "no" to one request. The process lives on. */
export class RpcError extends Error {
  override readonly name = 'RpcError';
  readonly code: number;

  constructor(code: number, message: string) {
    super(message);
    this.code = code;
  }
}

interface Launch {
  command: string;
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
}

type ToolHandler = (call: DynamicToolCallParams) => DynamicToolCallResponse | Promise<DynamicToolCallResponse>;

interface Frame {
  id?: number | string;
  method?: string;
  params?: { threadId?: string };
  result?: unknown;
  error?: { code: number; message: string };
}

/** Null for a line that is no frame, such as a wrapper script's banner or the last words of a dying process. */
function parseFrame(line: string): Frame | null {
  try {
    return JSON.parse(line);
  } catch {
    return null;
  }
}

function listen<Listener>(listeners: Set<Listener>, listener: Listener): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** The words of a notification that warns, or null for any other. */
export function warningOf({ method, params }: Notification): string | null {
  if (method === 'warning') return params.message;
  if (method !== 'configWarning' && method !== 'deprecationNotice') return null;
  return params.details ? `${params.summary} ${params.details}` : params.summary;
}

/** One `codex app-server` process, over JSON-RPC on its standard streams. It ends when its input does, so with us. */
export class AppServer {
  /** What Codex warned of about itself, rather than about one thread. */
  readonly warnings: string[] = [];
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #ended: Promise<void>;
  readonly #pending = new Map<Frame['id'], { resolve(result: never): void; reject(error: Error): void }>();
  readonly #onNotification = new Set<(notification: Notification) => void>();
  readonly #onRefusedRequest = new Set<(method: string, threadId: string | null) => void>();
  readonly #onExit = new Set<(reason: string) => void>();
  #onToolCall: ToolHandler | undefined;
  #lastId = 0;
  #stderr = '';
  #closeReason: string | undefined;
  #exitReason: string | undefined;

  static async start(launch: Launch): Promise<AppServer> {
    const server = new AppServer(launch);
    const deadline = setTimeout(() => server.close('Codex did not answer within 30 s of starting.'), START_DEADLINE_MS);
    try {
      await server.request('initialize', {
        clientInfo: { name: 'roundtable', title: 'Roundtable', version },
        capabilities: { experimentalApi: true, requestAttestation: false },
      });
      server.#send({ method: 'initialized' });
      return server;
    } catch (error) {
      await server.close();
      throw error;
    } finally {
      clearTimeout(deadline);
    }
  }

  private constructor({ command, args, cwd, env }: Launch) {
    const child = spawn(command, args, { cwd, env, windowsHide: true, detached: OWN_GROUP });
    this.#child = child;
    child.stdout.setEncoding('utf8').on(
      'data',
      splitLines((line) => this.#receive(line)),
    );
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.#stderr = (this.#stderr + text).slice(-STDERR_KEPT);
    });
    // A write to a dead process fails, and its exit says why.
    child.stdin.on('error', () => {});
    this.#ended = new Promise<string>((resolve) => {
      child.on('error', (error) => resolve(`Codex could not start: ${error.message}.`));
      child.on('close', (code, signal) => {
        const how = signal ? `was stopped by ${signal}` : `exited with code ${code}`;
        resolve(this.#closeReason ?? `Codex ${how}. ${stripVTControlCharacters(this.#stderr)}`.trim());
      });
    }).then((reason) => this.#end(reason));
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  request<Method extends keyof Requests>(
    method: Method,
    params: Requests[Method]['params'],
  ): Promise<Requests[Method]['result']> {
    return new Promise((resolve, reject) => {
      if (this.#exitReason !== undefined) return reject(new Error(this.#exitReason));
      const id = ++this.#lastId;
      this.#pending.set(id, { resolve, reject });
      this.#send({ id, method, params });
    });
  }

  /** Codex also sends methods that the type leaves out: ignore those. */
  onNotification(listener: (notification: Notification) => void): () => void {
    return listen(this.#onNotification, listener);
  }

  /** One handler answers the tool calls of every thread. */
  onToolCall(handler: ToolHandler): void {
    this.#onToolCall = handler;
  }

  /** Told of each other request of Codex's, such as an approval, after it was answered with an error. */
  onRefusedRequest(listener: (method: string, threadId: string | null) => void): () => void {
    return listen(this.#onRefusedRequest, listener);
  }

  /** Told once, however the process ended, and at once if it already has. */
  onExit(listener: (reason: string) => void): () => void {
    if (this.#exitReason !== undefined) listener(this.#exitReason);
    return listen(this.#onExit, listener);
  }

  async close(reason = 'Codex was shut down.'): Promise<void> {
    this.#closeReason ??= reason;
    this.#child.stdin.end();
    const deadline = setTimeout(() => this.#kill(), EXIT_DEADLINE_MS);
    await this.#ended;
    clearTimeout(deadline);
  }

  /** The whole group: a version manager's shim would leave Codex behind, holding the streams open. */
  #kill(): void {
    const { pid } = this.#child;
    try {
      if (pid) process.kill(OWN_GROUP ? -pid : pid, 'SIGKILL');
    } catch {
      // It has just ended.
    }
  }

  #send(frame: object): void {
    // Codex's parser refuses half a surrogate pair, and could not tell which request held it.
    const line = JSON.stringify(frame).replace(/\\\\|\\ud[89a-f][0-9a-f]{2}/g, (match) =>
      match.length === 2 ? match : '\uFFFD',
    );
    this.#child.stdin.write(`${line}\n`);
  }

  #receive(line: string): void {
    const frame = parseFrame(line);
    if (!frame) return;
    if (frame.method === undefined) this.#settle(frame);
    else if (frame.id === undefined) this.#notify(frame as Notification);
    else void this.#answer(frame.id, frame.method, frame.params);
  }

  #settle({ id, result, error }: Frame): void {
    const pending = this.#pending.get(id);
    this.#pending.delete(id);
    if (error) pending?.reject(new RpcError(error.code, error.message));
    else pending?.resolve(result as never);
  }

  #notify(notification: Notification): void {
    const warning = warningOf(notification);
    const ofThread = notification.method === 'warning' && notification.params.threadId;
    if (warning && !ofThread && !this.warnings.includes(warning)) this.warnings.push(warning);
    for (const listener of this.#onNotification) listener(notification);
  }

  /** Silence would hang the turn, so every request gets an answer. */
  async #answer(id: Frame['id'], method: string, params: Frame['params']): Promise<void> {
    if (method !== 'item/tool/call' || !this.#onToolCall) {
      this.#send({ id, error: { code: METHOD_NOT_FOUND, message: `Roundtable does not answer ${method}.` } });
      for (const listener of this.#onRefusedRequest) listener(method, params?.threadId ?? null);
      return;
    }
    try {
      this.#send({ id, result: await this.#onToolCall(params as DynamicToolCallParams) });
    } catch (error) {
      this.#send({ id, error: { code: INTERNAL_ERROR, message: messageOf(error) } });
    }
  }

  #end(reason: string): void {
    this.#exitReason = reason;
    for (const { reject } of this.#pending.values()) reject(new Error(reason));
    this.#pending.clear();
    for (const listener of this.#onExit) listener(reason);
  }
}
