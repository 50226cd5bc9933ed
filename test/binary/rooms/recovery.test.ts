import { renameSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { calls, inTurn, startEngine, startRoom } from '../../support/engine.ts';
import { gate, occurrences } from '../../support/gate.ts';
import { descendantsOf, isCodex } from '../../support/processes.ts';

const files = { 'a.txt': 'content\n' };
const read = calls('read', { path: 'a.txt' });

test('two seats that answer each other for ever are paused by the defaults, and Continue allows as much again', async () => {
  const echo =
    (to) =>
    ({ last }) =>
      last.includes('<message') ? calls('say', { to: [to], text: 'No, you.' }) : {};
  const { room, providers } = await startRoom({ lead: echo('other'), other: echo('lead') });
  const paused = {
    status: 'paused',
    exchange: { number: 1, pause: { cause: 'budget', reason: expect.stringContaining('30 agent messages') } },
  };
  expect(await room.ask('Argue')).toMatchObject(paused);
  expect(await room.said()).toHaveLength(31);
  await room.call('room.continue');
  expect(await room.rest()).toMatchObject(paused);
  expect(await room.said()).toHaveLength(61);
  expect((await room.call('room.get')).exchange.usage.requests).toBe(
    providers.lead.requests.length + providers.other.requests.length,
  );
});

test('Continue picks up a pass that a cost budget left unfinished, and sends nothing twice', async () => {
  const { room, providers } = await startRoom(
    { lead: inTurn({ ...read, usage: { input: 0, output: 70_000 } }, { text: 'Done.' }) },
    { files },
  );
  await room.call('room.configure', { settings: { budgets: { cost: 1 } } });
  expect(await room.ask('Spend')).toMatchObject({
    seats: [{ state: 'paused' }],
    exchange: { pause: { reason: expect.stringContaining('$1.00') } },
  });
  expect(providers.lead.requests).toHaveLength(1);
  await room.call('room.continue');
  expect(await room.rest()).toMatchObject({ exchange: { number: 1, outcome: 'complete' } });
  expect(providers.lead.requests[1].messages.map(({ role }) => role)).toEqual(['user', 'assistant', 'tool']);
});

test('continuing past the daily budget raises it for the day, and says so', async () => {
  const { room } = await startRoom(
    { lead: inTurn(read, { text: 'Done.' }) },
    { files, config: { budgets: { dailyCost: 0.0005 } } },
  );
  expect(await room.ask('Spend')).toMatchObject({ exchange: { pause: { cause: 'daily-budget' } } });
  await room.call('room.continue');
  expect(await room.rest()).toMatchObject({ exchange: { outcome: 'complete' } });
  expect(await room.call('room.lines')).toContainEqual(
    expect.objectContaining({ text: expect.stringContaining('for today only') }),
  );
});

test('pausing everything lets the request under way finish, holds the next, and lifts by itself', async () => {
  const first = gate();
  const { room, engine, providers } = await startRoom(
    { lead: inTurn(first.before(read), { text: 'Done.' }) },
    { files },
  );
  await room.send('Go');
  await first.reached;
  await engine.call('rooms.pauseAll', { paused: true });
  first.open();
  expect(await room.rest()).toMatchObject({ exchange: { pause: { cause: 'held' } } });
  expect(providers.lead.requests).toHaveLength(1);
  await expect(room.call('room.continue')).rejects.toThrow('Everything is paused');
  await engine.call('rooms.pauseAll', { paused: false });
  expect(await room.rest()).toMatchObject({ exchange: { outcome: 'complete' } });
});

test('a refused key is given up at once with its cause, and Retry picks up the pass', async () => {
  const { room, providers } = await startRoom(
    { lead: inTurn(read, { status: 401, message: 'Key revoked.' }, { text: 'Done.' }) },
    { files },
  );
  expect(await room.ask('Go')).toMatchObject({
    status: 'failed',
    seats: [{ state: 'failed', failure: { class: 'permanent', message: expect.stringContaining('Key revoked') } }],
  });
  await room.call('room.continue');
  expect(await room.rest()).toMatchObject({ exchange: { outcome: 'complete' } });
  expect(providers.lead.requests[2].body.messages).toEqual(providers.lead.requests[1].body.messages);
});

test('a steer into a pass that fails reaches the model once', async () => {
  const first = gate();
  const { room, providers } = await startRoom({ lead: inTurn(first.before({ status: 503 }), { text: 'Done.' }) });
  await room.send('Go');
  await first.reached;
  await room.send('And the heron');
  first.open();
  expect(await room.rest()).toMatchObject({ exchange: { outcome: 'complete' } });
  expect(occurrences(providers.lead.requests.at(-1).raw, 'And the heron')).toBe(1);
});

test('passing trouble is retried with a countdown, and half an answer is never delivered', async () => {
  const { room, engine } = await startRoom({
    lead: inTurn(
      { status: 429, headers: { 'retry-after': '2' } },
      { text: 'Half an', fault: 'drop' },
      { text: 'Whole.' },
    ),
  });
  const sentAt = Date.now();
  await room.ask('Go');
  expect(await room.said()).toEqual(['you → all: Go', 'lead → you: Whole.']);
  const waiting = engine.events.find(({ room }) => room?.seats?.[0].state === 'retrying').room.seats[0];
  expect(waiting.failure.retryAt).toBeGreaterThanOrEqual(sentAt + 2_000);
});

test('an output limit is never "complete": the seat is told, and pauses where it keeps happening', async () => {
  const { room, providers } = await startRoom({ lead: () => ({ text: 'On and on', stop: 'length' }) });
  expect(await room.ask('Go')).toMatchObject({ exchange: { pause: { cause: 'length' } } });
  expect(providers.lead.requests[1].last).toContain('output limit');
});

test('a Codex that dies under several seats is started again, and each goes on', async () => {
  const seat = (name) => inTurn({ fault: 'stall' }, { text: `${name} is back.` });
  const { room, providers } = await startRoom({ lead: seat('lead'), second: seat('second'), third: seat('third') });
  await room.send('@all go');
  await vi.waitFor(
    () => expect(Object.values(providers).map(({ requests }) => requests.length)).toEqual([1, 1, 1]),
    20_000,
  );
  process.kill(descendantsOf(process.pid).find(isCodex).pid, 'SIGKILL');
  expect(await room.rest()).toMatchObject({ exchange: { outcome: 'complete' } });
  expect((await room.said()).slice(1).sort()).toEqual(
    ['lead', 'second', 'third'].map((name) => `${name} → you: ${name} is back.`),
  );
  for (const { requests } of Object.values(providers)) expect(occurrences(requests[1].raw, '@all go')).toBe(1);
});

test('quitting in mid-work pauses the exchange, and Continue warns the seat', async () => {
  const { room, engine, sandbox, providers } = await startRoom({ lead: inTurn({ fault: 'stall' }, { text: 'Done.' }) });
  await room.send('Go');
  await vi.waitFor(() => expect(providers.lead.requests).toHaveLength(1), 20_000);
  await engine.close();
  const again = startEngine(sandbox).inRoom(room.id);
  expect(await again.call('room.get')).toMatchObject({ busy: false, exchange: { pause: { cause: 'interrupted' } } });
  await again.call('room.continue');
  expect(await again.rest()).toMatchObject({ exchange: { number: 1, outcome: 'complete' } });
  expect(providers.lead.requests[1].last).toContain('may or may not have taken effect');
});

test('a folder that moved, and a model that left the settings, are named', async () => {
  const { room, engine, sandbox } = await startRoom({ lead: () => ({ text: 'Here.' }) });
  renameSync(sandbox.workspace, `${sandbox.workspace}-moved`);
  await expect(room.send('Go')).rejects.toThrow(`${sandbox.workspace} is gone`);
  await room.call('room.configure', { settings: { workspace: `${sandbox.workspace}-moved` } });
  await engine.call('settings.update', { patch: { providers: { lead: { models: ['other'] } } } });
  expect(await room.ask('Go')).toMatchObject({
    seats: [{ failure: { class: 'permanent', message: expect.stringContaining('lead/m') } }],
  });
});
