import { stripVTControlCharacters } from 'node:util';
import { formatDuration } from '../contract/format.ts';
import { lastBytes, OUTPUT_BYTES, OUTPUT_LINES, TRACE_BYTES } from './limits.ts';
import { type Launch, type Process, start } from './sandbox/process.ts';
import type { ToolContext, ToolResult } from './tool.ts';
import type { CommandWatch } from './undo/checkpoints.ts';

const HINTS: [RegExp, string][] = [
  [/\.git\b.*(Read-only file system|Operation not permitted)/, 'To write .git, run it again with git: true.'],
  [
    /Could not resolve host|EAI_AGAIN|ENOTFOUND|ENETUNREACH|Network is unreachable|failure in name resolution/,
    'Commands have no network unless you pass network: true.',
  ],
];

interface CommandOptions {
  handle: number;
  line: string;
  launch: Launch;
  timeoutSeconds: number;
  watch: CommandWatch | undefined;
  /** It has ended by itself, with no tool call there to report it. */
  onUnheardEnd(text: string): void;
}

/** One run of a command line. Each report gives the output since the last. */
export class Command {
  /** Resolves once it has exited and its changes are recorded. */
  readonly ended: Promise<void>;
  readonly #options: CommandOptions;
  readonly #process: Process;
  readonly #startedAt = Date.now();
  readonly #listeners = new Set<(text: string) => void>();
  #unread = '';
  #dropped = false;
  #inBackground = false;
  #stopped: 'cancelled' | 'timed out' | undefined;
  #end: { code: number; at: number } | undefined;

  constructor(options: CommandOptions) {
    this.#options = options;
    this.#process = start(options.launch, (text) => this.#receive(text));
    const timer = setTimeout(() => this.#stop('timed out'), options.timeoutSeconds * 1_000);
    this.ended = this.#process.exit.then(async (code) => {
      clearTimeout(timer);
      const at = Date.now();
      await options.watch?.end();
      this.#end = { code, at };
      if (this.#listeners.size > 0 || this.cancelled) return;
      const tail = this.#unread.slice(-2_000).trim();
      options.onUnheardEnd(`${this.summary}${tail && `\nThe end of its output:\n${stripVTControlCharacters(tail)}`}`);
    });
  }

  get running(): boolean {
    return !this.#end;
  }

  get cancelled(): boolean {
    return this.#stopped === 'cancelled';
  }

  get summary(): string {
    const [first = '', ...more] = this.#options.line.trim().split('\n');
    return `${this.#heading()}: ${first.slice(0, 200)}${more.length > 0 || first.length > 200 ? ' …' : ''}`;
  }

  cancel(): void {
    this.#stop('cancelled');
  }

  /** Waits until it ends, `seconds` pass or `until` aborts, showing its output meanwhile. */
  async attend(seconds: number, context: ToolContext, until: AbortSignal): Promise<void> {
    let shown = 0;
    const show = (text: string) => {
      if (shown < TRACE_BYTES) context.output(stripVTControlCharacters(text.slice(0, TRACE_BYTES - shown)));
      shown += text.length;
    };
    this.#listeners.add(show);
    if (this.running && this.#inBackground) await this.#options.watch?.attend(context.exchange);
    await new Promise<void>((resolve) => {
      const finish = () => {
        clearTimeout(timer);
        until.removeEventListener('abort', finish);
        resolve();
      };
      const timer = setTimeout(finish, until.aborted ? 0 : seconds * 1_000);
      until.addEventListener('abort', finish);
      void this.ended.then(finish);
    });
    this.#inBackground = true;
    if (this.running) await this.#options.watch?.attend(null);
    this.#listeners.delete(show);
  }

  /** `share` is its part of one tool result's room. */
  report(share = 1): ToolResult {
    const output = stripVTControlCharacters(lastBytes(this.#unread, TRACE_BYTES));
    const recent = lastBytes(output, Math.floor(OUTPUT_BYTES * share));
    const lines = recent.trimEnd().split('\n');
    const tail = lines.slice(-OUTPUT_LINES * share);
    const cut = this.#dropped || recent.length < output.length || tail.length < lines.length;
    const text = tail.map(afterLastReturn).join('\n');
    const failed = this.#end && this.#end.code !== 0;
    const parts = [
      `${this.#heading()}.${this.running ? ' Use wait for more, or cancel.' : ''}`,
      cut && '[Earlier output is left out. To see it, filter the output or send it to a file.]',
      text || '[No output.]',
      ...HINTS.map(([symptom, hint]) => failed && symptom.test(text) && `[${hint}]`),
    ];
    this.#unread = '';
    this.#dropped = false;
    const note = this.#end ? (this.#stopped ?? `exit ${this.#end.code}`) : 'running';
    return { text: parts.filter(Boolean).join('\n'), detail: output || undefined, note };
  }

  #heading(): string {
    const time = formatDuration((this.#end?.at ?? Date.now()) - this.#startedAt);
    const state =
      this.#stopped === 'cancelled' ? 'was cancelled' : (this.#stopped ?? `exited with code ${this.#end?.code}`);
    return `Command ${this.#options.handle} ${this.#end ? state : 'is still running'} after ${time}`;
  }

  #receive(text: string): void {
    this.#unread += text;
    this.#dropped ||= this.#unread.length > TRACE_BYTES;
    if (this.#unread.length > 2 * TRACE_BYTES) this.#unread = this.#unread.slice(-TRACE_BYTES);
    for (const listener of this.#listeners) listener(text);
  }

  #stop(why: 'cancelled' | 'timed out'): void {
    if (!this.running) return;
    this.#stopped ??= why;
    this.#process.kill();
  }
}

/** A progress bar draws over itself, and only its last state matters. */
const afterLastReturn = (line: string) => line.replace(/\r$/, '').split('\r').at(-1) ?? '';
