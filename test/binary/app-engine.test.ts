import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli, startCli } from '../support/cli.ts';
import { heldScript, soloSandbox } from '../support/main-job.ts';
import { descendantsOf, isCodex, stillRunning } from '../support/processes.ts';
import { makeSandbox } from '../support/sandbox.ts';

const ADDRESS = /http:\S+(?=\n)/;

async function startWorking(sandbox, provider) {
  const run = startCli(sandbox, ['run', '--json', 'Think.']);
  await expect.poll(() => provider.requests.length).toBe(1);
  return run;
}

test('the proxy keeps its folder private, wants the token, and starts no Codex', async () => {
  const { sandbox } = await soloSandbox();
  const proxy = startCli(sandbox, ['proxy', '--port', '0']);
  const [url] = await proxy.printed(ADDRESS);
  const token = readFileSync(join(sandbox.home, 'token'), 'utf8').trim();
  const status = async (headers) => (await fetch(`${url}/models`, { headers })).status;
  expect([await status({}), await status({ 'x-roundtable-token': token })]).toEqual([401, 200]);
  expect(['.', 'token', 'engine.url'].map((name) => statSync(join(sandbox.home, name)).mode & 0o777)).toEqual([
    0o700, 0o600, 0o600,
  ]);
  expect(descendantsOf(proxy.child.pid)).toEqual([]);

  const taken = await runCli(makeSandbox(), ['serve', '--port', new URL(url).port]);
  expect(taken).toMatchObject({ code: 2, stderr: expect.stringContaining('--port') });
  const second = await runCli(sandbox, ['proxy', '--port', new URL(url).port]);
  expect(second).toMatchObject({ code: 2, stderr: expect.stringContaining(`already at ${url}`) });
  expect(await status({ 'x-roundtable-token': token })).toBe(200);
  proxy.child.kill('SIGTERM');
  expect((await proxy.ended).code).toBe(0);
});

test('a command attaches to the owner, which stays until it has left', async () => {
  const { script, release } = heldScript();
  const { sandbox, provider } = await soloSandbox(script);
  const owner = startCli(sandbox, ['proxy', '--port', '0']);
  await owner.printed(ADDRESS);
  const guest = await startWorking(sandbox, provider);
  expect(descendantsOf(guest.child.pid)).toEqual([]);

  owner.child.kill('SIGINT');
  await owner.printed(/Keeping the engine up/);
  release();
  expect([(await guest.ended).code, (await owner.ended).code]).toEqual([0, 0]);
});

test('commands that start together share one engine', async () => {
  const { sandbox } = await soloSandbox();
  const runs = await Promise.all(['a', 'b', 'c', 'd'].map((room) => runCli(sandbox, ['run', '--room', room, 'Hi.'])));
  expect(runs.map(({ code, stderr }) => code && stderr)).toEqual([0, 0, 0, 0]);
  expect((await runCli(sandbox, ['rooms', '--json'])).objects).toHaveLength(4);
});

test('a guest whose owner is killed says so, and the next command takes over', async () => {
  const { script, release } = heldScript();
  const { sandbox, provider } = await soloSandbox(script);
  const owner = startCli(sandbox, ['proxy', '--port', '0']);
  await owner.printed(ADDRESS);
  const guest = await startWorking(sandbox, provider);
  owner.child.kill('SIGKILL');
  expect(await guest.ended).toMatchObject({ code: 1, stderr: expect.stringContaining('has ended') });

  expect((await runCli(sandbox, ['rooms', '--json'])).objects).toMatchObject([{ status: 'paused' }]);
  release();
  expect((await runCli(sandbox, ['run'])).code).toBe(0);
});

test.each(['its end', 'SIGKILL'])('no process is left after %s', async (end) => {
  const { script, release } = heldScript();
  const { sandbox, provider } = await soloSandbox(script);
  const run = await startWorking(sandbox, provider);
  const children = descendantsOf(run.child.pid);
  expect(children.filter(isCodex)).toHaveLength(1);
  if (end === 'SIGKILL') run.child.kill('SIGKILL');
  else release();
  await run.ended;
  await expect.poll(() => stillRunning(children)).toEqual([]);
});

test.each([
  [['stop', 'project'], 1, 'cancelled'],
  [['pause', 'project'], 3, 'paused'],
  [['pause', '--all'], 3, 'paused'],
])('%j from another terminal ends a run with exit %i', async (args, exit, outcome) => {
  const { script, release } = heldScript({ calls: [{ name: 'read', input: { path: 'notes.txt' } }] });
  const { sandbox, provider } = await soloSandbox(script);
  const run = await startWorking(sandbox, provider);
  expect((await runCli(sandbox, args)).code).toBe(0);
  release();
  const { code, objects } = await run.ended;
  expect([code, objects.at(-1).outcome, provider.requests.length]).toEqual([exit, outcome, 1]);
});

test('a data folder that cannot be made is named', async () => {
  const sandbox = makeSandbox({ files: { file: '' } });
  sandbox.env.ROUNDTABLE_HOME = join(sandbox.workspace, 'file');
  expect(await runCli(sandbox, ['rooms'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('ROUNDTABLE_HOME'),
  });
});
