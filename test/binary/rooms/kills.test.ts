import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { calls } from '../../support/engine.ts';
import { descendantsOf, isCodex, stillRunning } from '../../support/processes.ts';
import { startProvider } from '../../support/provider.ts';
import { seeded } from '../../support/random.ts';
import { cleanUp, makeSandbox } from '../../support/sandbox.ts';
import { startServed } from '../../support/served.ts';

const KILLS = 50;

/** The lead starts a command and asks the helper, which writes a file and answers. */
function script({ system, last, messages }) {
  const isResult = messages.at(-1).role === 'tool';
  const task = last.match(/task \d+/g)?.at(-1);
  if (system.includes('Your name is helper')) {
    return isResult
      ? { text: 'Written.', paceMs: 5 }
      : calls('write', { path: `${messages.length}.txt`, content: 'x' });
  }
  if (isResult) return {};
  if (!task) return { text: 'All done.', paceMs: 5 };
  const bash = { name: 'bash', input: { command: 'sleep 0.2', wait: 5 } };
  return {
    thinking: 'Hand it on.',
    paceMs: 5,
    calls: [bash, { name: 'say', input: { to: ['helper'], text: 'Write it' } }],
  };
}

test(`${KILLS} SIGKILLs of the app or of Codex lose and double no message, and leave no seat working and no process`, async () => {
  const provider = await startProvider('openai-chat', script);
  cleanUp(() => provider.close());
  const sandbox = makeSandbox({ config: { providers: { p: provider.config } } });
  const random = seeded(50);

  async function launch() {
    const { child, ended, api } = await startServed(sandbox);
    return { child, ended, call: (name, input = {}) => api.call(name, { room: 'kills', ...input }) };
  }
  let app = await launch();
  await app.call('room.create', {
    name: 'kills',
    workspace: sandbox.workspace,
    agents: [{ name: 'lead' }, { name: 'helper' }],
  });

  const acknowledged = new Map();
  const killed = { app: 0, codex: 0, whileWorking: 0 };
  for (let n = 0; n < KILLS; n++) {
    const message = { key: `key ${n}`, text: `task ${n}` };
    const sent = app.call('room.send', message).catch(() => null);
    await sleep(random() ** 2 * 900);
    const processes = descendantsOf(app.child.pid);
    const codex = processes.find(isCodex);
    if (codex && random() < 0.5) {
      if ((await app.call('room.get')).busy) killed.whileWorking++;
      process.kill(codex.pid, 'SIGKILL');
      killed.codex++;
    } else {
      app.child.kill('SIGKILL');
      killed.app++;
      await app.ended;
      await expect.poll(() => stillRunning(processes)).toEqual([]);
      app = await launch();
      const view = await app.call('room.get');
      expect([view.busy, view.status]).toEqual([false, expect.stringMatching(/idle|paused|failed/)]);
      if (view.status === 'paused') killed.whileWorking++;
    }
    // A message in doubt is sent again under its key, as the window does.
    acknowledged.set(message.text, ((await sent) ?? (await app.call('room.send', message))).seq);
  }

  await app.call('room.send', { key: 'last', text: 'Finish up' });
  await expect
    .poll(() => app.call('room.get'), { timeout: 90_000 })
    .toMatchObject({ busy: false, exchange: { outcome: 'complete' } });
  const lines = await app.call('room.lines', { limit: 5_000 });
  expect(lines.filter(({ text }) => text?.startsWith('task')).map(({ text, seq }) => [text, seq])).toEqual([
    ...acknowledged,
  ]);
  expect(provider.refused).toEqual([]);
  expect(Math.min(...Object.values(killed))).toBeGreaterThan(10);
}, 400_000);
