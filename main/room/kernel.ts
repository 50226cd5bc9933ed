import type { Entry, EntryBody } from '../contract/journal.ts';
import { apply } from './apply.ts';
import { configure, define, remove, seat, unseat } from './composition.ts';
import { consequence, end, interrupt, pause, read, resume, returnDue, stop } from './flow.ts';
import { answer, dismiss, notify, say, schedule, send } from './speech.ts';
import { openExchange, type RoomState } from './state.ts';

const deciders = {
  ...{ send, say, answer, schedule, dismiss, notify },
  ...{ configure, define, seat, unseat, remove },
  ...{ read, end, pause, resume, stop, interrupt, returnDue },
};

type Deciders = typeof deciders;
export type RoomCommand = {
  [Type in keyof Deciders]: { type: Type } & (Parameters<Deciders[Type]> extends [RoomState, infer Fields, ...unknown[]]
    ? Fields
    : unknown);
}[keyof Deciders];

type Decider = (state: RoomState, command: RoomCommand, now: number) => EntryBody[];

/**
 * The kernel: state + commands + time → entries and the state after them, or a thrown `Refusal`.
 * The entries include what follows from the commands: exchanges that open and close, and seats that wake.
 */
export function decide(
  before: RoomState,
  commands: RoomCommand[],
  now: number,
): { state: RoomState; entries: Entry[] } {
  const state = structuredClone(before);
  const entries: Entry[] = [];
  const append = (body: EntryBody) => {
    if ('wakes' in body && body.wakes.length > 0 && !openExchange(state)) append({ kind: 'opened', by: 'room' });
    const exchange = (state.exchange?.number ?? 0) + (body.kind === 'opened' ? 1 : 0);
    const entry = { seq: state.seq + 1, at: now, exchange, ...body };
    entries.push(entry);
    apply(state, entry);
  };
  for (const command of commands) (deciders[command.type] as Decider)(state, command, now).forEach(append);
  if (entries.length > 0) for (let next = consequence(state); next; next = consequence(state)) append(next);
  return { state, entries };
}
