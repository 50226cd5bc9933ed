import type { ThreadEvent } from '../codex/thread-events.ts';
import type { Nesting, OpenStep, Trace } from './trace.ts';

const SUBJECT_CHARS = 200;

/** One activation's sub-agents: where their steps nest, and which results their parent has yet to hear of. */
export class Subagents {
  readonly #trace: Trace;
  readonly #nestings = new Map<string, Nesting>();
  readonly #calls = new Map<string, OpenStep>();
  #unheard: string[] = [];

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
    }
    if (ok === undefined) return;
    this.#calls.delete(item);
    call.end();
    this.#trace.add({ kind: 'tool_result', call: call.id, ok }, '', nesting);
  }

  ended(threadId: string, status: string, error: string | null): void {
    const nesting = this.nesting(threadId);
    const ending = status === 'completed' ? 'done' : status === 'failed' ? 'failed' : 'cut';
    this.#trace.add({ kind: 'end', ending }, error ?? '', nesting);
    if (ending === 'cut') return;
    // Codex itself puts the result into the parent's prompt.
    this.#unheard.push(`Your sub-agent "${nesting.subagent}" ${error ? `stopped: ${error}` : 'has finished.'}`);
  }

  /** The news since the last call. The parent's every request takes it, as that request holds the results. */
  takeNews(): string[] {
    const news = this.#unheard;
    this.#unheard = [];
    return news;
  }
}
