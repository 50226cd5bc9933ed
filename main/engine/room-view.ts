import { existsSync } from 'node:fs';
import type { ExchangeView, RoomView, SeatView } from '../contract/rooms.ts';
import { type Member, openExchange, owes, reserve, roster } from '../room/state.ts';
import { summarize } from '../store/journal.ts';
import { keptThread } from '../store/threads.ts';
import { branchOf } from '../workspace/folder.ts';
import type { Room } from './room.ts';

type Status = Pick<SeatView, 'state' | 'failure'>;

export function viewOf(room: Room, liveStatus: (seat: string) => Status | undefined): RoomView {
  const { id, state } = room;
  const { workspace } = state.settings;
  const approvals = room.approvals.list;
  const statusOf = (seat: Member): Status => {
    if (approvals.some((approval) => approval.seat === seat.agent.name)) return { state: 'waiting' };
    if (seat.activation) return liveStatus(seat.agent.name) ?? { state: 'thinking' };
    if (seat.givenUp) return { state: 'failed', failure: seat.givenUp.failure };
    return { state: owes(seat) && openExchange(state)?.pause ? 'paused' : 'idle' };
  };
  return {
    ...summarize(id, state),
    ...(approvals.length > 0 && { status: 'needs-you' }),
    settings: state.settings,
    budgets: room.budgets,
    workspaceMissing: !existsSync(workspace),
    branch: branchOf(workspace),
    seats: roster(state).map((seat) => ({ agent: seat.agent, ...statusOf(seat), context: contextOf(room, seat) })),
    reserve: reserve(state).map(({ agent }) => agent),
    exchange: latestExchange(room),
    busy: state.members.some(({ activation }) => activation),
    spent: room.allowance.spent(state).cost,
    approvals,
    scheduled: state.scheduled,
  };
}

function contextOf({ id, parts }: Room, { agent }: Member): SeatView['context'] {
  const used = keptThread(parts.database, id, agent.name)?.used;
  if (!used) return undefined;
  try {
    return { used, window: parts.settings.model(agent.model).contextWindow };
  } catch {
    // The model has left the settings. The seat's next pass says so.
    return undefined;
  }
}

export function latestExchange({ id, state, parts }: Room): ExchangeView | null {
  if (!state.exchange) return null;
  const { number, openedAt, pause, closed } = state.exchange;
  const usage = parts.ledger.usage({ room: id, exchange: number });
  return { number, openedAt, closedAt: closed?.at, outcome: closed?.outcome, pause: pause ?? undefined, usage };
}
