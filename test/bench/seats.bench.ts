// One warm Codex for every seat, against a process for each.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Codex } from '../../main/codex/codex.ts';
import { Thread } from '../../main/codex/thread.ts';
import { ROOM_TOOLS } from '../../main/seat/room-tools.ts';
import { specOf } from '../../main/seat/tool-calls.ts';
import { Settings } from '../../main/settings/settings.ts';
import { codexLogin, startChatgpt } from '../support/chatgpt.ts';
import { calls } from '../support/engine.ts';
import { descendantsOf, isCodex } from '../support/processes.ts';
import { startProvider } from '../support/provider.ts';
import { cleanUp, makeSandbox } from '../support/sandbox.ts';
import { startServed } from '../support/served.ts';
import { pssOf } from './measure.ts';
import { median, report } from './report.ts';

const ROUNDS = 25;
const SEATS = 32;

async function scripted(adapter, script) {
  const provider = await startProvider(adapter, script);
  cleanUp(() => provider.close());
  return provider;
}

function machine(providers, chatgpt?) {
  const sandbox = makeSandbox({ config: { providers }, env: chatgpt?.env });
  if (chatgpt) codexLogin(sandbox, 'own');
  return sandbox;
}

/** The other way: the same sealed Codex in a process of its own, straight to the provider with no proxy between. */
function loneCodex(provider, chatgpt?) {
  const { home, env } = machine({ p: provider.config }, chatgpt);
  const settings = new Settings({ home, env });
  const codex = new Codex({ home, env, settings, proxyUrl: async () => provider.config.baseUrl });
  cleanUp(() => codex.close().then(() => settings.close()));
  return {
    codex,
    async activate() {
      const options = await codex.threadOptions({
        model: 'p/m',
        effort: null,
        reasoningSummary: 'auto',
        token: '',
        delegation: null,
      });
      options.config['model_providers.roundtable.experimental_bearer_token'] = provider.config.apiKey;
      const params = { ...options, baseInstructions: 'Work.', dynamicTools: ROOM_TOOLS.map(specOf) };
      const thread = await Thread.start(await codex.server(), params, { onEvent() {}, onToolCall() {} });
      return thread.run({ id: 'input', text: 'Go', imagePaths: [] }, {});
    },
  };
}

test.each(['without', 'with'])("from one seat's say to the next seat's request, %s a sign-in", async (signIn) => {
  const chatgpt = signIn === 'with' ? await startChatgpt() : undefined;
  let saidAt = 0;
  let startedAt = 0;
  const [first, later, cold] = [[], [], []];
  let samples = first;
  /** Sends the whole say at once, after about the least time that a model takes. */
  const edit = (frames) => [
    async () => {
      await sleep(300);
      saidAt = performance.now();
    },
    frames.join(''),
  ];
  const lead = await scripted('openai-chat', ({ last }) =>
    last.includes('Hand it on') ? { ...calls('say', { to: ['next'], text: 'Yours' }), edit } : {},
  );
  const next = await scripted('openai-chat', () => {
    samples.push(performance.now() - saidAt);
    return {};
  });
  const direct = await scripted('openai-responses', () => {
    cold.push(performance.now() - startedAt);
    return { text: 'Done.' };
  });
  const served = await startServed(machine({ lead: lead.config, next: next.config }, chatgpt));
  const lone = loneCodex(direct, chatgpt);

  for (let round = 0; round < ROUNDS; round++) {
    const room = await served.createRoom([
      { name: 'lead', model: 'lead/m' },
      { name: 'next', model: 'next/m' },
    ]);
    for (samples of [first, later]) await room.ask('Hand it on');
    await room.call('room.delete');
    startedAt = performance.now();
    expect((await lone.activate()).status).toBe('completed');
    await (await lone.codex.server()).close();
  }
  expect([first.length, later.length, cold.length]).toEqual([ROUNDS, ROUNDS, ROUNDS]);
  const row = (seat, times) => ({
    seat,
    'Roundtable ms': median(times),
    'new process ms': median(cold),
    ratio: median(cold) / median(times),
  });
  report(`From a say to the next seat's request, ${signIn} a sign-in, median of ${ROUNDS}`, [
    row('first activation', first),
    row('later activation', later),
  ]);
});

test(`memory of Codex with ${SEATS} working seats`, async () => {
  const stall = () => ({ text: 'Working', fault: 'stall' });
  const [shared, apart] = [await scripted('openai-responses', stall), await scripted('openai-responses', stall)];
  const served = await startServed(makeSandbox({ config: { providers: { p: shared.config } } }));
  const room = await served.createRoom(Array.from({ length: SEATS }, (_, n) => ({ name: `seat${n}` })));
  await room.send('@all go');
  await expect.poll(() => shared.requests.length, { timeout: 120_000 }).toBe(SEATS);
  const total = (pid) =>
    descendantsOf(pid)
      .filter(isCodex)
      .reduce((sum, codex) => sum + pssOf(codex.pid), 0);
  const one = total(served.child.pid);
  // The two must not share the binary's pages.
  served.child.kill('SIGKILL');
  await served.ended;

  for (let n = 1; n <= SEATS; n++) {
    void loneCodex(apart).activate();
    await expect.poll(() => apart.requests.length).toBe(n);
  }
  const many = total(process.pid);
  report(`PSS of Codex with ${SEATS} working seats`, [
    { 'one process MB': one, [`${SEATS} processes MB`]: many, ratio: many / one },
  ]);
});
