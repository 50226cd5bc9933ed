import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { calls, inTurn, startEngine, startRoom } from '../../support/engine.ts';
import { occurrences } from '../../support/gate.ts';
import { startProvider, WIRES } from '../../support/provider.ts';
import { cleanUp, makeSandbox } from '../../support/sandbox.ts';

const files = { 'a.txt': 'content\n' };
const notices = async (room) => (await room.steps()).filter(({ kind }) => kind === 'notice').map(({ text }) => text);
const isCompaction = ({ tools }) => tools.length === 0;

/** Reads a file with some thinking, and then answers. */
const worker = ({ messages, last }) =>
  messages.at(-1).role === 'tool'
    ? { thinking: 'Seen.', text: `It holds ${last.trim()}` }
    : { thinking: 'Look first.', ...calls('read', { path: 'a.txt' }) };

test('each prompt of a seat extends its previous one byte for byte, across a restart', async () => {
  const { room, engine, sandbox, providers } = await startRoom({ lead: worker }, { files });
  await room.ask('One');
  await room.ask('Two');
  await engine.close();
  const again = startEngine(sandbox).inRoom(room.id);
  await again.ask('Three');

  const { requests } = providers.lead;
  expect(requests).toHaveLength(6);
  for (const [index, { body }] of requests.slice(1).entries()) {
    const { messages, ...rest } = body;
    const { messages: earlier, ...restBefore } = requests[index].body;
    expect(JSON.stringify(rest)).toBe(JSON.stringify(restBefore));
    expect(JSON.stringify(messages.slice(0, earlier.length))).toBe(JSON.stringify(earlier));
  }
  expect(occurrences(requests.at(-1).raw, '\\nOne\\n')).toBe(1);
  expect(await again.steps()).toContainEqual(expect.objectContaining({ kind: 'thread', resumed: true }));
});

test('one seat works through every dialect in one thread, changing provider each time', async () => {
  const adapters = Object.keys(WIRES);
  const providers = await Promise.all(adapters.map((adapter) => startProvider(adapter, worker)));
  for (const provider of providers) cleanUp(() => provider.close());
  const config = {
    providers: Object.fromEntries(providers.map(({ config }, index) => [`p${index}`, config])),
  };
  const room = await startEngine(makeSandbox({ config, files })).createRoom([
    { name: 'lead', model: 'p0/m', effort: 'high' },
  ]);
  const threads = new Set();
  for (const index of [...adapters.keys(), 0]) {
    await room.call('seat.save', { agent: { name: 'lead', model: `p${index}/m` } });
    expect(await room.ask(`Question for ${adapters[index]}`)).toMatchObject({ exchange: { outcome: 'complete' } });
    expect((await room.said()).at(-1)).toMatch(/It holds .*content/s);
    expect(providers[index].refused).toEqual([]);
    expect(providers[index].requests.at(-1).raw).toContain(`Question for ${adapters[0]}`);
    expect(await notices(room)).toEqual([]);
    for (const { threadId } of await room.steps()) if (threadId) threads.add(threadId);
  }
  expect(threads.size).toBe(1);
});

test('a lost thread, or changed tools, start afresh from the record with a notice', async () => {
  const { room, engine, sandbox, providers } = await startRoom({ lead: () => ({ text: 'Noted.' }) });
  await room.ask('Remember the heron');
  await engine.close();
  rmSync(join(sandbox.home, 'codex'), { recursive: true });
  const again = startEngine(sandbox).inRoom(room.id);
  expect(await again.ask('Which bird?')).toMatchObject({ exchange: { outcome: 'complete' } });
  expect(await notices(again)).toEqual([expect.stringContaining('no longer has its thread')]);
  expect(providers.lead.requests.at(-1).last).toMatch(/heron.*Noted.*Which bird/s);

  await again.call('seat.save', { agent: { name: 'lead', access: 'read' } });
  await again.ask('And now?');
  expect(await notices(again)).toEqual([expect.stringContaining('tools changed')]);
  expect(providers.lead.requests.at(-1).tools).not.toContain('edit');
});

test('new instructions and a new goal reach a thread that goes on', async () => {
  const { room, providers } = await startRoom({ lead: () => ({ text: 'Yes.' }) });
  await room.ask('One');
  await room.call('seat.save', { agent: { name: 'lead', instructions: 'Speak like a pirate.', effort: 'low' } });
  await room.call('room.configure', { settings: { goal: 'Find the treasure.' } });
  await room.ask('Two');
  expect(providers.lead.requests[1]).toMatchObject({
    system: expect.stringContaining('pirate'),
    effort: 'low',
    last: expect.stringMatching(/^<room>\nGoal: Find the treasure\.(?!.*One)/s),
  });
});

const nearlyFull = { ...calls('read', { path: 'a.txt' }), usage: { input: 195_000 } };

test('a nearly full context is compacted, and the seat goes on', async () => {
  const { room, providers } = await startRoom(
    { lead: inTurn(nearlyFull, { text: 'I was reading a.txt.' }, { text: 'Done.' }) },
    { files },
  );
  await room.ask('Go');
  expect(providers.lead.requests.map(isCompaction)).toEqual([false, true, false]);
  expect(await room.said()).toEqual(['you → all: Go', 'lead → you: Done.']);
  expect(await notices(room)).toContainEqual(expect.stringContaining('compacted'));
});

test.each([
  ['compaction fails', [nearlyFull, { status: 400, message: 'No.' }]],
  ['compaction frees too little', [nearlyFull, { text: 'Summary.' }, { ...nearlyFull, usage: { input: 170_000 } }]],
  [
    'the provider says that it is full',
    [{ status: 400, message: "This model's maximum context length is 8192 tokens." }],
  ],
])('where %s, the seat starts afresh and goes on', async (_, answers) => {
  const { room, providers } = await startRoom({ lead: inTurn(...answers, { text: 'Done.' }) }, { files });
  expect(await room.ask('Go')).toMatchObject({ exchange: { outcome: 'complete' } });
  expect(await room.said()).toEqual(['you → all: Go', 'lead → you: Done.']);
  expect(providers.lead.requests.at(-1).messages).toMatchObject([
    { text: expect.stringMatching(/<room>.*Go.*middle of this work/s) },
  ]);
});

test('a history that does not fit the new model is not compacted on the old one', async () => {
  const { room, providers } = await startRoom({
    lead: () => ({ text: 'Big.', usage: { input: 100_000 } }),
    small: { script: () => ({ text: 'Small.' }), provider: { contextWindow: 32_000 } },
  });
  await room.ask('One');
  await room.call('seat.save', { agent: { name: 'lead', model: 'small/m' } });
  await room.ask('Two');
  expect([providers.lead.requests.length, (await room.said()).at(-1)]).toEqual([1, 'lead → you: Small.']);
});

test('a provider that reports no usage is heard all the same', async () => {
  const edit = (frames) => frames.filter((frame) => !frame.includes('"usage":{'));
  const { room, providers } = await startRoom({ lead: () => ({ text: 'Heard.', edit }) });
  await room.ask('Go');
  expect([providers.lead.requests.length, (await room.said()).at(-1)]).toEqual([1, 'lead → you: Heard.']);
});

test("a deleted room leaves no transcript in Codex's home", async () => {
  const { room, sandbox } = await startRoom({ lead: () => ({ text: 'Noted.' }) });
  const transcripts = () =>
    readdirSync(join(sandbox.home, 'codex'), { recursive: true }).filter((file) => file.includes('rollout-'));
  await room.ask('One');
  await room.call('seat.reset', { name: 'lead' });
  await room.ask('Two');
  await expect.poll(transcripts).toHaveLength(1);
  await room.call('room.delete');
  expect(transcripts()).toEqual([]);
});
