import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DEFAULT_BUDGETS } from '../../../main/contract/budgets.ts';
import { EntryBody, isMessage } from '../../../main/contract/journal.ts';
import { Refusal } from '../../../main/contract/refusal.ts';
import { apply } from '../../../main/room/apply.ts';
import { exhausted } from '../../../main/room/budgets.ts';
import { emptyRoom, openExchange } from '../../../main/room/state.ts';
import { ReadPosition } from '../../../main/seat/read-position.ts';
import { playRoom } from './play.ts';

const SEATS = { lead: null, named: null, loud: 'broadcast', host: 'presence', mute: 'none' };
const name = fc.constantFrom(...Object.keys(SEATS));
const to = fc.option(fc.subarray([...Object.keys(SEATS), 'you', 'all'], { minLength: 1, maxLength: 2 }), {
  nil: undefined,
});
const of = (type, fields = {}) => fc.record({ type: fc.constant(type), ...fields });
/** `by` is a seat; `stale` makes it act on an earlier activation's behalf. */
const bySeat = (type, fields = {}) => of(type, { by: name, stale: fc.nat(9).map((n) => n === 0), ...fields });

const agentMoves = [
  { weight: 6, arbitrary: bySeat('say', { text: fc.constant('A remark'), to, asks: fc.boolean() }) },
  {
    weight: 2,
    arbitrary: bySeat('schedule', { text: fc.constant('Look'), delaySeconds: fc.integer({ min: 10, max: 90 }) }),
  },
  {
    weight: 3,
    arbitrary: bySeat('answer', { text: fc.constant('An answer'), to: fc.oneof(name, fc.constant('you')) }),
  },
  { weight: 1, arbitrary: bySeat('dismiss') },
  { weight: 1, arbitrary: bySeat('seat', { name }) },
  { weight: 1, arbitrary: bySeat('unseat', { name }) },
];
const move = fc.oneof(
  ...agentMoves,
  { weight: 5, arbitrary: of('send', { text: fc.constant('A task'), to }) },
  { weight: 9, arbitrary: bySeat('read', { behind: fc.constantFrom(0, 0, 0, 2, 50) }) },
  { weight: 6, arbitrary: bySeat('end', { ending: fc.constantFrom('done', 'done', 'done', 'paused', 'failed') }) },
  { weight: 2, arbitrary: of('returnDue', { seconds: fc.nat(60) }) },
  { weight: 2, arbitrary: of('resume') },
  { weight: 1, arbitrary: of('pause', { pause: fc.constant({ cause: 'person', reason: 'Paused.' }) }) },
  { weight: 1, arbitrary: fc.oneof(of('stop'), of('interrupt')) },
  { weight: 1, arbitrary: of('configure', { settings: fc.record({ summaryWriter: fc.option(name) }) }) },
);

/** Makes one move, and gives its entries: none where the room refuses it. */
function make(room, { by, stale, behind, seconds, ...command }) {
  room.now += (seconds ?? 0) * 1_000 + 1;
  const starts = room.entries.filter((entry) => entry.kind === 'started' && entry.seat === by);
  if (by) command.activation = starts.at(stale ? -2 : -1)?.seq ?? -1;
  if (command.type === 'read') command.through = Math.max(0, room.state.seq - behind);
  if (command.type === 'dismiss') command.message = room.state.scheduled[0]?.seq ?? 0;
  if (command.ending === 'failed') command.failure = { class: 'permanent', message: 'Refused.' };
  const before = structuredClone(room.state);
  try {
    const entries = room.run(command);
    // Nothing that a seat does commits once its activation has ended, by a cancel or in any other way.
    if (by && entries.length > 0)
      expect(before.members.map(({ activation }) => activation?.id)).toContain(command.activation);
    return entries;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    expect(room.state).toEqual(before);
    return [];
  }
}

/** Reads a journal by the manual's rules, with none of the kernel's code. */
function audit(entries) {
  const seats = new Map();
  const reminders = new Map();
  let exchange = null;
  const seated = () => [...seats].filter(([, seat]) => seat.seated);
  const withAttention = (...levels) =>
    seated()
      .filter(([, seat]) => levels.includes(seat.attention))
      .map(([name]) => name);
  const release = (seat) => Object.assign(seat, { unread: [], held: 0, unfinished: false, givenUp: false });

  function concerned(message) {
    if (message.delaySeconds || ['summary', 'dismissed'].includes(message.kind)) return [];
    if (message.subject) {
      const newcomer = message.kind === 'seated' && message.from ? [message.subject] : [];
      return [...withAttention('presence').filter((name) => name !== message.subject), ...newcomer];
    }
    if (message.to) return message.to.filter((name) => name !== 'you');
    const working = seated()
      .filter(([, seat]) => message.from === 'you' && seat.live === 'work')
      .map(([name]) => name);
    return [...withAttention('broadcast', 'presence'), ...working];
  }

  for (const [index, entry] of entries.entries()) {
    expect(entry.seq).toBe(index + 1);
    const seat = seats.get(entry.seat ?? entry.subject ?? entry.agent?.name);
    if (isMessage(entry)) {
      expect(new Set(entry.wakes)).toEqual(new Set(concerned(entry).filter((name) => name !== entry.from)));
      const author = seats.get(entry.from);
      if (author)
        expect(author).toMatchObject({ seated: true, ...(entry.kind === 'said' && { live: 'work', unread: [] }) });
      if (entry.writtenBefore) expect(author.held--).toBeGreaterThan(0);
      if (entry.subject) release(Object.assign(seat, { seated: entry.kind === 'seated' }));
      for (const name of entry.wakes) Object.assign(seats.get(name), { givenUp: false }).unread.push(entry.seq);
    }
    if (entry.delaySeconds)
      reminders.set(entry.seq, { seat: entry.from, dueAt: entry.at + entry.delaySeconds * 1_000 });
    if (entry.returns) {
      expect(entry.at).toBeGreaterThanOrEqual(reminders.get(entry.returns).dueAt);
      reminders.delete(entry.returns);
    }
    const effects = {
      defined: () => seats.set(entry.agent.name, { read: 0, unread: [], ...seat, attention: entry.agent.attention }),
      dismissed: () => reminders.delete(entry.message),
      unseated() {
        expect(seat.live).toBeFalsy();
        for (const [seq, reminder] of reminders) if (reminder.seat === entry.subject) reminders.delete(seq);
      },
      started() {
        expect(seat.live).toBeFalsy();
        expect(entry.summarizes ? exchange : exchange.paused).toBeFalsy();
        seat.live = entry.summarizes ? 'summary' : 'work';
      },
      read() {
        expect(entry.through).toBeGreaterThan(seat.read);
        Object.assign(seat, { read: entry.through, unread: seat.unread.filter((seq) => seq > entry.through) });
      },
      held() {
        expect(seat.unread[0]).toBe(entry.answer.writtenBefore);
        seat.held++;
      },
      ended() {
        const unfinished = !['done', 'cut'].includes(entry.ending);
        if (seat.live === 'work') Object.assign(seat, { unfinished, givenUp: entry.ending === 'failed' });
        seat.live = false;
      },
      opened() {
        expect(exchange).toBeNull();
        exchange = {};
        if (entry.by === 'person') [...seats.values()].filter(({ givenUp }) => givenUp).forEach(release);
      },
      paused: () => Object.assign(exchange, { paused: true }),
      continued() {
        if (exchange) exchange.paused = false;
        for (const seat of seats.values()) seat.givenUp = false;
      },
      cancelled() {
        reminders.clear();
        seats.forEach(release);
      },
      closed() {
        expect(exchange).not.toBeNull();
        const busy = ({ live, givenUp, unfinished, unread, held }) =>
          live === 'work' || (!givenUp && (unfinished || unread.length + held > 0));
        expect([...seats.values()].filter(busy)).toEqual([]);
        exchange = null;
      },
    };
    effects[entry.kind]?.();
  }
}

test('any history keeps the rules of seqs, attention, freshness, activations, exchanges and reminders', () => {
  const kinds = new Set();
  fc.assert(
    fc.property(fc.array(move, { minLength: 40, maxLength: 120 }), (moves) => {
      const room = playRoom(SEATS);
      const replayed = emptyRoom();
      room.run({ type: 'configure', settings: { summaryWriter: 'named' } });
      for (const next of moves) {
        // Most moves of an idle seat are refused, so a working one usually makes them.
        const working = room.working();
        const idle = next.by && !next.stale && working.length > 0 && !working.includes(next.by);
        make(room, idle ? { ...next, by: working[0] } : next);
        // By way of JSON and the schema, as from the disk.
        for (const { seq, at, exchange, ...body } of room.entries.slice(replayed.seq)) {
          apply(replayed, { seq, at, exchange, ...EntryBody.parse(JSON.parse(JSON.stringify(body))) });
          kinds.add(body.kind);
        }
        expect(replayed).toEqual(room.state);
      }
      audit(room.entries);
    }),
    { seed: 7, numRuns: 80 },
  );
  expect(kinds.size, 'the histories reach every kind of entry but a removal').toBe(EntryBody.options.length - 1);
}, 60_000);

test('whatever the models do, the room comes to rest within its budgets', () => {
  fc.assert(
    fc.property(fc.array(fc.oneof(...agentMoves), { minLength: 1, maxLength: 12 }), (habits) => {
      const room = playRoom(SEATS);
      room.send('@all go');
      let requests = 0;
      const atRest = () =>
        room.working().length === 0 && (room.state.scheduled.length === 0 || openExchange(room.state)?.pause);
      for (let turn = 0; !atRest(); turn++) {
        expect(turn).toBeLessThan(2_000);
        const by = room.working()[turn % room.working().length];
        if (!by) {
          make(room, { type: 'returnDue', seconds: 90 });
          continue;
        }
        const spent = { agentMessages: room.state.agentMessages, requests, cost: 0, tokens: 0, subagents: 0, today: 0 };
        const pause = openExchange(room.state).pause ?? exhausted(DEFAULT_BUDGETS, spent);
        if (pause) {
          room.run({ type: 'pause', pause });
          room.finish(by, 'paused');
          continue;
        }
        requests++;
        room.read(by);
        make(room, { ...habits[turn % habits.length], by, stale: false });
        if (turn % 3 === 2 && room.seat(by).activation) room.finish(by);
      }
      expect(room.state.agentMessages).toBeLessThanOrEqual(30);
      expect(requests).toBeLessThanOrEqual(500);
    }),
    { seed: 11, numRuns: 50 },
  );
}, 60_000);

test('the read position never falls or skips, whatever the order and repetition of echoes', () => {
  fc.assert(
    fc.property(fc.array(fc.oneof(fc.constantFrom('send', 'send', 'recall'), fc.nat(12))), (events) => {
      const position = new ReadPosition(0);
      const sent = [];
      const reached = new Set([0]);
      for (const event of events) {
        const before = position.read;
        if (event === 'send') {
          sent.push([position.sent + 1, position.sent + 2]);
          position.send(String(sent.length - 1), position.sent + 2);
        } else if (event === 'recall') position.recallUnread();
        else {
          position.echo(String(event));
          for (const seq of sent[event] ?? []) reached.add(seq);
        }
        expect(position.read).toBeGreaterThanOrEqual(before);
        for (let seq = 0; seq <= position.read; seq++) expect(reached).toContain(seq);
      }
    }),
    { seed: 3, numRuns: 300 },
  );
});
