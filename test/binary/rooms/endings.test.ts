// What is left, and what must not be, when a sub-agent, an exchange or the engine ends.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { Relay } from '../../../main/proxy/relay.ts';
import { Database } from '../../../main/store/database.ts';
import { calls, inTurn, startEngine, startRoom } from '../../support/engine.ts';
import { gate } from '../../support/gate.ts';
import { descendantsOf, isCodex } from '../../support/processes.ts';

const spawn = calls('collaboration__spawn_agent', {
  task_name: 'helper',
  message: 'Look.',
  fork_turns: 'none',
  model: 'child/m',
});
const childEnded = (room) =>
  vi.waitFor(
    async () => expect((await room.steps()).some(({ kind, subagent }) => kind === 'end' && subagent)).toBe(true),
    20_000,
  );

test('a seat that has ended its turn is woken with the report of each sub-agent', async () => {
  const gates = [gate(), gate()];
  const second = { ...spawn.calls[0], input: { ...spawn.calls[0].input, task_name: 'second' } };
  const { room } = await startRoom({
    lead: {
      delegate: true,
      script: inTurn(
        { calls: [...spawn.calls, second] },
        { text: 'Waiting.' },
        ({ raw }) => {
          gates[1].open();
          return { text: `First: ${raw.includes('REPORT ONE')}` };
        },
        ({ raw }) => ({ text: `Second: ${raw.includes('REPORT TWO')}` }),
      ),
    },
    child: inTurn(gates[0].before({ text: 'REPORT ONE' }), gates[1].before({ text: 'REPORT TWO' })),
  });
  await room.send('Go');
  await room.until(({ seats }) => seats[0].state === 'waiting');
  gates[0].open();
  await room.rest();
  expect((await room.said()).slice(2)).toEqual(['lead → you: First: true', 'lead → you: Second: true']);
});

test("a sub-agent's result wakes its seat, though the seat's request was sent again meanwhile", async () => {
  const [parent, child] = [gate(), gate()];
  const { room, providers } = await startRoom({
    lead: {
      delegate: true,
      provider: { apiKeyPool: ['one', 'two'].map((key) => ({ id: key, key })) },
      script: inTurn(spawn, parent.before({ status: 429 }), { text: 'Waiting.' }, ({ raw }) => ({
        text: raw.match(/CHILD \w+/)[0],
      })),
    },
    child: child.before({ text: 'CHILD REPORT' }),
  });
  providers.lead.keys.push('one', 'two');
  await room.send('Go');
  await parent.reached;
  child.open();
  await childEnded(room);
  parent.open();
  await room.rest();
  expect((await room.said()).at(-1)).toBe('lead → you: CHILD REPORT');
});

test.each([
  ['v1', calls('multi_agent_v1__spawn_agent', { message: 'Look.', model: 'child/m' })],
  ['v2', spawn],
])(
  "on %s a sub-agent's result reaches its seat, though it came just after the seat's prompt was made",
  async (multiAgentMode, spawn) => {
    const child = gate();
    const { room } = await startRoom(
      {
        lead: {
          delegate: true,
          script: inTurn(spawn, { text: 'Waiting.' }, ({ raw }) => ({ text: raw.match(/CHILD \w+/)[0] })),
        },
        child: child.before({ text: 'CHILD REPORT' }),
      },
      { config: { multiAgentMode } },
    );
    const { serve } = Relay.prototype;
    const slow = vi.spyOn(Relay.prototype, 'serve').mockImplementation(async function (bytes, ...rest) {
      if (bytes.includes('function_call_output')) {
        child.open();
        await childEnded(room);
      }
      return serve.call(this, bytes, ...rest);
    });
    await room.ask('Go');
    slow.mockRestore();
    expect((await room.said()).at(-1)).toBe('lead → you: CHILD REPORT');
  },
);

test("a seat that waited for its sub-agent's result is not woken with it again", async () => {
  const child = gate();
  const wait = () => {
    setTimeout(child.open, 100);
    return calls('collaboration__wait_agent', { timeout_ms: 60_000 });
  };
  const { room } = await startRoom({
    lead: { delegate: true, script: inTurn(spawn, wait, ({ raw }) => ({ text: raw.match(/CHILD \w+/)[0] })) },
    child: child.before({ text: 'CHILD REPORT' }),
  });
  await room.ask('Go');
  expect((await room.said()).at(-1)).toBe('lead → you: CHILD REPORT');
  expect((await room.call('room.lines')).filter(({ kind }) => kind === 'system')).toEqual([]);
});

test('a Codex that dies is not said to have stopped a sub-agent that had finished', async () => {
  const last = gate();
  const { room } = await startRoom({
    lead: {
      delegate: true,
      script: inTurn(spawn, () => childEnded(room).then(() => calls('recall', { query: 'Go' })), last.before({})),
    },
    child: () => ({ text: 'CHILD REPORT' }),
  });
  await room.send('Go');
  await last.reached;
  process.kill(descendantsOf(process.pid).find(isCodex).pid, 'SIGKILL');
  expect(await room.rest()).toMatchObject({ exchange: { outcome: 'complete' } });
  expect((await room.call('room.lines')).filter(({ kind }) => kind === 'system')).toEqual([]);
});

test('what an unattended run grants ends with its exchange', async () => {
  const { room } = await startRoom({
    lead: inTurn(calls('bash', { command: 'sleep 1', wait: 0 }), {}, calls('bash', { command: 'true', network: true })),
  });
  await room.send('Go', { unattended: ['network'] });
  const view = await room.until(
    ({ exchange, approvals }) => exchange.number === 2 && (exchange.outcome || approvals.length > 0),
  );
  expect(view.approvals).toMatchObject([{ grant: 'network' }]);
});

test('a message that comes while the engine closes is refused, and starts no work', async () => {
  const { room, engine, sandbox } = await startRoom({ lead: inTurn() });
  await engine.close();
  const again = startEngine(sandbox);
  const closing = again.close();
  await expect(again.inRoom(room.id).send('Go')).rejects.toThrow('Roundtable is closing');
  await closing;
});

test('a command that ends while the disk is full is reported once there is room', async () => {
  const { room, sandbox } = await startRoom({
    lead: inTurn(
      calls('bash', { command: 'until [ -e go ]; do sleep 0.05; done', wait: 0 }),
      {},
      { text: 'It ended.' },
    ),
  });
  await room.ask('Go');
  const write = vi.spyOn(Database.prototype, 'durably').mockImplementationOnce(() => {
    throw new Error('The disk is full.');
  });
  writeFileSync(join(sandbox.workspace, 'go'), '');
  await vi.waitFor(async () => expect(await room.said()).toContain('lead → you: It ended.'), 15_000);
  expect(write.mock.results[0].type).toBe('throw');
  write.mockRestore();
});

test('a full disk does not keep the engine from starting after a crash, and the room pauses once there is room', async () => {
  const first = gate();
  const { room, engine, sandbox } = await startRoom({ lead: inTurn(first.before({}), { text: 'Done.' }) });
  await room.send('Go');
  await first.reached;
  const write = vi.spyOn(Database.prototype, 'durably').mockImplementation(() => {
    throw new Error('The disk is full.');
  });
  await engine.close();
  const again = startEngine(sandbox).inRoom(room.id);
  await expect(again.send('Well?')).rejects.toThrow('The disk is full.');
  write.mockRestore();
  expect(await again.rest()).toMatchObject({ exchange: { pause: { cause: 'interrupted' } } });
  await again.call('room.continue');
  expect(await again.rest()).toMatchObject({ exchange: { number: 1, outcome: 'complete' } });
});

test('sub-agents that are starting as Stop comes do not carry on under the next message', async () => {
  const named = (task_name) => ({ ...spawn.calls[0], input: { ...spawn.calls[0].input, task_name } });
  const { room, engine, providers } = await startRoom({
    lead: { delegate: true, script: inTurn({ calls: ['a', 'b', 'c'].map(named) }) },
    child: () => ({ fault: 'stall' }),
  });
  const spawned = new Promise((resolve) => engine.subscribe(({ step }) => step?.tool === 'spawn_agent' && resolve()));
  await room.send('Go');
  await spawned;
  await room.call('room.stop');
  await room.send('Again');
  expect(await room.rest()).toMatchObject({ exchange: { number: 2, outcome: 'complete' } });
  await expect.poll(() => providers.child.requests.filter(({ signal }) => !signal.aborted)).toEqual([]);
});
