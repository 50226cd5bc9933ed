import type { Failure } from '../contract/failure.ts';
import type { Ending, EntryBody, Outcome, Pause } from '../contract/journal.ts';
import { Refusal } from '../contract/refusal.ts';
import { landing } from './speech.ts';
import {
  type Exchange,
  isWorking,
  openExchange,
  owes,
  type RoomState,
  requireActivation,
  roster,
  timePaused,
} from './state.ts';

export function read(state: RoomState, { activation, through }: { activation: number; through: number }): EntryBody[] {
  const seat = requireActivation(state, activation);
  return through > seat.read ? [{ kind: 'read', seat: seat.agent.name, through: Math.min(through, state.seq) }] : [];
}

export const end = (
  state: RoomState,
  { activation, ending, failure }: { activation: number; ending: Ending; failure?: Failure },
): EntryBody[] => [{ kind: 'ended', seat: requireActivation(state, activation).agent.name, ending, failure }];

const endAll = (state: RoomState, ending: Ending): EntryBody[] =>
  state.members
    .filter(({ activation }) => activation)
    .map(({ agent }) => ({ kind: 'ended', seat: agent.name, ending }));

export function pause(state: RoomState, command: { pause: Pause }): EntryBody[] {
  const exchange = openExchange(state);
  return exchange && !exchange.pause ? [{ kind: 'paused', pause: command.pause }] : [];
}

/** Continue and Retry are one act: both let the seats pick up what they owe. */
export function resume(state: RoomState): EntryBody[] {
  const exchange = openExchange(state);
  const canRetry = roster(state).some(({ givenUp }) => givenUp);
  if (exchange) return exchange.pause || canRetry ? [{ kind: 'continued' }] : [];
  if (canRetry) return [{ kind: 'continued' }, { kind: 'opened', by: 'person' }];
  throw new Refusal('Nothing in this room is paused or failed. Send a message to start new work.');
}

export function stop(state: RoomState, _command: object, now: number): EntryBody[] {
  const exchange = openExchange(state);
  const cuts = endAll(state, 'cut');
  if (!exchange && cuts.length === 0 && state.scheduled.length === 0) return [];
  return [
    ...cuts,
    { kind: 'cancelled' },
    ...(exchange ? [close(exchange, 'cancelled', timePaused(exchange, now))] : []),
  ];
}

/** The app is ending, or has ended, with work open. Tool effects could repeat, so the person decides what is next. */
export const interrupt = (state: RoomState): EntryBody[] => [
  ...pause(state, { pause: { cause: 'interrupted', reason: 'Roundtable closed while the seats were working.' } }),
  ...endAll(state, 'interrupted'),
];

export const returnDue = (state: RoomState, _command: object, now: number): EntryBody[] =>
  state.scheduled
    .filter(({ dueAt }) => dueAt <= now)
    .map(({ seq, seat, text }) => ({ kind: 'system', to: [seat], text, returns: seq, wakes: [seat] }));

/** An exchange that ends by itself under a pause was at work until then, so only a Stop counts the present pause. */
const close = (exchange: Exchange, outcome: Outcome, pausedMs = exchange.pausedMs): EntryBody => ({
  kind: 'closed',
  outcome,
  openedAt: exchange.openedAt,
  pausedMs: pausedMs || undefined,
});

/** The next thing that follows from the state alone, if any. */
export function consequence(state: RoomState): EntryBody | undefined {
  const seats = roster(state);
  const exchange = openExchange(state);
  if (!exchange) {
    const writer = seats.find(({ agent, activation }) => agent.name === state.settings.summaryWriter && !activation);
    if (!writer || !state.unsummarized) return undefined;
    return { kind: 'started', seat: writer.agent.name, summarizes: state.unsummarized };
  }
  for (const seat of seats) {
    const [held] = seat.held;
    if (held && seat.owed.length === 0) return landing(state, seat, held);
  }
  const due = seats.find((seat) => owes(seat) && !seat.activation);
  if (due && !exchange.pause) return { kind: 'started', seat: due.agent.name };
  if (seats.some((seat) => owes(seat) || isWorking(seat))) return undefined;
  if (seats.some(({ givenUp }) => givenUp?.exchange === exchange.number)) return close(exchange, 'failed');
  return close(exchange, exchange.asks ? 'awaiting' : 'complete');
}
