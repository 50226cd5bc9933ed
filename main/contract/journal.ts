import { z } from 'zod';
import { Agent } from './agent.ts';
import { RoomBudgets } from './budgets.ts';
import { Failure } from './failure.ts';

export const MAX_MESSAGE_BYTES = 256 * 1024;
export const MAX_IMAGE_BYTES = 20 * 1024 * 1024;

export const Grant = z.enum(['network', 'git', 'unsandboxed']);
export type Grant = z.output<typeof Grant>;

export const RoomSettings = z.object({
  name: z.string().trim().min(1).max(120),
  workspace: z.string(),
  goal: z.string().max(8_000),
  budgets: RoomBudgets,
  /** The seat that summarizes each closed exchange. */
  summaryWriter: z.string().nullable(),
  /** Paths outside the workspace that commands may read. */
  readPaths: z.array(z.string()),
  /** What the person has approved for good. */
  grants: z.array(Grant),
  archived: z.boolean(),
  /** The models are a script. */
  demo: z.boolean(),
});
export type RoomSettings = z.output<typeof RoomSettings>;

export const Attachment = z.object({ id: z.string().regex(/^[0-9a-f]{64}\.(png|jpeg|gif|webp)$/), name: z.string() });
export type Attachment = z.output<typeof Attachment>;

export const Outcome = z.enum(['cancelled', 'failed', 'awaiting', 'complete']);
export type Outcome = z.output<typeof Outcome>;

export const Pause = z.object({
  /** `held` is the pause of every room at once. */
  cause: z.enum(['person', 'held', 'budget', 'daily-budget', 'limit', 'length', 'interrupted']),
  reason: z.string(),
  resetsAt: z.number().optional(),
});
export type Pause = z.output<typeof Pause>;

export const Ending = z.enum(['done', 'cut', 'paused', 'interrupted', 'failed']);
export type Ending = z.output<typeof Ending>;

const seq = z.number().int().nonnegative();
const names = z.array(z.string());
const body = <Kind extends string, Shape extends z.ZodRawShape>(kind: Kind, shape: Shape) =>
  z.object({ kind: z.literal(kind), ...shape });
/** `wakes` names the seats that the message concerns. */
const message = <Kind extends string, Shape extends z.ZodRawShape>(kind: Kind, shape: Shape) =>
  body(kind, { wakes: names, ...shape });

/** A plain answer that waits until its seat has read what arrived while it was being written. */
export const HeldAnswer = z.object({
  to: z.string(),
  text: z.string(),
  asks: z.boolean().optional(),
  writtenBefore: seq,
});
export type HeldAnswer = z.output<typeof HeldAnswer>;

export const EntryBody = z.discriminatedUnion('kind', [
  message('said', {
    from: z.string(),
    to: names.optional(),
    text: z.string(),
    refs: z.array(z.string()).optional(),
    asks: z.boolean().optional(),
    images: z.array(Attachment).optional(),
    delaySeconds: z.number().optional(),
    /** When the work behind an agent's message began. */
    since: z.number().optional(),
    /** The first message that arrived while this answer was being written. */
    writtenBefore: seq.optional(),
  }),
  message('system', { to: names.optional(), text: z.string(), returns: seq.optional() }),
  message('seated', { subject: z.string(), from: z.string().optional() }),
  message('unseated', { subject: z.string(), from: z.string().optional() }),
  message('summary', { from: z.string(), text: z.string(), range: z.tuple([seq, seq]) }),
  message('dismissed', { from: z.string(), message: seq }),

  body('configured', { settings: RoomSettings.partial() }),
  body('defined', { agent: Agent }),
  body('removed', { subject: z.string() }),

  body('started', { seat: z.string(), summarizes: z.tuple([seq, seq]).optional() }),
  body('read', { seat: z.string(), through: seq }),
  body('held', { seat: z.string(), answer: HeldAnswer }),
  body('ended', { seat: z.string(), ending: Ending, failure: Failure.optional() }),

  body('opened', { by: z.enum(['person', 'room']) }),
  body('paused', { pause: Pause }),
  body('continued', {}),
  body('cancelled', {}),
  body('closed', { outcome: Outcome, openedAt: z.number(), pausedMs: z.number().optional() }),
]);
export type EntryBody = z.output<typeof EntryBody>;

export interface Stamp {
  seq: number;
  at: number;
  /** The number of the room's latest exchange, from 1; 0 before the first. */
  exchange: number;
}
export type Entry<Kind extends EntryBody['kind'] = EntryBody['kind']> = Stamp & Extract<EntryBody, { kind: Kind }>;

export const MESSAGE_KINDS = ['said', 'system', 'seated', 'unseated', 'summary', 'dismissed'] as const;
export type Message = Entry<(typeof MESSAGE_KINDS)[number]>;

export const isMessage = (entry: Entry): entry is Message => 'wakes' in entry;

/** A message's words, also for the kinds that store none. */
export function textOf(message: Message): string {
  switch (message.kind) {
    case 'seated':
      return `${message.subject} took a seat.`;
    case 'unseated':
      return `${message.subject} left the table.`;
    case 'dismissed':
      return `The reminder #${message.message} was dismissed.`;
    default:
      return message.text;
  }
}
