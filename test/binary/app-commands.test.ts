import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, runCli, startCli } from '../support/cli.ts';
import { soloSandbox } from '../support/main-job.ts';
import { makeSandbox } from '../support/sandbox.ts';

async function usedRoom(script = () => ({ text: 'A quokka.' })) {
  const { sandbox } = await soloSandbox(script);
  const ok = async (...args) => {
    const result = await runCli(sandbox, args);
    expect(result.code, result.stderr).toBe(0);
    return result;
  };
  await ok('run', '--room', 'zoo', '--seat', 'lead=p/m', 'Name an animal.');
  return { sandbox, ok, show: async (room = 'zoo') => (await ok('show', room, '--json')).objects[0] };
}

test('a room can be read, searched and exported', async () => {
  const { sandbox, ok } = await usedRoom();
  expect((await ok('log', 'zoo')).stdout).toMatch(/you\n {2}Name an animal\.\n\n#\d+ lead → you\n {2}A quokka\./);
  expect((await ok('trace', 'zoo')).stdout).toMatch(/lead +request +p\/m/);
  expect((await ok('search', 'quokka', '--json')).objects).toMatchObject([{ roomName: 'zoo', from: 'lead' }]);
  await ok('export', 'zoo', '--output', 'zoo.md');
  expect(readFileSync(join(sandbox.workspace, 'zoo.md'), 'utf8')).toContain('A quokka.');
  expect((await runCli(sandbox, ['export', 'zoo', '--output', 'notes.txt'])).code).toBe(2);
  expect(readFileSync(join(sandbox.workspace, 'notes.txt'), 'utf8')).toBe('one\n');
});

test('a room can be configured, archived and deleted', async () => {
  const { sandbox, ok, show } = await usedRoom();
  await ok('configure', 'zoo', '--name', 'park', '--max-cost', '2.5', '--read-path', '..');
  await ok('configure', 'park', '--max-requests', '9', '--archived');
  expect((await show('park')).settings).toMatchObject({
    budgets: { cost: 2.5, requests: 9 },
    readPaths: [sandbox.root],
  });
  await ok('configure', 'park', '--clear-read-paths', '--read-path', sandbox.userHome);
  expect((await show('park')).settings.readPaths).toEqual([sandbox.userHome]);
  expect(await ok('rooms')).toMatchObject({ stdout: '', stderr: expect.stringContaining('Add --all') });
  expect((await ok('rooms', '--all')).stdout).toContain('park');
  expect((await runCli(sandbox, ['delete', 'park'])).code).toBe(2);
  await ok('delete', 'park', '--yes');
  expect(await runCli(sandbox, ['log', 'park'])).toMatchObject({ code: 2, stderr: expect.stringContaining('park') });
});

test.each([
  ['run', '--workspace', '', 'Hi.'],
  ['configure', 'zoo', '--read-path', ''],
])('%s takes no blank path for the current folder', async (...args) => {
  expect(await runCli(makeSandbox(), args)).toMatchObject({ code: 2, stderr: expect.stringContaining('is blank') });
});

test.each([
  ['configure zoo --read-path misspelt', 'There is nothing at'],
  ['models fech p', 'no command "fech". It has list, fetch, test.'],
  ['v2 stats', 'no command "stats". It has status,'],
  ['models fetch groq', 'or set GROQ_API_KEY.'],
  ['models test azure/m', 'no provider "azure". Name one of openai, or add it'],
])('"%s" is told the cause and the next step', async (line, words) => {
  const result = await runCli(makeSandbox(), line.split(' '));
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(words) });
});

test('seats come and go, and make a team', async () => {
  const { ok, show } = await usedRoom();
  expect((await ok('seat', 'zoo', 'keeper=p/m,access=read', '--instructions', 'Feed them.')).stdout).toContain(
    'keeper=p/m',
  );
  await ok('teams', 'save', 'Keepers', 'zoo');
  await ok('unseat', 'zoo', 'KEEPER');
  expect((await show()).reserve).toMatchObject([{ name: 'keeper', instructions: 'Feed them.' }]);
  await ok('run', '--room', 'farm', '--team', 'keepers', 'Hi.');
  expect((await show('farm')).seats.map(({ agent }) => agent.name)).toEqual(['lead', 'keeper']);
  await ok('teams', 'delete', 'Keepers');
  expect((await ok('teams')).stdout).not.toContain('Keepers');
});

test('pause --all holds new work until resume', async () => {
  const { sandbox, ok } = await usedRoom();
  await ok('pause', '--all');
  expect(await runCli(sandbox, ['run', '--room', 'zoo', 'Another.'])).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('roundtable resume, then'),
  });
  await ok('resume');
  expect((await ok('log', 'zoo')).stdout).not.toContain('closed while');
  expect((await ok('run', '--room', 'zoo')).stdout).toContain('A quokka.');
});

test('undo takes a path as the shell gives it, and an exchange that never was is refused', async () => {
  const write = { calls: [{ name: 'write', input: { path: 'pens/ö kapi.txt', content: 'x' } }] };
  const { sandbox, ok } = await usedRoom(({ messages }) => (messages.at(-1).role === 'tool' ? { text: 'In.' } : write));
  const cwd = join(sandbox.workspace, 'pens');
  const file = join(cwd, 'ö kapi.txt');
  expect((await runCli(sandbox, ['changes', 'zoo', './ö kapi.txt'], { cwd })).stdout).toContain('+x');
  for (const command of ['undo', 'changes', 'trace']) {
    expect(await runCli(sandbox, [command, 'zoo', '--exchange', '9'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('no exchange 9. Its last is 1'),
    });
  }
  expect((await runCli(sandbox, ['undo', 'zoo', '../elsewhere'])).stderr).toContain('is outside');
  await ok('undo', 'zoo', file);
  expect(existsSync(file)).toBe(false);
});

test.runIf(process.platform === 'linux').each(['teams', 'usage --csv'])(
  '%s on a full disk says so, and exits 1',
  (args) => {
    const options = { env: makeSandbox().env, encoding: 'utf8' } as const;
    const { status, stderr } = spawnSync(
      '/bin/sh',
      ['-c', `"$0" "$1" ${args} > /dev/full`, process.execPath, CLI],
      options,
    );
    expect([status, stderr]).toEqual([
      1,
      expect.stringMatching(/^roundtable: The output could not be written .*ENOSPC.*\n$/),
    ]);
  },
);

test('a reminder can be dismissed', async () => {
  const schedule = { calls: [{ name: 'schedule', input: { delaySeconds: 3_600, text: 'Feed them.' } }] };
  const { ok, show } = await usedRoom(({ messages }) =>
    messages.at(-1).role === 'tool' ? { text: 'Later.' } : schedule,
  );
  await ok('dismiss', 'zoo', String((await show()).scheduled[0].seq));
  expect((await show()).scheduled).toEqual([]);
});

test('help and the version exit 0, a wrong call exits 2, and a closed pipe is no crash', async () => {
  const sandbox = makeSandbox();
  const codes = [['--help'], ['run', '--help'], ['--version'], [], ['runn'], ['proxy', '--port', 'x']].map(
    async (args) => (await runCli(sandbox, args)).code,
  );
  expect(await Promise.all(codes)).toEqual([0, 0, 0, 2, 2, 2]);
  const teams = startCli(sandbox, ['teams']);
  teams.child.stdout.destroy();
  expect(await teams.ended).toMatchObject({ code: 0, stderr: '' });
});
