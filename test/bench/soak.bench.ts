// Long runs of the built engine: does it stay right, and does it stay flat?
import { expect, test } from 'vitest';
import { calls } from '../support/engine.ts';
import { descendantsOf, isCodex } from '../support/processes.ts';
import { startProvider, WIRES } from '../support/provider.ts';
import { seeded } from '../support/random.ts';
import { cleanUp, makeSandbox } from '../support/sandbox.ts';
import { startServed } from '../support/served.ts';
import { handlesOf, pssOf } from './measure.ts';
import { report } from './report.ts';

const ROOMS = 8;
const ROUNDS = 12;
const FAULTS = [
  { status: 429, headers: { 'retry-after': '1' } },
  { status: 503 },
  { text: 'Half an', fault: 'drop' },
  { text: 'Half an', fault: 'garbage' },
  { text: 'Half an', fault: 'stall' },
];

function footprint({ child }) {
  const processes = descendantsOf(child.pid);
  const codex = processes.find(isCodex);
  return {
    'engine MB': Math.round(pssOf(child.pid)),
    'engine handles': handlesOf(child.pid),
    'Codex MB': codex && Math.round(pssOf(codex.pid)),
    'Codex handles': codex && handlesOf(codex.pid),
    processes: processes.length,
  };
}

function work({ system, last, messages }) {
  if (messages.at(-1).role === 'tool')
    return last.startsWith('Sent as') ? {} : { thinking: 'Fine.', text: 'It reads well.' };
  if (!system.includes('Your name is lead')) return calls('read', { path: 'a.txt' });
  return last.includes('Look into it')
    ? calls('say', { to: ['b', 'c', 'd'], text: 'Read a.txt' })
    : { text: 'Thank you.' };
}

test('32 seats in 8 rooms, on providers that fail and a Codex that is killed', async () => {
  const random = seeded(8);
  let faults = 0;
  const flaky = (request) => {
    if (random() > 0.08) return work(request);
    faults++;
    return FAULTS[Math.floor(random() * FAULTS.length)];
  };
  const providers = await Promise.all(Object.keys(WIRES).map((adapter) => startProvider(adapter, flaky)));
  for (const provider of providers) cleanUp(() => provider.close());
  const config = { providers: Object.fromEntries(providers.map(({ config }, index) => [`p${index}`, config])) };
  const served = await startServed(makeSandbox({ config, files: { 'a.txt': 'Some text.\n' } }));
  const rooms = [];
  for (let n = 0; n < ROOMS; n++) {
    const seats = ['lead', 'b', 'c', 'd'].map((name, index) => ({
      name,
      model: `p${(n + index) % providers.length}/m`,
    }));
    rooms.push(await served.createRoom(seats));
  }
  // A stalled provider is waited on for ten minutes, so here it is the next kill that frees its seat.
  let kills = 0;
  const killer = setInterval(() => {
    const codex = descendantsOf(served.child.pid).find(isCodex);
    if (codex) process.kill(codex.pid, 'SIGKILL');
    if (codex) kills++;
  }, 20_000);
  cleanUp(() => clearInterval(killer));

  const outcomes = {};
  const samples = [];
  for (let round = 1; round <= ROUNDS; round++) {
    for (const { exchange } of await Promise.all(rooms.map((room) => room.ask('Look into it')))) {
      const outcome = exchange.outcome ?? `paused: ${exchange.pause.cause}`;
      outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
    }
    if (round % 3 === 0) samples.push({ round, ...footprint(served) });
  }
  clearInterval(killer);

  const usages = (await Promise.all(rooms.map((room) => room.call('room.exchanges')))).flat().map(({ usage }) => usage);
  const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);
  const seen = sum(providers, ({ requests }) => requests.length);
  const totals = {
    ...outcomes,
    faults,
    kills,
    'provider requests': seen,
    'ledger rows': sum(usages, ({ requests }) => requests),
    'provider output': sum(providers, ({ totals }) => totals.output),
    'ledger output': sum(usages, ({ output }) => output),
  };
  report('Soak', [totals]);
  report('Soak, at rest after each third round', samples);
  expect(providers.flatMap(({ refused }) => refused)).toEqual([]);
  expect([totals['ledger rows'], totals['ledger output']]).toEqual([seen, totals['provider output']]);
});

test('memory after 2,000 exchanges, against after 200', async () => {
  const provider = await startProvider('openai-chat', ({ tools, raw }) => {
    // Nothing is kept here, and the reported size makes Codex compact as it would on a real model.
    provider.requests.length = 0;
    return {
      text: tools.length > 0 ? 'An answer of the usual length. '.repeat(12) : 'A summary.',
      usage: { input: raw.length >> 2 },
    };
  });
  cleanUp(() => provider.close());
  const served = await startServed(
    makeSandbox({
      config: { budgets: { dailyCost: 1_000 }, providers: { p: { ...provider.config, contextWindow: 32_000 } } },
    }),
  );
  const room = await served.createRoom([{ name: 'lead' }]);
  const samples = [];
  for (let n = 1; n <= 2_000; n++) {
    expect((await room.ask(`Question ${n}`)).exchange.outcome).toBe('complete');
    if (n === 200 || n === 2_000) samples.push({ exchanges: n, ...footprint(served) });
  }
  const [early, late] = samples;
  const ratios = Object.fromEntries(Object.keys(early).map((name) => [name, late[name] / early[name]]));
  report('PSS and handles as exchanges add up', [...samples, { ...ratios, exchanges: 'ratio' }]);
});
