import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { calls, inTurn, startEngine, startRoom } from '../../support/engine.ts';
import { gate, occurrences } from '../../support/gate.ts';
import { makeSandbox } from '../../support/sandbox.ts';

const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC';

test('a lead edits a file and asks a reviewer, whose plain answer comes back to it', async () => {
  const edit = calls('edit', { path: 'a.txt', edits: [{ oldText: 'old', newText: 'new' }] });
  const ask = calls('say', { to: 'reviewer', text: 'Check a.txt' });
  const { room, providers, sandbox, engine } = await startRoom(
    {
      lead: (request) =>
        request.last.includes('Approved')
          ? { text: 'All done.' }
          : request.last.includes('Fix it')
            ? { thinking: 'Hm.', calls: [...edit.calls, ...ask.calls] }
            : {},
      reviewer: {
        adapter: 'anthropic',
        script: inTurn(calls('read', { path: 'a.txt' }), ({ last }) => ({ text: `Approved: ${last.trim()}` })),
      },
    },
    { files: { 'a.txt': 'old\n', 'AGENTS.md': 'Use tabs.' } },
  );
  const { exchange } = await room.ask('Fix it');

  expect(await room.said()).toEqual([
    'you → all: Fix it',
    'lead → reviewer: Check a.txt',
    expect.stringMatching(/^reviewer → lead: Approved: .*new/s),
    'lead → you: All done.',
  ]);
  expect(readFileSync(join(sandbox.workspace, 'a.txt'), 'utf8')).toBe('new\n');
  expect(providers.lead.requests[0].system).toContain('Use tabs.');
  expect(exchange).toMatchObject({
    outcome: 'complete',
    usage: { input: providers.lead.totals.input + providers.reviewer.totals.input },
  });
  const steps = await room.steps();
  expect(new Set(steps.map(({ kind }) => kind))).toEqual(
    new Set(['thread', 'pass', 'input', 'request', 'thinking', 'tool_call', 'tool_result', 'room', 'text', 'end']),
  );
  expect(steps.filter(({ endedAt }) => endedAt === undefined)).toEqual([]);
  const asked = engine.events.findLast(({ line }) => line?.text === 'Check a.txt').line;
  expect(asked.work).toMatchObject({ model: 'lead/m', tools: { edit: 1 }, usage: { requests: 1, input: 100 } });
});

test('a message steers a running pass, and the answer to each response is heard', async () => {
  const first = gate();
  const { room, providers } = await startRoom({
    lead: inTurn(first.before({ text: 'First answer.' }), { text: 'Second answer.' }),
  });
  await room.send('First question');
  await first.reached;
  const { seq } = await room.send('Second question');
  first.open();
  await room.rest();

  expect((await room.said()).slice(2)).toEqual(['lead → you: First answer.', 'lead → you: Second answer.']);
  expect((await room.call('room.lines')).find(({ text }) => text === 'First answer.').writtenBefore).toBe(seq);
  expect(occurrences(providers.lead.requests.at(-1).raw, 'Second question')).toBe(1);
  expect(await room.steps()).toContainEqual(expect.objectContaining({ kind: 'steer', consumed: true }));
});

test("of two broadcast seats' simultaneous says one lands, and the other is missed until it is confirmed", async () => {
  const gates = { left: gate(), right: gate() };
  const seat = (name) => ({
    attention: 'broadcast',
    script: inTurn(gates[name].before(calls('say', { text: `Idea of ${name}` })), ({ raw }) =>
      raw.includes('missed: nothing was sent') ? calls('say', { confirm: true }) : {},
    ),
  });
  const { room, providers } = await startRoom({ left: seat('left'), right: seat('right') });
  await room.send('Ideas?');
  await Promise.all([gates.left.reached, gates.right.reached]);
  gates.left.open();
  gates.right.open();
  await room.rest();

  const verdicts = (await room.steps()).filter(({ kind }) => kind === 'room');
  const [winner, loser] = verdicts.map(({ seat }) => seat);
  expect(verdicts.map(({ seat, seq }) => [seat, seq !== null])).toEqual([
    [winner, true],
    [loser, false],
    [loser, true],
  ]);
  expect((await room.said()).slice(1)).toEqual([
    `${winner} → all: Idea of ${winner}`,
    `${loser} → all: Idea of ${loser}`,
  ]);
  expect(occurrences(providers[loser].requests[1].raw, `Idea of ${winner}`)).toBe(1);
});

test('a sign-off, a repeat, and the text of a seat that was not addressed stay in the trace', async () => {
  const { room } = await startRoom({
    lead: inTurn(calls('say', { to: ['helper'], text: 'Over to you' }), { text: 'Over to  you' }),
    helper: inTurn(calls('say', { to: ['you'], text: 'Here it is' }), { text: 'I have replied.' }),
    observer: { attention: 'broadcast', script: () => ({ text: 'Nothing to add.' }) },
  });
  await room.ask('Go');
  expect(await room.said()).toEqual(['you → all: Go', 'lead → helper: Over to you', 'helper → you: Here it is']);
  expect((await room.steps()).filter(({ kind }) => kind === 'text')).toHaveLength(3);
});

test('a question leaves the exchange awaiting, and its say is shown while it is written', async () => {
  const { room, engine } = await startRoom({
    lead: inTurn({
      ...calls('say', { text: 'Which of the two shall I keep, left or right?', asks: true }),
      paceMs: 40,
    }),
  });
  expect(await room.ask('Go')).toMatchObject({ status: 'needs-you', exchange: { outcome: 'awaiting' } });
  const previews = engine.events.filter(({ type }) => type === 'preview').map(({ preview }) => preview?.text);
  expect([previews[0].startsWith('Which'), previews.at(-1)]).toEqual([true, undefined]);
});

test('a wrong call is told why, and what to do', async () => {
  const wrong = [
    calls('say', { to: ['ghost'], text: 'Hi' }),
    calls('read', { file: 3 }),
    calls('schedule', { delaySeconds: 1, text: 'x' }),
  ];
  const { room, providers } = await startRoom({ lead: inTurn(...wrong) });
  await room.ask('Go');
  expect(providers.lead.requests.slice(1).map(({ last }) => last)).toEqual([
    'say failed: Nobody here is called "ghost". Send it to: you.',
    expect.stringMatching(/^read failed: path: /),
    expect.stringMatching(/^schedule failed: delaySeconds must be from 10/),
  ]);
});

test('Stop cuts the upstream request, and the next message finds the seat ready', async () => {
  const { room, providers } = await startRoom({
    lead: inTurn({ text: 'Thinking aloud', fault: 'stall' }, { text: 'Ready.' }),
  });
  await room.send('Go');
  await vi.waitFor(() => expect(providers.lead.requests).toHaveLength(1), 20_000);
  await room.call('room.stop');
  expect(await room.rest()).toMatchObject({ exchange: { outcome: 'cancelled' } });
  await room.ask('Again');
  expect(providers.lead.requests[0].signal.aborted).toBe(true);
  expect(providers.lead.requests[1].last).toContain('The person stopped all work');
  expect(await room.said()).toEqual(['you → all: Go', 'you → all: Again', 'lead → you: Ready.']);
  expect((await room.steps(1)).find(({ kind }) => kind === 'request').request.state).toBe('cut');
});

test('an attached image reaches the model, and so does one that a tool reads', async () => {
  const { room, engine, providers } = await startRoom(
    { lead: { adapter: 'anthropic', script: inTurn(calls('read', { path: 'dot.png' })) } },
    { files: { 'dot.png': Buffer.from(PNG, 'base64') } },
  );
  const image = await engine.call('image.add', { name: 'dot.png', base64: PNG });
  await room.ask('Look', { images: [image] });
  expect(providers.lead.requests.at(-1).messages.flatMap(({ images }) => images ?? [])).toHaveLength(2);
  expect((await room.steps()).find(({ kind }) => kind === 'tool_result').image).toBe(image.id);
  await expect(engine.call('image.add', { name: 'a.txt', base64: 'aGVsbG8=' })).rejects.toThrow('a.txt is not a PNG');
  const tooBig = Buffer.alloc(20 * 1024 * 1024 + 1).toString('base64');
  await expect(engine.call('image.add', { name: 'big.png', base64: tooBig })).rejects.toThrow('over 20 MiB');
});

test('a seat brings in the reserve and sends it back, without losing its thread', async () => {
  const { room, providers } = await startRoom({
    lead: ({ last }) =>
      last.includes('Get help')
        ? calls('seat', { name: 'expert' })
        : last.includes('At your service')
          ? calls('unseat', { name: 'expert' })
          : {},
    expert: inTurn(calls('say', { to: ['lead'], text: 'At your service' })),
  });
  await room.call('seat.save', { agent: { name: 'expert' }, seated: false });
  const view = await room.ask('Get help');
  expect([view.exchange.outcome, view.reserve.map(({ name }) => name)]).toEqual(['complete', ['expert']]);
  expect((await room.steps()).filter(({ kind, seat }) => kind === 'thread' && seat === 'lead')).toHaveLength(1);
  expect(providers.lead.requests[0].last).toContain('Reserve:\n- expert');
});

test('a summary replaces its exchange in a later view, and recall finds what it replaced', async () => {
  const { room, providers } = await startRoom({
    lead: inTurn({ text: 'The password is swordfish.' }, calls('recall', { query: 'swordfish' })),
    scribe: ({ last }) =>
      last.includes('Summarize') ? calls('say', { text: 'A password was chosen.' }) : { text: 'Done.' },
  });
  await room.call('room.configure', { settings: { summaryWriter: 'scribe' } });
  await room.ask('Pick a password');
  expect(providers.scribe.requests[0].tools).toEqual(['say']);
  expect((await room.call('room.lines')).filter(({ kind }) => kind === 'summary')).toHaveLength(1);

  await room.call('seat.reset', { name: 'lead' });
  await room.ask('What was it?');
  const [, view, recalled] = providers.lead.requests.map(({ last }) => last);
  expect([view.includes('A password was chosen.'), view.includes('swordfish'), recalled.includes('swordfish')]).toEqual(
    [true, false, true],
  );
});

test('an overdue reminder returns once after a restart, and a dismissed one never', async () => {
  const remind = (text) => calls('schedule', { delaySeconds: 3_600, text });
  const { room, engine, sandbox } = await startRoom({
    lead: inTurn(
      remind('Check the build'),
      remind('Never mind'),
      ({ last }) => calls('dismiss', { message: last.match(/#\d+/)[0] }),
      {},
      ({ last }) => ({
        text: last.includes('Check the build') ? 'Checked.' : 'What?',
      }),
    ),
  });
  expect((await room.ask('Go')).scheduled).toMatchObject([{ text: 'Check the build' }]);
  await engine.close();

  const now = Date.now;
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => now() + 3_600_000);
  const restarted = startEngine(sandbox);
  await restarted.call('rooms.attend', {});
  const again = restarted.inRoom(room.id);
  await again.until(({ exchange }) => exchange.number === 2 && exchange.outcome);
  clock.mockRestore();
  expect((await again.call('room.lines')).filter(({ returns }) => returns)).toHaveLength(1);
  expect((await again.said()).at(-1)).toBe('lead → you: Checked.');
});

test('the demo fixes its sample with no key, through the real tools', async () => {
  const engine = startEngine(makeSandbox());
  const { room: view, message } = await engine.call('room.demo', {});
  const room = engine.inRoom(view.id);
  expect(await room.ask(message)).toMatchObject({ demo: true, exchange: { outcome: 'complete', usage: { cost: 0 } } });
  const { total } = await import(
    `data:text/javascript,${encodeURIComponent(readFileSync(join(view.workspace, 'cart.js'), 'utf8'))}`
  );
  expect([total([{ price: 300, quantity: 3 }]), total([{ price: 2500, quantity: 2 }])]).toEqual([1400, 5000]);
  expect((await room.said()).map((line) => line.split(':')[0])).toEqual([
    'you → all',
    'lead → reviewer',
    'reviewer → lead',
    'lead → you',
  ]);
  await room.ask('And now?');
  expect((await room.said()).at(-1)).toContain('The script ends here');
});

test('deleting the default team leaves no default that names it', async () => {
  const { engine } = await startRoom(
    { lead: inTurn() },
    { config: { teams: [{ name: 'Duo', agents: [{ name: 'lead' }] }], defaultTeam: 'duo' } },
  );
  await engine.call('teams.delete', { name: 'Duo' });
  expect((await engine.call('settings.get', {})).config).not.toHaveProperty('defaultTeam');
});
