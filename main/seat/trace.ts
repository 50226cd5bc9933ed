import type { Agent, TraceDetail } from '../contract/agent.ts';
import type { Step, StepBody, StepHead } from '../contract/trace.ts';
import { briefOf } from '../store/steps.ts';
import type { Parts } from './table.ts';

const DELTA_MS = 100;
const KEPT_CHARS: Record<TraceDetail, number> = { full: 1024 * 1024, short: 280, omit: 0 };
/** A running command's step holds only its latest output; its result holds the rest. */
const LIVE_OUTPUT_CHARS = { most: 32_000, kept: 4_000 };

/** Where a step nests: under a spawn or a `compose`. */
export type Nesting = Pick<StepHead, 'parent' | 'subagent'>;

export interface OpenStep {
  readonly id: number;
  readonly text: string;
  append(text: string): void;
  end(change?: Partial<StepBody> & { text?: string }): void;
}

/** Records one activation's steps and streams them, fragments merged into one step for each block. */
export class Trace {
  readonly #parts: Pick<Parts, 'steps' | 'emit'>;
  readonly #head: Pick<StepHead, 'room' | 'exchange' | 'seat'>;
  readonly #policy: Agent['trace'];
  readonly #open = new Set<OpenStep>();
  readonly #warned = new Set<string>();
  /** For each step that has grown, how much of its text was sent; null where it must be sent whole. */
  readonly #sent = new Map<Step, number | null>();
  #timer: NodeJS.Timeout | undefined;

  constructor(parts: Pick<Parts, 'steps' | 'emit'>, room: string, exchange: number, agent: Agent) {
    this.#parts = parts;
    this.#head = { room, exchange, seat: agent.name };
    this.#policy = agent.trace;
  }

  add(body: StepBody, text = '', nesting?: Nesting): void {
    const step = this.#make(body, text, nesting);
    this.#publish({ ...step, endedAt: step.at });
  }

  notice(level: 'info' | 'warning', text: string, nesting?: Nesting): void {
    if (level === 'warning' && this.#warned.has(text)) return;
    this.#warned.add(text);
    this.add({ kind: 'notice', level }, text, nesting);
  }

  begin(body: StepBody, text = '', nesting?: Nesting): OpenStep {
    const step = this.#make(body, text, nesting);
    const open: OpenStep = {
      id: step.id,
      get text() {
        return step.text;
      },
      append: (more) => this.#append(step, more),
      end: (change) => {
        if (step.endedAt !== undefined) return;
        this.#open.delete(open);
        Object.assign(step, change, { endedAt: Date.now() });
        step.text = this.#keep(step, step.text);
        this.#publish(step);
      },
    };
    // The proxy ends a request's step, even after a cut.
    if (body.kind !== 'request') this.#open.add(open);
    this.#publish(step);
    return open;
  }

  endAll(): void {
    for (const step of this.#open) step.end();
  }

  #make(body: StepBody, text: string, nesting?: Nesting): Step {
    return {
      id: this.#parts.steps.nextId(),
      ...this.#head,
      ...nesting,
      at: Date.now(),
      ...body,
      text: this.#keep(body, text),
    };
  }

  #keep({ kind }: StepBody, text: string): string {
    const isOutput = kind === 'tool_call' || kind === 'tool_result';
    const detail = kind === 'thinking' ? this.#policy.thinking : isOutput ? this.#policy.toolOutput : 'full';
    return text.length > KEPT_CHARS[detail] ? text.slice(0, KEPT_CHARS[detail]) : text;
  }

  #append(step: Step, more: string): void {
    if (step.endedAt !== undefined) return;
    if (!this.#sent.has(step)) this.#sent.set(step, step.text.length);
    let text = step.text + more;
    if (step.kind === 'tool_call' && text.length > LIVE_OUTPUT_CHARS.most) {
      text = text.slice(-LIVE_OUTPUT_CHARS.kept);
      this.#sent.set(step, null);
    }
    step.text = this.#keep(step, text);
    this.#timer ??= setTimeout(() => this.#sendDeltas(), DELTA_MS);
  }

  #sendDeltas(): void {
    this.#timer = undefined;
    for (const [step, offset] of this.#sent) {
      if (offset === null) this.#publish(step);
      else if (offset < step.text.length) {
        this.#parts.emit({ type: 'step.delta', room: step.room, id: step.id, offset, text: step.text.slice(offset) });
      }
    }
    this.#sent.clear();
  }

  #publish(step: Step): void {
    this.#sent.delete(step);
    this.#parts.steps.save(step);
    this.#parts.emit({ type: 'step', step: { ...briefOf(step) } });
  }
}
