import { describe, expect, test } from 'vitest';
import { DEFAULT_BUDGETS } from '../../../main/contract/budgets.ts';
import { answerGoesTo } from '../../../main/room/attention.ts';
import { exhausted } from '../../../main/room/budgets.ts';
import { Missed } from '../../../main/room/speech.ts';
import { playRoom, seatAll } from './play.ts';

const FAILURE = { class: 'permanent', message: 'The key was refused.' };

describe('attention', () => {
  test('the first seat leads at broadcast, and later ones wait to be named', () => {
    const room = playRoom();
    expect(room.state.members.map(({ agent }) => agent.attention)).toEqual(['broadcast', 'named']);
    expect(room.send('Hello').wakes).toEqual(['lead']);
  });

  test.each([
    ['Ask @Reviewer, please.', ['reviewer']],
    ['@all look', ['lead', 'reviewer']],
    ['(@lead and @reviewer)', ['lead', 'reviewer']],
    ['mail me@reviewer.example', undefined],
    ['see @reviewer/utils and @reviewer.ts', undefined],
    ['the `@reviewer` decorator', undefined],
    ['@nobody here', undefined],
  ])('%s goes to %j', (text, to) => expect(playRoom().send(text).to).toEqual(to));

  test("the person's undirected message also concerns every working seat", () => {
    const room = playRoom();
    room.send('@reviewer look');
    expect(room.send('One more thing').wakes).toEqual(['lead', 'reviewer']);
  });

  test('a message that concerns nobody tells the person so', () => {
    const room = playRoom({ lead: 'named' });
    room.send('Anyone?');
    expect(room.entries.slice(-2)).toMatchObject([
      { kind: 'system', text: expect.stringContaining('No seat') },
      { kind: 'closed' },
    ]);
  });

  test('the next seat takes over from a lead who leaves', () => {
    const room = playRoom();
    room.run({ type: 'unseat', name: 'LEAD' });
    expect(room.send('Hello').wakes).toEqual(['reviewer']);
    expect(() => room.run({ type: 'unseat', name: 'reviewer' })).toThrow('only seat');
  });
});

describe('refusals', () => {
  test.each([
    [{ text: ' \n' }, 'blank'],
    [{ text: 'é'.repeat(128 * 1024 + 1) }, '256 KiB'],
    [{ text: 'Hi', to: ['ghost'] }, 'Send it to: reviewer, you'],
    [{ text: 'Hi', to: ['Lead'] }, 'own author'],
    [{ text: 'Hi', to: ['mute'] }, 'takes no messages'],
  ])('a bad say (%#) names its cause', (say, cause) => {
    const room = playRoom({ lead: null, reviewer: null, mute: 'none' });
    room.send('Go');
    expect(() => room.say('lead', say.text, say)).toThrow(cause);
  });

  test('a message of exactly 256 KiB lands', () => {
    expect(playRoom().send('é'.repeat(128 * 1024)).kind).toBe('said');
  });

  test('a say is missed until the seat has read what concerns it, and only that', () => {
    const room = playRoom();
    room.send('Go');
    room.read('lead');
    room.send('@reviewer this is not for the lead');
    expect(room.as('lead', { type: 'say', text: 'Fresh' })[0].kind).toBe('said');
    room.send('Wait');
    expect(() => room.as('lead', { type: 'say', text: 'Stale' })).toThrow(Missed);
  });

  test('the 33rd seat, the fifth reminder, and delays out of range', () => {
    const full = playRoom(Object.fromEntries(Array.from({ length: 32 }, (_, n) => [`s${n}`, null])));
    expect(() => full.run(...seatAll({ extra: null }))).toThrow('32 seats');
    full.send('Go');
    full.read('s0');
    const remind = (delaySeconds) => full.as('s0', { type: 'schedule', text: 'Look', delaySeconds });
    for (const delay of [9, 604_801]) expect(() => remind(delay)).toThrow('from 10 to 604800');
    for (const delay of [10, 11, 12, 604_800]) remind(delay);
    expect(() => remind(10)).toThrow('4 reminders');
  });
});

describe('exchanges', () => {
  test('a question leaves it awaiting, and a seat that was given up leaves it failed', () => {
    const room = playRoom();
    room.send('Go');
    room.say('lead', 'Which one?', { asks: true });
    room.finish('lead');
    expect(room.outcome()).toBe('awaiting');
    room.send('The first');
    room.finish('lead', 'failed', FAILURE);
    expect(room.outcome()).toBe('failed');
  });

  test('Retry picks up the unfinished pass in a new exchange', () => {
    const room = playRoom();
    room.send('Go');
    room.finish('lead', 'failed', FAILURE);
    room.run({ type: 'resume' });
    expect([room.working(), room.state.exchange.number]).toEqual([['lead'], 2]);
    room.finish('lead');
    expect(room.outcome()).toBe('complete');
    expect(() => room.run({ type: 'resume' })).toThrow('Nothing in this room');
  });

  test('a pause keeps debts, and the next message lifts it', () => {
    const room = playRoom();
    room.send('Go');
    room.run({ type: 'pause', pause: { cause: 'person', reason: '' } });
    room.say('lead', 'Check it', { to: ['reviewer'] });
    room.finish('lead');
    expect([room.working(), room.outcome()]).toEqual([[], undefined]);
    room.send('Carry on');
    expect(room.working()).toEqual(['lead', 'reviewer']);
  });

  test('the writer summarizes a closed exchange without opening another', () => {
    const room = playRoom();
    room.run({ type: 'configure', settings: { summaryWriter: 'Reviewer' } });
    const asked = room.send('Go');
    const answered = room.say('lead', 'Done');
    room.finish('lead');
    const { range, kind } = room.as('reviewer', { type: 'say', text: 'It was done.' })[0];
    expect([kind, range[0] < asked.seq, range[1] > answered.seq]).toEqual(['summary', true, true]);
    room.as('reviewer', { type: 'end', ending: 'done' });
    expect([room.working(), room.state.exchange.number]).toEqual([[], 1]);
  });
});

test('a plain answer goes to whoever gave the work, never to one who only replied', () => {
  const room = playRoom({ lead: null, builder: null, tester: null, observer: 'broadcast' });
  const target = (name, followsOwnSay = false) => answerGoesTo(room.state, room.seat(name), followsOwnSay);
  room.send('Go');
  room.say('lead', 'Build it', { to: ['builder'] });
  room.say('builder', 'Test it', { to: ['tester'] });
  room.say('tester', 'It passes', { to: ['builder'] });
  expect([
    target('lead', true),
    target('builder'),
    target('tester'),
    target('tester', true),
    target('observer'),
  ]).toEqual(['you', 'lead', 'builder', null, null]);
});

test.each([
  ['agentMessages', 30, '30 agent messages'],
  ['requests', 500, '500 model requests'],
  ['cost', 10, '$10.00'],
  ['tokens', 5_000_000, '5.0M uncached tokens'],
  ['subagents', 33, '32 sub-agents'],
  ['today', 100, "today's $100.00"],
])('the default budget of %s ends at %d', (name, limit, reason) => {
  const nothing = { agentMessages: 0, requests: 0, cost: 0, tokens: 0, subagents: 0, today: 0 };
  expect(exhausted(DEFAULT_BUDGETS, { ...nothing, [name]: limit - 1 })).toBeNull();
  expect(exhausted(DEFAULT_BUDGETS, { ...nothing, [name]: limit }).reason).toContain(reason);
});

test("an exchange's close says how long it stood paused", () => {
  const room = playRoom();
  const after = (ms, command) => {
    room.now += ms;
    return room.run(command).at(-1);
  };
  room.send('Go');
  after(1, { type: 'interrupt' });
  after(20, { type: 'resume' });
  after(300, { type: 'pause', pause: { cause: 'person', reason: 'Paused.' } });
  expect(after(4_000, { type: 'stop' })).toMatchObject({ kind: 'closed', pausedMs: 4_020 });
});

test('the work behind a message includes what its seat did before a pause', () => {
  const room = playRoom();
  const { at } = room.send('Go');
  room.now += 100;
  room.run({ type: 'interrupt' }, { type: 'resume' });
  expect(room.say('lead', 'Done.').since).toBe(at);
});
