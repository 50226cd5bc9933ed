import { PERSON } from '../contract/agent.ts';
import { plural } from '../contract/format.ts';
import { type Message, textOf } from '../contract/journal.ts';
import { type Member, type Range, type RoomState, reserve, roster } from '../room/state.ts';
import type { Entries } from '../store/entries.ts';

const EARLIER_MESSAGES = 200;
const PAGE = 200;

const nameOf = (name: string) => (name === PERSON ? `${PERSON} (the person)` : name);

export function renderMessage(message: Message): string {
  const said = message.kind === 'said' ? message : undefined;
  const attributes = {
    seq: message.seq,
    from: 'text' in message && 'from' in message ? nameOf(message.from) : 'the room',
    to: 'to' in message && message.to?.map(nameOf).join(', '),
    summarizes: message.kind === 'summary' && message.range.join('-'),
    'reminder-of': message.kind === 'system' && message.returns,
    'scheduled-seconds': said?.delaySeconds,
    'written-before-reading': said?.writtenBefore,
    asks: said?.asks,
    images: said?.images?.length,
  };
  const head = Object.entries(attributes).flatMap(([name, value]) => (value ? ` ${name}="${value}"` : []));
  const body = textOf(message) + (said?.refs?.length ? `\nRefs: ${said.refs.join(', ')}` : '');
  // No text may close its own element and pose as another's message.
  return `<message${head.join('')}>\n${body.replace(/<(\/?message\b)/gi, '&lt;$1')}\n</message>`;
}

/** The goal and who is here. A thread gets it at its start, and again when it has changed. */
export function briefing(state: RoomState): string {
  const line = ({ agent }: Member, traits: (string | false)[]) => {
    const notes = [...traits, agent.access === 'read' && 'read-only'].filter(Boolean).join(', ');
    return `- ${agent.name}${notes && ` (${notes})`}${agent.identity && `: ${agent.identity}`}`;
  };
  const seats = roster(state).map((seat, index) =>
    line(seat, [index === 0 && 'the lead', seat.agent.attention === 'none' && 'takes no messages']),
  );
  const benched = reserve(state).map((member) => line(member, []));
  const { goal } = state.settings;
  const sections = [
    goal && `Goal: ${goal}`,
    `Seats:\n${seats.join('\n')}`,
    benched.length > 0 && `Reserve:\n${benched.join('\n')}`,
  ];
  return `<room>\n${sections.filter(Boolean).join('\n')}\n</room>`;
}

interface Window {
  /** Oldest first. */
  messages: Message[];
  /** Some earlier ones did not fit. */
  cut: boolean;
  /** How many messages the summaries stand for. */
  summarized: number;
}

interface Span {
  /** Only the messages between these seqs. */
  after: number;
  before: number;
  /** From this seq on, only `maxChars` limits them; of earlier ones there are 200 at most. */
  wholeFrom: number;
  /** These are in, whatever their size or summary, and so is the newest. */
  needed: number[];
  /** The thread holds this seat's own messages already. */
  without?: string;
  maxChars: number;
}

/** The newest messages of a span that fit, with each summary in place of its range. */
export function windowOf(entries: Pick<Entries, 'messages'>, room: string, span: Span): Window {
  const covered: Range[] = [];
  const window: Window = { messages: [], cut: false, summarized: 0 };
  const oldestNeeded = Math.min(...span.needed);
  let chars = 0;
  let earlier = 0;
  for (const message of newestFirst(entries, room, span)) {
    const { seq } = message;
    if (window.cut && seq < oldestNeeded) break;
    if (message.kind === 'said' && message.from === span.without) continue;
    // What it summarizes has been read, at least in part.
    if (message.kind === 'summary' && message.range[0] <= span.after) continue;
    const isCovered = message.kind !== 'summary' && covered.some(([first, last]) => seq >= first && seq <= last);
    if (isCovered && !span.needed.includes(seq)) {
      window.summarized++;
      continue;
    }
    chars += renderMessage(message).length;
    if (seq < span.wholeFrom) earlier++;
    window.cut ||= window.messages.length > 0 && (chars > span.maxChars || earlier > EARLIER_MESSAGES);
    if (window.cut && !span.needed.includes(seq)) continue;
    if (message.kind === 'summary') covered.push(message.range);
    window.messages.push(message);
  }
  window.messages.reverse();
  return window;
}

function* newestFirst(
  entries: Pick<Entries, 'messages'>,
  room: string,
  { after, before }: Pick<Span, 'after' | 'before'>,
): Generator<Message> {
  const page = entries.messages(room, { after, before, limit: PAGE, newest: true });
  yield* page.toReversed();
  if (page[0] && page.length === PAGE) yield* newestFirst(entries, room, { after, before: page[0].seq });
}

/** `total` is given for a fresh thread, which starts from the whole record. */
export function renderWindow({ messages, cut, summarized }: Window, total?: number): string {
  const count = total === undefined ? 'Some messages' : plural(total - messages.length - summarized, 'earlier message');
  const gap = cut ? [`(${count} left out. recall finds them by seq or by search.)`] : [];
  return [...gap, ...messages.map(renderMessage)].join('\n');
}
