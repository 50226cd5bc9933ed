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

interface Wanted {
  /** What the thread already holds; absent for a fresh one, which gets the view. */
  holds?: { through: number; briefing: string };
  note?: string;
  /** The seat's running commands, for the view. */
  running: string[];
  contextWindow: number;
}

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
export function nextInput(
  table: Table,
  seat: Member,
  { holds, note, running, contextWindow }: Wanted,
): Delivery | null {
  const { state } = table;
  const opened = openExchange(state)?.firstSeq ?? state.seq;
  const window = windowOf(table.parts.entries, table.id, {
    after: holds?.through ?? 0,
    before: state.seq + 1,
    wholeFrom: opened,
    needed: [opened + 1, ...seat.owed],
    without: holds && seat.agent.name,
    maxChars: contextWindow * CHARS_PER_WINDOW_TOKEN,
  });
  const room = briefing(state);
  const stopped = state.stoppedAt > (holds?.through ?? window.messages[0]?.seq ?? 0) && NOTES.stopped(state.stoppedAt);
  if (holds) {
    return deliver(
      table,
      [holds.briefing !== digestOf(room) && room, renderWindow(window), stopped, note],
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
    stopped,
    note,
  ];
  return deliver(table, sections, window.messages, room);
}

export function summaryInput(table: Table, [first, last]: Range, contextWindow: number): Delivery | null {
  const span = {
    after: first,
    before: last,
    wholeFrom: first,
    needed: [first + 1],
    maxChars: contextWindow * CHARS_PER_WINDOW_TOKEN,
  };
  const window = windowOf(table.parts.entries, table.id, span);
  return deliver(table, [renderWindow(window), NOTES.summarize], [], '');
}

/** A Codex that is killed may not have saved the input that it last echoed, so the note names its last message. */
export function interruptedNote(table: Table, seat: Member): string {
  const [last] = table.parts.entries.messages(table.id, { before: seat.read + 1, limit: 1, newest: true });
  return NOTES.interrupted(last?.seq);
}
