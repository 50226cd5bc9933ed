import { type Entry, isMessage } from '../contract/journal.ts';
import type { Line, Work } from '../contract/rooms.ts';
import type { RoomParts } from './room.ts';

type LineEntry = Exclude<Line, Entry<'closed'>> | Entry<'closed'>;
type Books = Pick<RoomParts, 'ledger' | 'steps'>;

export const isLine = (entry: Entry): entry is LineEntry =>
  isMessage(entry) ||
  entry.kind === 'paused' ||
  entry.kind === 'closed' ||
  (entry.kind === 'ended' && entry.ending === 'failed');

/** Joins an entry with what the ledger and the trace know of it. */
export function toLine(books: Books, room: string, entry: LineEntry): Line {
  if (entry.kind === 'closed') return { ...entry, usage: books.ledger.usage({ room, exchange: entry.exchange }) };
  if (entry.kind !== 'said' || entry.since === undefined) return entry;
  return { ...entry, work: workBehind(books, room, entry, entry.since) };
}

function workBehind({ ledger, steps }: Books, room: string, said: Entry<'said'>, since: number): Work | undefined {
  const span = { room, exchange: said.exchange, seat: said.from, until: said.at };
  const last = ledger.last(span);
  if (!last) return undefined;
  const calls = steps.toolCalls(room, said.from, since, said.at);
  return {
    model: last.modelSent,
    effort: last.effortSent,
    usage: ledger.usage({ ...span, from: since }),
    tools: Object.fromEntries(calls.map(({ tool, count }) => [tool, count])),
    firstStep: calls.length > 0 ? Math.min(...calls.map(({ first }) => first)) : null,
  };
}
