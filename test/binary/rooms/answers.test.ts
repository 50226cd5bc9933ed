// Words must reach the right reader, once, whatever happens around them.
import { expect, test } from 'vitest';
import { calls, inTurn, startEngine, startRoom } from '../../support/engine.ts';
import { gate } from '../../support/gate.ts';

const askReviewer = calls('say', { to: ['reviewer'], text: 'Review it' });

test("the person's remark to the room does not take a seat's answer away from the one who waits for it", async () => {
  const review = gate();
  const { room } = await startRoom({
    lead: inTurn(askReviewer),
    reviewer: inTurn(review.before(calls('recall', { query: 'it' })), { text: 'Approved.' }),
  });
  await room.send('Go');
  await review.reached;
  await room.send('No hurry');
  review.open();
  await room.rest();
  expect((await room.said()).at(-1)).toBe('reviewer → lead: Approved.');
});

test("the lead's closing words leave its question standing", async () => {
  const { room } = await startRoom({
    lead: inTurn(calls('say', { text: 'Left or right?', asks: true }), { text: 'I will wait for your choice.' }),
  });
  expect(await room.ask('Go')).toMatchObject({ status: 'needs-you', exchange: { outcome: 'awaiting' } });
  expect(await room.said()).toHaveLength(3);
});

test('a missed say that is confirmed with its text still goes to its recipient', async () => {
  const first = gate();
  const { room } = await startRoom({
    lead: inTurn(first.before(askReviewer), calls('say', { confirm: true, text: 'Review it' })),
    reviewer: inTurn(),
  });
  await room.send('Go');
  await first.reached;
  await room.send('No hurry');
  first.open();
  await room.rest();
  expect((await room.said()).at(-1)).toBe('lead → reviewer: Review it');
});

test('an answer that waits for its seat to read is lost neither to a pause nor to a restart', async () => {
  const first = gate();
  const { room, engine, sandbox } = await startRoom({
    lead: inTurn(first.before({ text: 'First answer.' })),
  });
  await room.send('First question');
  await first.reached;
  await room.send('Second question');
  await room.call('room.pause');
  first.open();
  expect(await room.rest()).toMatchObject({ status: 'paused' });
  await engine.close();
  const again = startEngine(sandbox).inRoom(room.id);
  await again.call('room.continue');
  await again.rest();
  expect((await again.said()).slice(2)).toEqual(['lead → you: First answer.']);
});

test('a sign-off stays in the trace, even after a pause', async () => {
  const review = gate();
  const { room } = await startRoom({
    lead: inTurn(),
    reviewer: inTurn(review.before(calls('say', { to: ['you'], text: 'Approved.' })), { text: 'I have replied.' }),
  });
  await room.send('@reviewer go');
  await review.reached;
  await room.call('room.pause');
  review.open();
  await room.rest();
  await room.call('room.continue');
  await room.rest();
  expect((await room.said()).slice(1)).toEqual(['reviewer → you: Approved.']);
});

test('words beside a call that Codex itself turns away are no answer', async () => {
  const { room } = await startRoom({
    lead: inTurn({ text: 'Let me look.', ...calls('shell', { command: 'ls' }) }, { text: 'Done.' }),
  });
  await room.ask('Go');
  expect(await room.said()).toEqual(['you → all: Go', 'lead → you: Done.']);
});

test('a seat that is removed, and added again in another letter case, works once', async () => {
  const { room, providers } = await startRoom({ lead: inTurn(), reviewer: () => ({ text: 'Here.' }) });
  await room.ask('@reviewer one');
  await room.call('seat.remove', { name: 'reviewer' });
  await room.call('seat.save', { agent: { name: 'Reviewer', model: 'reviewer/m' } });
  await room.ask('@Reviewer two');
  const threads = (await room.steps()).filter(({ kind }) => kind === 'thread');
  expect([threads.length, providers.reviewer.requests.length]).toEqual([1, 2]);
});

test('Retry gives a seat the message that it owes, though a summary has covered it since', async () => {
  const { room, engine, providers } = await startRoom({
    lead: inTurn(askReviewer, {}, { text: 'Something was asked.' }),
    reviewer: inTurn(),
  });
  const offer = (models) => engine.call('settings.update', { patch: { providers: { reviewer: { models } } } });
  await room.call('room.configure', { settings: { summaryWriter: 'lead' } });
  await offer(['other']);
  expect(await room.ask('Go')).toMatchObject({ status: 'failed' });
  await offer(['m']);
  await room.call('room.continue');
  await room.rest();
  expect(providers.reviewer.requests[0].last).toContain('Review it');
});
