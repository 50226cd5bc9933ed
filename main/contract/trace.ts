import type { Ending } from './journal.ts';
import type { RequestRow } from './usage.ts';

export type StepBody =
  | { kind: 'pass'; model: string; effort: string | null }
  /** `text` is what the seat was given to read. */
  | { kind: 'input' }
  | { kind: 'steer'; consumed: boolean }
  | { kind: 'thread'; threadId: string; resumed: boolean; tools: string[] }
  | { kind: 'request'; request: RequestRow }
  | { kind: 'thinking' }
  | { kind: 'text' }
  /** `subject` is the path, pattern or command. While a command runs, `text` is its output so far. */
  | { kind: 'tool_call'; tool: string; subject: string; input: unknown }
  /** `call` is the id of its `tool_call`, `note` a few words such as "41 lines", `image` an attachment's id. */
  | { kind: 'tool_result'; call: number; ok: boolean; note?: string; added?: number; removed?: number; image?: string }
  /** What the room did with a say: the seq that it got, or null when it was missed or kept out. */
  | { kind: 'room'; seq: number | null }
  | { kind: 'approval'; granted: boolean | null }
  | { kind: 'notice'; level: 'info' | 'warning' }
  | { kind: 'end'; ending: Ending };

export interface StepHead {
  /** Rises with time, over all rooms. */
  id: number;
  room: string;
  exchange: number;
  seat: string;
  /** The `tool_call` of the spawn or the `compose` that this step belongs to. */
  parent?: number;
  /** The sub-agent that took this step. */
  subagent?: string;
  at: number;
  /** Absent while the step is still going. */
  endedAt?: number;
  text: string;
  /** Set where a list shortened `text` or `input`; `trace.step` gives all of it. */
  clipped?: boolean;
}

export type Step<Kind extends StepBody['kind'] = StepBody['kind']> = StepHead & Extract<StepBody, { kind: Kind }>;
