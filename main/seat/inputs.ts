import { randomUUID } from 'node:crypto';
import type { Input } from '../codex/thread.ts';
import type { Message } from '../contract/journal.ts';
import { type Member, openExchange, type Range } from '../room/state.ts';
import { digestOf } from '../store/journal.ts';
import { NOTES } from './instructions.ts';
import { briefing, renderWindow, windowOf } from './record.ts';
import type { Table } from './table.ts';

/** Messages may fill about 40% of a context window, at four characters a token. */
const CHARS_PER_WINDOW_TOKEN = 1.6;
const IMAGES_AT_ONCE = 16;

export interface Delivery extends Input {
  /** It holds every message up to this seq. */
  through: number;
  /** A digest of the goal and the roster, as the thread knows them once it has read this. */
  briefing: string;
}

export interface Wanted {
  /** What the thread already holds; absent for a fresh one, which gets the view. */
  holds?: { through: number; briefing: string };
  note?: string;
  /** The seat's running commands, for the view. */
  running: string[];
  /** The part of the usual room that messages may take. */
  share: number;
}

const charsFor = (table: Table, seat: Member, share: number) =>
  table.parts.settings.model(seat.agent.model).contextWindow * CHARS_PER_WINDOW_TOKEN * share;

const list = (title: string, lines: string[]) =>
  lines.length > 0 && `${title}\n${lines.map((line) => `- ${line}`).join('\n')}`;

function deliver(
  table: Table,
  sections: (string | false | undefined)[],
  messages: Message[],
  room: string,
): Delivery | null {
  const text = sections.filter(Boolean).join('\n\n');
  const images = messages.flatMap((message) => (message.kind === 'said' && message.images) || []);
  const imagePaths = images.slice(-IMAGES_AT_ONCE).map(({ id }) => table.parts.images.path(id));
  return text ? { id: randomUUID(), text, imagePaths, through: table.state.seq, briefing: digestOf(room) } : null;
}

/** The view or the delta; null where the thread lacks nothing. */
export function nextInput(table: Table, seat: Member, { holds, note, running, share }: Wanted): Delivery | null {
  const { state } = table;
  const opened = openExchange(state)?.firstSeq ?? state.seq;
  const window = windowOf(table.parts.entries, table.id, {
    after: holds?.through ?? 0,
    before: state.seq + 1,
    wholeFrom: opened,
    needed: [opened + 1, ...seat.owed],
    without: holds && seat.agent.name,
    maxChars: charsFor(table, seat, share),
  });
  const room = briefing(state);
  if (holds) {
    return deliver(
      table,
      [holds.briefing !== digestOf(room) && room, renderWindow(window), note],
      window.messages,
      room,
    );
  }
  const reminders = state.scheduled.filter((reminder) => reminder.seat === seat.agent.name);
  const sections = [
    room,
    renderWindow(window, state.messages),
    list(
      'Your waiting reminders:',
      reminders.map(({ seq, text }) => `#${seq}: ${text}`),
    ),
    list('Your running commands:', running),
    note,
  ];
  return deliver(table, sections, window.messages, room);
}

export function summaryInput(table: Table, seat: Member, [first, last]: Range, share: number): Delivery | null {
  const span = {
    after: first,
    before: last,
    wholeFrom: first,
    needed: [first + 1],
    maxChars: charsFor(table, seat, share),
  };
  const window = windowOf(table.parts.entries, table.id, span);
  return deliver(table, [renderWindow(window), NOTES.summarize], [], '');
}
