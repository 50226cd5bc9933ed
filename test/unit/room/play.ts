// A room with no Codex behind it: the tests play the seats themselves, on a clock that they move.
import { decide } from '../../../main/room/kernel.ts';
import { emptyRoom, findMember } from '../../../main/room/state.ts';

export const seatAll = (seats) =>
  Object.entries(seats).flatMap(([name, attention]) => [
    { type: 'define', draft: { name, model: 'p/m', ...(attention && { attention }) } },
    { type: 'seat', name },
  ]);

export function playRoom(seats = { lead: null, reviewer: null }) {
  const room = {
    now: 1_000,
    state: emptyRoom(),
    entries: [],
    run(...commands) {
      const { state, entries } = decide(room.state, commands, room.now);
      room.state = state;
      room.entries.push(...entries);
      return entries;
    },
    seat: (name) => findMember(room.state, name),
    as: (name, command) => room.run({ activation: room.seat(name).activation?.id ?? -1, ...command }),
    send: (text, to?) => room.run({ type: 'send', text, to }).find(({ kind }) => kind === 'said'),
    read: (name) => room.as(name, { type: 'read', through: room.state.seq }),
    say(name, text, more = {}) {
      room.read(name);
      return room.as(name, { type: 'say', text, ...more })[0];
    },
    finish(name, ending = 'done', failure?) {
      room.read(name);
      return room.as(name, { type: 'end', ending, failure });
    },
    working: () => room.state.members.filter(({ activation }) => activation).map(({ agent }) => agent.name),
    outcome: () => room.state.exchange.closed?.outcome,
  };
  room.run(...seatAll(seats));
  return room;
}
