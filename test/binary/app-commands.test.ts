import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli, startCli } from '../support/cli.ts';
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
  expect([(await ok('rooms')).stdout, (await ok('rooms', '--all')).stdout]).toEqual([
    '',
    expect.stringContaining('park'),
  ]);
  expect((await runCli(sandbox, ['delete', 'park'])).code).toBe(2);
  await ok('delete', 'park', '--yes');
  expect(await runCli(sandbox, ['log', 'park'])).toMatchObject({ code: 2, stderr: expect.stringContaining('park') });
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
  expect((await runCli(sandbox, ['run', '--room', 'zoo', 'Another.'])).code).toBe(3);
  await ok('resume');
  expect((await ok('run', '--room', 'zoo')).stdout).toContain('A quokka.');
});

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
