import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, chmodSync, copyFileSync, existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, runCli, startCli } from '../../support/cli.ts';
import { calls, inTurn, startEngine, startRoom } from '../../support/engine.ts';
import { startProvider } from '../../support/provider.ts';
import { cleanUp, makeSandbox } from '../../support/sandbox.ts';
import { commitAll, git, processesWith, put, startServer, treeOf } from '../../support/workspace.ts';

const bash = (command, more = {}) => calls('bash', { command, ...more });
const resultsOf = (provider) =>
  provider.requests
    .at(-1)
    .messages.filter(({ role }) => role === 'tool')
    .map(({ text }) => text);

async function scripted(script) {
  const provider = await startProvider('anthropic', script);
  cleanUp(() => provider.close());
  return provider;
}

const PROJECT_TEST = `
const { execSync } = require('node:child_process');
require('node:test')('serves', async () => {
  const server = require('node:http').createServer((_, response) => response.end(execSync('echo child')));
  await new Promise((ready) => server.listen(0, '127.0.0.1', ready));
  console.log(await (await fetch('http://127.0.0.1:' + server.address().port)).text(), process.execPath);
  server.close();
});`;

test("in a worktree a seat runs git and the tests with the home's Node, and reaches nothing else", async () => {
  const { fetchIt, hits } = await startServer();
  const steps = [];
  const provider = await scripted(() => steps.shift() ?? { text: 'Done.' });
  const machine = makeSandbox({ config: { providers: { p: provider.config } }, env: { OPENAI_API_KEY: 'canary-key' } });
  const home = (path) => join(machine.userHome, path);
  const node = home('.nvm/versions/node/v20/bin/node');
  mkdirSync(join(node, '..'), { recursive: true });
  copyFileSync(process.execPath, node);
  machine.env.PATH = `${join(node, '..')}:${machine.env.PATH}`;
  for (const path of ['diary', '.ssh/id', '.nvm/.npmrc']) put(home(path), 'canary-text');
  put(home('code/app/app.test.js'), PROJECT_TEST);
  commitAll(home('code/app'));
  put(home('code/app/.env'), 'canary-text');
  git(home('code/app'), 'worktree', 'add', '../tree');
  appendFileSync(home('code/tree/app.test.js'), '\n// changed');
  symlinkSync(machine.userHome, home('code/tree/link'));

  const secrets = [...['diary', '.ssh/id', '.nvm/.npmrc', 'code/app/.env'].map(home), 'link/diary', machine.configFile];
  steps.push(
    bash('git diff && node --test app.test.js'),
    bash(`env; cat ${secrets.join(' ')}`),
    calls('read', { path: 'link/diary' }),
    calls('compose', { uses: ['read'], code: `return tools.read({ path: '${machine.configFile}' })` }),
    calls('write', { path: 'link/out', content: 'x' }),
    bash(`touch link/out ../out ../app/.git/out ${node}.out`),
    bash(fetchIt),
    bash(fetchIt, { network: true }),
    bash(fetchIt, { network: true, reason: 'To ask the server' }),
  );
  const room = await startEngine(machine).createRoom([{ name: 'lead', model: 'p/m' }], {
    workspace: home('code/tree'),
  });
  await room.send('Go');
  const [first] = (await room.until(({ approvals }) => approvals.length > 0)).approvals;
  await room.call('room.approve', { approval: first.id, answer: 'no' });
  const [second] = (await room.until(({ approvals }) => approvals[0]?.reason === 'To ask the server')).approvals;
  expect([second, hits]).toMatchObject([{ grant: 'network', subject: fetchIt }, []]);
  await room.call('room.approve', { approval: second.id, answer: 'once' });
  await room.until(({ exchange }) => exchange.outcome);

  const [tests, listing, read, composed, write, , offline, denied, online] = resultsOf(provider);
  expect(tests).toMatch(/code 0.*\+\/\/ changed.*child.*\.nvm\/versions\/node\/v20\/bin\/node.*pass 1/s);
  expect(listing.match(/No such file/g)).toHaveLength(secrets.length);
  for (const refused of [read, composed, write]) expect(refused).toContain('outside the workspace');
  expect([offline, denied, online]).toEqual(
    [/ECONNREFUSED/, /approval/, /reached$/].map((text) => expect.stringMatching(text)),
  );
  expect(resultsOf(provider).join()).not.toMatch(new RegExp(`canary|${provider.config.apiKey}`));
  expect([home('out'), home('code/out'), home('code/app/.git/out'), `${node}.out`].filter(existsSync)).toEqual([]);
  expect(hits).toHaveLength(1);
});

test("undo restores every byte, keeps the person's later edit, and tells the seats", async () => {
  const files = {
    'crlf.txt': '\uFEFFone\r\ntwo\r\n',
    'logo.bin': Buffer.from([0, 255, 13, 10, 128]),
    'run.sh': 'echo hi\n',
    'dossier/été 日本.txt': 'é',
    'gone/deep/file': 'x',
    later: 'first\n',
  };
  let finish: (answer) => void;
  const lead = inTurn(
    calls('edit', { path: 'crlf.txt', edits: [{ oldText: 'two', newText: '2\n3' }] }),
    calls('write', { path: 'new/ñ.md', content: 'new\n' }),
    bash('printf "\\0\\1" >> logo.bin; chmod 644 run.sh; mv dossier/* moved; rm -r gone; echo second >> later'),
    () => new Promise((resolve) => (finish = resolve)),
    { text: 'Noted.' },
  );
  const { sandbox, engine, room, providers } = await startRoom({ lead }, { files });
  chmodSync(join(sandbox.workspace, 'run.sh'), 0o750);
  const before = treeOf(sandbox.workspace);
  await room.send('Change things');
  await expect.poll(() => providers.lead.requests.length, { timeout: 50_000 }).toBe(4);
  await expect(room.call('changes.undo')).rejects.toThrow('at work');
  finish({ text: 'Done.' });
  await room.rest();

  appendFileSync(join(sandbox.workspace, 'later'), 'mine\n');
  const after = treeOf(sandbox.workspace);
  expect(await room.call('changes.undo')).toMatchObject({
    restored: { length: 7 },
    conflicts: [{ path: 'later', conflict: 'later' }],
  });
  expect(treeOf(sandbox.workspace)).toEqual({ ...before, later: after.later });
  expect(providers.lead.requests).toHaveLength(4);
  await room.ask('Hello');
  expect(providers.lead.requests.at(-1).last).toContain('exchange 1 were undone in crlf.txt');
  await engine.close();

  const { name } = (await runCli(sandbox, ['rooms', '--json'])).objects[0];
  expect((await runCli(sandbox, ['changes', name, 'crlf.txt'])).stdout).toBe(
    'crlf.txt\n@@ line 1\n one\n-two\n+2\n+3\n',
  );
  expect(await runCli(sandbox, ['redo', name])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Redid 7 files'),
  });
  expect(treeOf(sandbox.workspace)).toEqual(after);
  expect(await runCli(sandbox, ['undo', name])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('later has changed again'),
  });
  expect(await runCli(sandbox, ['undo', name, '--force'])).toMatchObject({ code: 0 });
  expect(treeOf(sandbox.workspace)).toEqual(before);
}, 120_000);

test("on the command line, what may be the person's is undone only with --yes, or a yes at the terminal", async () => {
  const provider = await scripted(inTurn(bash('sh make.sh; echo 1 > named'), { text: 'Done.' }));
  const machine = makeSandbox({ config: { providers: { p: provider.config } }, files: { 'make.sh': 'touch made' } });
  await runCli(machine, ['run', '--workspace', '.', '--room', 'r', '--seat', 'lead=p/m', 'Go']);
  expect(await runCli(machine, ['undo', 'r'])).toMatchObject({ code: 1, stderr: expect.stringContaining('--yes') });
  expect(Object.keys(treeOf(machine.workspace))).toEqual(['made', 'make.sh']);
  symlinkSync(machine.workspace, join(machine.root, 'link'));
  expect(await runCli(machine, ['undo', 'r', join(machine.root, 'link/made'), '--yes'])).toMatchObject({ code: 0 });
  expect(Object.keys(treeOf(machine.workspace))).toEqual(['make.sh']);

  await runCli(machine, ['redo', 'r']);
  const line = `'${process.execPath}' '${CLI}' undo r`;
  const args = process.platform === 'linux' ? ['-qec', line, '/dev/null'] : ['-q', '/dev/null', 'sh', '-c', line];
  for (const [answer, code, left] of [
    ['', 1, ['made', 'make.sh']],
    ['y', 0, ['make.sh']],
  ]) {
    const terminal = spawn('script', args, { env: machine.env });
    cleanUp(() => terminal.kill());
    terminal.stdout.on('data', (text) => text.includes('[y/N]') && terminal.stdin.write(`${answer}\n`));
    expect((await once(terminal, 'exit'))[0]).toBe(code);
    expect(Object.keys(treeOf(machine.workspace))).toEqual(left);
  }
});

test('a quit lets an undo finish, and the room is told of it', async () => {
  const files = Object.fromEntries(Array.from({ length: 400 }, (_, n) => [`d/${n}`, 'old']));
  const { room, engine, sandbox } = await startRoom({ lead: inTurn(bash('rm -r d')) }, { files });
  await room.ask('Go');
  const undoing = room.call('changes.undo');
  while (!existsSync(join(sandbox.workspace, 'd'))) await new Promise(setImmediate);
  await engine.close();
  expect((await undoing).restored).toHaveLength(400);
  expect((await startEngine(sandbox).inRoom(room.id).call('room.lines')).at(-1).text).toContain('were undone');
});

test('SIGKILL of the app leaves no command running, and its changes can still be undone', async () => {
  const mark = `602.${process.pid}`;
  const provider = await scripted(inTurn(bash(`echo new > a; setsid sleep ${mark} & sleep ${mark}`)));
  const machine = makeSandbox({ config: { providers: { p: provider.config } }, files: { a: 'old' } });
  const app = startCli(machine, ['run', '--workspace', '.', '--room', 'r', '--seat', 'lead=p/m', 'Go']);
  await expect
    .poll(() => processesWith(mark).filter((line) => /^ *\d+ sleep/.test(line)), { timeout: 50_000 })
    .toHaveLength(2);
  app.child.kill('SIGKILL');
  await expect.poll(() => processesWith(mark), { timeout: 10_000 }).toEqual([]);
  expect(await runCli(machine, ['undo', 'r', '--force'])).toMatchObject({ code: 0 });
  expect(treeOf(machine.workspace)).toEqual({ a: [expect.any(String), 'old'] });
});
