import { z } from 'zod';
import { plural } from '../contract/format.ts';
import type { Message } from '../contract/journal.ts';
import { Refusal } from '../contract/refusal.ts';
import { Missed } from '../room/speech.ts';
import type { Tool, ToolContext, ToolResult } from '../workspace/tool.ts';
import { renderMessage } from './record.ts';
import type { Table } from './table.ts';
import type { Voice } from './voice.ts';

const RECALLED = { messages: 16, chars: 50 * 1024 };

export interface SeatToolContext extends ToolContext {
  readonly table: Table;
  readonly activation: number;
  readonly voice: Voice;
  /** Makes a repeat of this call write nothing more. */
  readonly key: string;
}

/** A workspace tool, or one that also needs the room. */
export interface SeatTool<Schema extends z.ZodType = z.ZodType> extends Omit<Tool<Schema>, 'run'> {
  run(input: z.output<Schema>, context: SeatToolContext): ToolResult | Promise<ToolResult>;
}

const roomTool = <Schema extends z.ZodType>(tool: SeatTool<Schema>): SeatTool => tool;

/** Offered as a list, which every provider's schema can express; a lone value is taken too. */
const listOf = <Item extends z.ZodType>(item: Item) =>
  z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(item));
const seq = z.preprocess(
  (value) => (typeof value === 'string' ? Number(value.replace('#', '')) : value),
  z.number().int(),
);

/** The unread messages are already on their way as a steer, so their text is not given a second time. */
function orMissed(next: string, write: () => ToolResult): ToolResult {
  try {
    return write();
  } catch (error) {
    if (!(error instanceof Missed)) throw error;
    return { text: `missed: nothing was sent. ${error.message} They follow this result. ${next}`, note: 'missed' };
  }
}

export const say = roomTool({
  name: 'say',
  description:
    'Send a message to the room now. Seats named in "to" start work on it at once, and their replies wake you. ' +
    'If the result is "missed", others spoke first: read them, then reword, confirm or drop your message.',
  input: z.object({
    to: listOf(z.string()).optional().describe('Seat names, or "you" for the person. Leave out for the whole room.'),
    text: z.string().optional().describe('The message, in Markdown. Required unless you confirm.'),
    refs: listOf(z.string().max(2_000)).optional().describe('Files, URLs or messages ("#12") that it cites.'),
    asks: z.boolean().optional().describe('True for a question that the person must answer before work can go on.'),
    confirm: z.boolean().optional().describe('True to send your missed message as it was.'),
  }),
  subject: ({ to }) => to?.join(', ') ?? '',
  run: ({ confirm, text, ...rest }, { voice, key }) =>
    orMissed('Read them, then say what still holds: call say with "confirm": true to send the same text.', () => {
      const missed = confirm ? voice.missed : undefined;
      const speech = text ? { ...missed, text, ...rest } : missed;
      if (!speech) throw new Refusal('There is nothing to send. Give the message in "text".');
      const seq = voice.say(speech, key);
      return { text: `Sent as #${seq}.`, note: `#${seq}` };
    }),
});

const schedule = roomTool({
  name: 'schedule',
  description:
    'Leave yourself a reminder that returns once and wakes you. Use it to check on something later instead of waiting. ' +
    'At most 4 can wait.',
  input: z.object({
    delaySeconds: z.number().describe('From 10 to 604800 (7 days).'),
    text: z.string().describe('What to do then.'),
  }),
  subject: ({ text }) => text,
  run: (input, { table, activation, key }) =>
    orMissed('Read them, then schedule again if you still need to.', () => {
      const { message } = table.commit([{ type: 'schedule', activation, ...input }], key);
      return { text: `Scheduled as #${message?.seq}.`, note: `in ${input.delaySeconds}s` };
    }),
});

const dismiss = roomTool({
  name: 'dismiss',
  description: 'Withdraw one of your waiting reminders.',
  input: z.object({ message: seq.describe('The seq that schedule gave.') }),
  subject: ({ message }) => `#${message}`,
  run({ message }, { table, activation, key }) {
    table.commit([{ type: 'dismiss', activation, message }], key);
    return { text: `Dismissed #${message}.` };
  },
});

const recall = roomTool({
  name: 'recall',
  description: 'Look up messages of this room that are out of your view, by seq or by search. Gives up to 16.',
  input: z.object({
    refs: listOf(seq).optional().describe('Up to 16 seqs.'),
    query: z.string().optional().describe('Words that the message must all hold.'),
  }),
  subject: ({ refs, query }) => query ?? refs?.map((ref) => `#${ref}`).join(', ') ?? '',
  run({ refs = [], query = '' }, { table }) {
    if (refs.length === 0 && query.trim() === '') throw new Refusal('Give "refs" or "query".');
    if (refs.length > RECALLED.messages) throw new Refusal(`Ask for at most ${RECALLED.messages} seqs at a time.`);
    const { entries } = table.parts;
    const found: Message[] =
      refs.length > 0
        ? refs.flatMap((ref) => entries.messages(table.id, { after: ref - 1, before: ref + 1 }))
        : entries.search(query, RECALLED.messages, table.id).map(({ message }) => message);
    const share = Math.floor(RECALLED.chars / found.length);
    const clip = (message: Message) =>
      'text' in message && message.text.length > share
        ? { ...message, text: `${message.text.slice(0, share)}… (cut)` }
        : message;
    const text = found.map((message) => renderMessage(clip(message))).join('\n');
    return { text: text || 'No message matches.', note: plural(found.length, 'message') };
  },
});

const move = (type: 'seat' | 'unseat', description: string, done: string) =>
  roomTool({
    name: type,
    description,
    input: z.object({ name: z.string() }),
    subject: ({ name }) => name,
    run({ name }, { table, activation, key }) {
      table.commit([{ type, activation, name }], key);
      return { text: `${name} ${done}.` };
    },
  });

export const ROOM_TOOLS = [say, schedule, dismiss, recall];

export const SEATING_TOOLS = [
  move('seat', 'Bring an agent from the reserve to the table. Then give it work with say.', 'is seated'),
  move('unseat', 'Send a seat to the reserve. Its work and reminders are dropped.', 'is in the reserve'),
];
