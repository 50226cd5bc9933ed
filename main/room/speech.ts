import { PERSON } from '../contract/agent.ts';
import { type Attachment, type EntryBody, type HeldAnswer, MAX_MESSAGE_BYTES } from '../contract/journal.ts';
import { Refusal } from '../contract/refusal.ts';
import { concernedBy, mentions, reachableOrPerson, resolveRecipients } from './attention.ts';
import { type Member, openExchange, type RoomState, requireActivation } from './state.ts';

const SCHEDULE = { minSeconds: 10, maxSeconds: 7 * 24 * 3600, waitingPerSeat: 4 };

interface Send {
  text: string;
  to?: string[];
  images?: Attachment[];
}

export interface Say {
  activation: number;
  text: string;
  to?: string[];
  refs?: string[];
  asks?: boolean;
}

export interface Answer {
  activation: number;
  text: string;
  to: string;
  asks?: boolean;
}

/** A say that came from a seat with messages still to read. */
export class Missed extends Refusal {
  constructor(readonly unread: number[]) {
    super(`Unread messages came first: ${unread.map((seq) => `#${seq}`).join(', ')}.`);
  }
}

function requireText(text: string): string {
  if (text.trim() === '') throw new Refusal('The message is blank. Write something first.');
  if (new TextEncoder().encode(text).length > MAX_MESSAGE_BYTES) {
    throw new Refusal('The message is over 256 KiB. Put the long part in a file of the workspace, and name the file.');
  }
  return text;
}

export function send(state: RoomState, { text, to: typed = [], images = [] }: Send): EntryBody[] {
  if (images.length === 0 || text.trim() !== '') requireText(text);
  const to = resolveRecipients(state, PERSON, [...typed, ...mentions(state, text)]);
  const wakes = concernedBy(state, { from: PERSON, to });
  const exchange = openExchange(state);
  const bodies: EntryBody[] = [];
  if (!exchange) bodies.push({ kind: 'opened', by: 'person' });
  if (exchange?.pause) bodies.push({ kind: 'continued' });
  bodies.push({ kind: 'said', from: PERSON, to, text, images: images.length > 0 ? images : undefined, wakes });
  if (wakes.length === 0) {
    const text = 'No seat listens to messages for the whole room. Name one with @, or set a seat to broadcast.';
    bodies.push({ kind: 'system', to: [PERSON], text, wakes });
  }
  return bodies;
}

function requireFresh(state: RoomState, activation: number) {
  const seat = requireActivation(state, activation);
  if (seat.activation.summarizes) throw new Refusal('Write the summary with say, and do nothing else.');
  if (seat.owed.length > 0) throw new Missed(seat.owed);
  return { from: seat.agent.name, since: seat.since };
}

export function say(state: RoomState, { activation, text, to: typed = [], refs, asks }: Say): EntryBody[] {
  requireText(text);
  const seat = requireActivation(state, activation);
  const from = seat.agent.name;
  const range = seat.activation.summarizes;
  if (range) return [{ kind: 'summary', from, text, range, wakes: [] }];
  // A question is for the person, and should not set the other seats talking.
  const to = resolveRecipients(state, from, typed) ?? (asks ? [PERSON] : undefined);
  const wakes = concernedBy(state, { from, to });
  return [{ kind: 'said', ...requireFresh(state, activation), to, text, refs, asks, wakes }];
}

/** The plain text that ended a response. Unlike a say it is never missed: it is held until the seat has caught up. */
export function answer(state: RoomState, { activation, text, to, asks }: Answer): EntryBody[] {
  requireText(text);
  const seat = requireActivation(state, activation);
  if (seat.activation.summarizes) return say(state, { activation, text });
  const [writtenBefore] = seat.owed;
  if (writtenBefore === undefined) return [landing(state, seat, { text, to, asks })];
  return [{ kind: 'held', seat: seat.agent.name, answer: { text, to, asks, writtenBefore } }];
}

/** The message that an answer becomes. */
export function landing(
  state: RoomState,
  { agent, since }: Member,
  { to: name, ...words }: Omit<Answer, 'activation'> | HeldAnswer,
): EntryBody {
  const from = agent.name;
  const to = [reachableOrPerson(state, name)];
  return { kind: 'said', from, since, to, ...words, wakes: concernedBy(state, { from, to }) };
}

export function schedule(
  state: RoomState,
  { activation, text, delaySeconds }: { activation: number; text: string; delaySeconds: number },
): EntryBody[] {
  requireText(text);
  if (!(delaySeconds >= SCHEDULE.minSeconds && delaySeconds <= SCHEDULE.maxSeconds)) {
    throw new Refusal(`delaySeconds must be from ${SCHEDULE.minSeconds} to ${SCHEDULE.maxSeconds} (7 days).`);
  }
  const author = requireFresh(state, activation);
  if (state.scheduled.filter(({ seat }) => seat === author.from).length >= SCHEDULE.waitingPerSeat) {
    throw new Refusal(`You have ${SCHEDULE.waitingPerSeat} reminders waiting already. Dismiss one first.`);
  }
  return [{ kind: 'said', ...author, to: [author.from], text, delaySeconds, wakes: [] }];
}

/** A seat may dismiss its own reminders, and the person any. */
export function dismiss(
  state: RoomState,
  { activation, message }: { activation?: number; message: number },
): EntryBody[] {
  const from = activation === undefined ? PERSON : requireActivation(state, activation).agent.name;
  const own = state.scheduled.filter(({ seat }) => from === PERSON || seat === from).map(({ seq }) => seq);
  if (!own.includes(message)) {
    throw new Refusal(
      `#${message} is no waiting reminder. Waiting: ${own.map((seq) => `#${seq}`).join(', ') || 'none'}.`,
    );
  }
  return [{ kind: 'dismissed', from, message, wakes: [] }];
}

/** With no `to`, it is a notice that wakes nobody. */
export const notify = (state: RoomState, { text, to }: { text: string; to?: string[] }): EntryBody[] => [
  { kind: 'system', to, text, wakes: to ? concernedBy(state, { to }) : [] },
];
