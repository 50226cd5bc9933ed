import type { ThreadEvent } from '../codex/thread-events.ts';
import type { Nesting, OpenStep, Trace } from './trace.ts';

const SUBJECT_CHARS = 200;
const REPORT_CHARS = 50_000;

/** One activation's sub-agents: where their steps nest, and which results their parent has yet to hear of. */
export class Subagents {
  readonly #trace: Trace;
  readonly #nestings = new Map<string, Nesting>();
  readonly #calls = new Map<string, OpenStep>();
  readonly #reports = new Map<string, string>();
  /** The threads of the seat's own v2 sub-agents. */
  readonly #named = new Set<string>();
  /** `reporter` is set where a prompt of the seat's shows by that name whether it holds the result. */
  #unheard: { text: string; reporter?: string }[] = [];

  constructor(trace: Trace) {
    this.#trace = trace;
  }

  nesting(threadId: string): Nesting {
    const nesting = this.#nestings.get(threadId) ?? { subagent: `agent ${this.#nestings.size + 1}` };
    this.#nestings.set(threadId, nesting);
    return nesting;
  }

  /** Traces a call of a collaboration tool, made by the seat or, at `nesting`, by one of its sub-agents. */
  delegation(
    { item, tool, subject, ok, child, name }: Extract<ThreadEvent, { type: 'delegation' }>,
    nesting?: Nesting,
  ): void {
    const body = {
      kind: 'tool_call',
      tool,
      subject: subject.slice(0, SUBJECT_CHARS),
      input: { task: subject },
    } as const;
    const call = this.#calls.get(item) ?? this.#trace.begin(body, '', nesting);
    this.#calls.set(item, call);
    if (child) {
      const known = this.nesting(child);
      known.parent ??= call.id;
      known.subagent = name ?? known.subagent;
      if (name && !nesting) this.#named.add(child);
    }
    if (ok === undefined) return;
    this.#calls.delete(item);
    call.end();
    this.#trace.add({ kind: 'tool_result', call: call.id, ok }, '', nesting);
  }

  /** A sub-agent's last text is its report. */
  wrote(threadId: string, text: string): void {
    this.#reports.set(threadId, text.length > REPORT_CHARS ? `${text.slice(0, REPORT_CHARS)}… (cut)` : text);
  }

  ended(threadId: string, status: string, error: string | null): void {
    const nesting = this.nesting(threadId);
    const ending = status === 'completed' ? 'done' : status === 'failed' ? 'failed' : 'cut';
    this.#trace.add({ kind: 'end', ending }, error ?? '', nesting);
    const report = this.#reports.get(threadId);
    this.#reports.delete(threadId);
    if (ending === 'cut') return;
    // On the v2 surface Codex keeps its own copy out of a turn's first prompt, which may be the turn's only one.
    const outcome = error ? `stopped: ${error}` : `has finished.${report ? ` Its report:\n\n${report}` : ''}`;
    const reporter = this.#named.has(threadId) ? nesting.subagent : undefined;
    this.#unheard.push({ text: `Your sub-agent "${nesting.subagent}" ${outcome}`, reporter });
  }

  /** A prompt of the seat's holds these v2 sub-agents' results. One that ended as the prompt was made is not among them. */
  prompted(reporters: string[]): void {
    this.#unheard = this.#unheard.filter(({ reporter }) => !reporter || !reporters.includes(reporter));
  }

  /** The seat's turn goes on. On v1 Codex then puts in each result so far, and keeps the turn going for a late one. */
  promptedAgain(): void {
    this.#unheard = this.#unheard.filter(({ reporter }) => reporter);
  }

  /** The results that have reached no prompt of the seat's. */
  takeNews(): string[] {
    return this.#unheard.splice(0).map(({ text }) => text);
  }
}
