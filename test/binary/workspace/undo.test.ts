import { execFileSync } from 'node:child_process';
import {
  appendFileSync,
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  symlinkSync,
  truncateSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { cleanUp } from '../../support/sandbox.ts';
import { commitAll, git, openWorkspace, put, treeOf } from '../../support/workspace.ts';

const swap = (path, oldText, newText) => ({ path, edits: [{ oldText, newText }] });
const listed = async (desk, ...key) =>
  (await desk.changes(...key)).files.map(({ status, path, seats }) => `${status} ${path} ${seats}`);
const waitFor = (name) => `until [ -e $TMPDIR/${name} ]; do sleep 0.02; done`;

test('undo and redo are exact for links, modes, folders and changes of kind', async () => {
  const desk = openWorkspace({
    files: { 'dir/a': 'a', 'dir/deep/b': 'b', 'linked/c': 'c', 'else/c': 'other', file: 'f', key: 'k', 'a b\nc': '1' },
  });
  symlinkSync('file', desk.path('link'));
  mkdirSync(desk.path('empty'), 0o700);
  chmodSync(desk.path('key'), 0o600);
  const before = treeOf(desk.workspace);
  await desk.seat().sh(`set -e; rm -r dir; echo x > dir; rm file; mkdir -p file/in new/empty; echo y > file/in/z
    ln -sfn key link; rmdir empty; chmod 755 key; rm -r linked; ln -s else linked; echo 2 > a\\ b*`);
  const after = treeOf(desk.workspace);
  expect(await desk.undo({ dryRun: true })).toMatchObject({ conflicts: [], restored: { length: 10 } });
  expect(treeOf(desk.workspace)).toEqual(after);
  expect((await desk.undo()).conflicts).toEqual([]);
  expect(treeOf(desk.workspace)).toEqual(before);
  expect((await desk.redo()).conflicts).toEqual([]);
  expect(treeOf(desk.workspace)).toEqual(after);
});

test('whatever commands do, undoing each exchange in turn retraces the folder', async () => {
  const path = fc.constantFrom('a', 'b', 'a/b', 'a/b/c', 'b/é');
  const line = fc.tuple(
    fc.constantFrom(
      'echo $RANDOM > P',
      'echo $RANDOM > P',
      'mkdir -p P',
      'mkdir -p P',
      'rm -rf P',
      'mv P Q',
      'cp -a P Q',
      'chmod 750 P',
      'ln -s nowhere P',
    ),
    path,
    path,
  );
  const command = fc
    .array(line, { minLength: 1, maxLength: 5 })
    .map((lines) => lines.map(([text, p, q]) => text.replace('P', p).replace('Q', q)).join('; '));
  const desk = openWorkspace();
  const lead = desk.seat();
  const trees = [treeOf(desk.workspace)];
  for (const commands of fc.sample(fc.array(command, { minLength: 1, maxLength: 3 }), { seed: 3, numRuns: 25 })) {
    lead.exchange = trees.length;
    for (const text of commands) await lead.sh(text);
    trees.push(treeOf(desk.workspace));
  }
  for (let exchange = trees.length - 1; exchange > 0; exchange--) {
    const { conflicts } = await desk.undo({ exchange, dryRun: true });
    const overwrite = conflicts.filter(({ conflict }) => conflict === 'unsure').map(({ path }) => path);
    expect((await desk.undo({ exchange, overwrite })).conflicts).toEqual([]);
    expect(treeOf(desk.workspace)).toEqual(trees[exchange - 1]);
  }
});

test('one file can be undone, with the folders made for it', async () => {
  const desk = openWorkspace({ files: { a: 'one\n' } });
  await desk.seat().edit(swap('a', 'one', '1\n2'));
  await desk.seat('tester').write({ path: 'test/deep/b', content: 'b\n' });
  expect(await desk.changes()).toMatchObject({ added: 3, removed: 1, gap: null });
  expect(await listed(desk)).toEqual(['modified a lead', 'added test/deep/b tester']);
  await desk.undo({ paths: ['test/deep/b'] });
  expect([readdirSync(desk.workspace), desk.get('a')]).toEqual([['a'], '1\n2\n']);
  expect((await desk.changes()).files.map(({ undone }) => undone)).toEqual([false, true]);
  await expect(desk.undo({ paths: ['../x'] })).rejects.toThrow('did not change ../x');
});

test("a repository's index, stash and refs stay as they are, and its ignore rules hold", async () => {
  const desk = openWorkspace({
    files: {
      '.gitignore': '*.log\r\n.env\r\n',
      'app/.gitignore': '!kept.log\nout/\n',
      'app/a': 'a',
      'app/.env': 'A=1',
    },
  });
  commitAll(desk.workspace);
  desk.put('app/a', 'stashed');
  git(desk.workspace, 'stash');
  desk.put('app/a', 'staged');
  git(desk.workspace, 'add', '.');
  appendFileSync(desk.path('.git/info/exclude'), 'local\n');
  const before = treeOf(desk.path('.git'));
  const root = desk.path('app');
  const lead = desk.seat('lead', { root });
  await lead.edit(swap('.env', '1', '2'));
  await lead.sh('git status; mkdir out; echo x | tee a b.log kept.log out/c local >> .env');
  expect(await listed(desk)).toEqual(['modified .env lead', 'modified a lead', 'added kept.log lead']);
  expect((await desk.undo({ root })).conflicts).toEqual([]);
  expect([desk.get('app/.env'), desk.get('app/a')]).toEqual(['A=1', 'staged']);
  expect(treeOf(desk.path('.git'))).toEqual(before);
});

test('a change of .gitignore makes no file look added or deleted', async () => {
  const desk = openWorkspace({
    files: { '.gitignore': 'secret\nvendor/\n', secret: 's', 'deep/vendor/in/a': 'a', 'src/b': 'b' },
  });
  const before = treeOf(desk.workspace);
  await desk.seat().sh('echo src > .gitignore');
  expect(await listed(desk)).toEqual(['modified .gitignore lead']);
  await desk.undo();
  expect(treeOf(desk.workspace)).toEqual(before);
});

test("the person's edits during and after an exchange are kept", async () => {
  const desk = openWorkspace({ files: { mine: '0', first: '0', between: '0', later: '0' } });
  const lead = desk.seat();
  await lead.sh('echo -n 1 >> between; echo -n 1 >> later');
  for (const name of ['mine', 'first', 'between']) appendFileSync(desk.path(name), 'P');
  desk.put('new/note', 'P');
  await lead.sh('echo -n 2 >> first; echo -n 2 >> between');
  appendFileSync(desk.path('later'), 'P');

  const conflicts = [
    { path: 'between', conflict: 'shared' },
    { path: 'later', conflict: 'later' },
  ];
  expect(await desk.undo()).toEqual({ exchange: 1, restored: ['first'], conflicts });
  expect(['mine', 'new/note', 'first', 'between', 'later'].map(desk.get)).toEqual(['0P', 'P', '0P', '01P2', '01P']);

  await desk.undo({ overwrite: ['between', 'later'] });
  expect(['between', 'later'].map(desk.get)).toEqual(['0', '0']);
  await desk.redo();
  expect(['between', 'later'].map(desk.get)).toEqual(['01P2', '01P']);
});

test('what the person saves while a seat waits for a command is undone only when they choose it', async () => {
  const desk = openWorkspace({ files: { mine: '0', 'src/named': '0', built: '0', 'make.sh': 'echo -n 1 >> built' } });
  const lead = desk.seat();
  const running = lead.sh(`echo -n 1 >> src/named; cp mine src; cat mine; sh make.sh; echo ready; ${waitFor('go')}`);
  await expect.poll(() => lead.output).toContain('ready');
  appendFileSync(desk.path('mine'), 'P');
  desk.put('src/new', 'P');
  await lead.sh('touch $TMPDIR/go');
  await running;
  expect(await desk.undo()).toEqual({
    exchange: 1,
    restored: ['src/mine', 'src/named'],
    conflicts: ['built', 'mine', 'src/new'].map((path) => ({ path, conflict: 'unsure' })),
  });
  await desk.undo({ overwrite: ['built'] });
  expect(['mine', 'src/new', 'src/named', 'built'].map(desk.get)).toEqual(['0P', 'P', '0', '0']);
});

test('long after its start, a command is sure only of what it deletes or writes from nothing', async () => {
  const desk = openWorkspace({ files: { old: '0', moved: '0', gone: '0' } });
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() - 60_000 });
  cleanUp(() => vi.useRealTimers());
  const lead = desk.seat();
  const running = lead.sh(`echo ready; ${waitFor('go')}; echo 1 >> old; mv moved here; rm gone; echo 1 > new`);
  await expect.poll(() => lead.output).toContain('ready');
  vi.useRealTimers();
  await lead.sh('touch $TMPDIR/go');
  await running;
  expect(await desk.undo()).toMatchObject({
    restored: ['gone', 'moved', 'new'],
    conflicts: [{ path: 'here' }, { path: 'old' }],
  });
});

test('a large undo lets other work run, keeps what is saved meanwhile, and holds the seats back', async () => {
  const desk = openWorkspace({ files: Object.fromEntries(Array.from({ length: 400 }, (_, n) => [`d/${n}`, 'old'])) });
  const lead = desk.seat();
  await lead.sh('rm -r d');
  const undoing = desk.undo();
  while (!existsSync(desk.path('d'))) await new Promise(setImmediate);
  expect(existsSync(desk.path('d/99'))).toBe(false);
  desk.put('d/99', 'P');
  lead.exchange = 2;
  await lead.edit(swap('d/98', 'old', 'new'));
  expect(await undoing).toMatchObject({ restored: { length: 399 }, conflicts: [{ path: 'd/99', conflict: 'later' }] });
  expect(desk.get('d/99')).toBe('P');
});

test('undo and redo work inside folders that their owner cannot write', async () => {
  const desk = openWorkspace({ files: { 'was/a': 'a' } });
  cleanUp(() => execFileSync('chmod', ['-R', 'u+w', desk.workspace]));
  chmodSync(desk.path('was'), 0o555);
  const before = treeOf(desk.workspace);
  await desk.seat().sh('chmod 755 was; rm -r was; mkdir is; echo b > is/b; chmod 500 is');
  const after = treeOf(desk.workspace);
  await desk.undo();
  expect(treeOf(desk.workspace)).toEqual(before);
  await desk.redo();
  expect(treeOf(desk.workspace)).toEqual(after);
});

test('undo replaces nothing that it cannot keep', async () => {
  const desk = openWorkspace({ files: { a: 'a' } });
  await desk.seat().sh('rm a; truncate -s 33M big');
  execFileSync('mkfifo', [desk.path('a')]);
  expect((await desk.undo({ overwrite: ['a', 'big'] })).conflicts).toMatchObject([
    { path: 'a', conflict: 'blocked' },
    { path: 'big', conflict: 'unkept' },
  ]);
});

test('what changes beside a background command is asked about, and after the close is left out', async () => {
  const desk = openWorkspace();
  const lead = desk.seat();
  await lead.sh('sleep 600', { wait: 0 });
  desk.put('during', 'P');
  await lead.sh('echo x > made');
  await desk.workspaces.closeExchange({ room: 'room', exchange: 1 });
  desk.put('after', 'P');
  await lead.cancel({ handles: [1] });
  expect(await desk.undo()).toMatchObject({ restored: ['made'], conflicts: [{ path: 'during', conflict: 'shared' }] });
  expect(readdirSync(desk.workspace)).toEqual(['after', 'during']);
});

test("two rooms on one folder do not undo each other's work", async () => {
  const desk = openWorkspace({ files: { both: 'a b', 'sub/keep': '' } });
  const [one, two, inner] = [
    desk.seat('one'),
    desk.seat('two', { room: 'other' }),
    desk.seat('three', { room: 'inner', root: desk.path('sub') }),
  ];
  await one.edit(swap('both', 'a', 'A'));
  const running = one.sh(`echo started; ${waitFor('go')}`);
  await expect.poll(() => one.output).toContain('started');
  await two.edit(swap('both', 'b', 'B'));
  await two.write({ path: 'written', content: 'x' });
  await inner.write({ path: 'nested', content: 'x' });
  await two.sh('echo x > commanded');
  await one.sh('touch $TMPDIR/go');
  await running;
  const before = treeOf(desk.workspace);
  const conflicts = [
    { path: 'both', conflict: 'later' },
    { path: 'commanded', conflict: 'shared' },
  ];
  expect(await desk.undo()).toMatchObject({ restored: [], conflicts });
  expect(treeOf(desk.workspace)).toEqual(before);
});

test('undo writes through no link that has taken the place of a folder', async () => {
  const desk = openWorkspace({ files: { 'dir/a': 'a', 'dir/b': 'b' } });
  await desk.seat().sh('rm dir/a');
  renameSync(desk.path('dir'), join(desk.root, 'outside'));
  symlinkSync('../outside', desk.path('dir'));
  expect((await desk.undo()).conflicts).toMatchObject([{ path: 'dir/a', conflict: 'blocked' }]);
  expect(readdirSync(join(desk.root, 'outside'))).toEqual(['b']);
});

test('what a command had changed when the app died is found at the next start', async () => {
  const first = openWorkspace({ files: { a: 'a', 'gone/b': 'b' } });
  const before = treeOf(first.workspace);
  await (await first.workspaces.checkpoints()).watchCommand(
    {
      room: 'room',
      exchange: 1,
      seat: 'lead',
      root: first.workspace,
    },
    'echo changed > a; rm -r gone',
  );
  first.put('a', 'changed');
  rmSync(first.path('gone'), { recursive: true });
  const next = openWorkspace({ machine: first.machine });
  expect((await next.undo()).conflicts.map(({ conflict }) => conflict)).toEqual(['shared', 'shared']);
  await next.undo({ overwrite: ['a', 'gone/b'] });
  expect(treeOf(next.workspace)).toEqual(before);
});

test('a change that keeps size and date is found, also after a restart', async () => {
  const first = openWorkspace({ files: { a: '1', b: '1' } });
  // Younger files are read again whatever their dates say.
  await setTimeout(2_100);
  await first.seat().sh('true');
  await first.workspaces.close();
  const next = openWorkspace({ machine: first.machine });
  await next.seat().sh('touch -r a $TMPDIR/date; printf 2 > a; touch -r $TMPDIR/date a; touch b');
  expect(await listed(next)).toEqual(['modified a lead']);
  await next.undo();
  expect(next.get('a')).toBe('1');
});

test('a file just over 32 MiB is listed, and said not to be restorable', async () => {
  const desk = openWorkspace({ files: { big: Buffer.alloc(32 * 2 ** 20 + 1) } });
  await desk.seat().sh('rm big');
  expect((await desk.undo()).conflicts).toEqual([{ path: 'big', conflict: 'unkept' }]);
});

test.each([{ entries: 2 }, { bytes: 2 }])(
  'over the limit %o commands still run, and the gap is stated',
  async (limits) => {
    const desk = openWorkspace({ files: { a: 'a', b: 'b', c: 'c' }, limits });
    const lead = desk.seat();
    await lead.sh('rm a', { wait: 5 });
    await lead.edit(swap('b', 'b', 'B'));
    expect(await desk.changes()).toMatchObject({ files: [{ path: 'b' }], gap: expect.stringContaining('not covered') });
    lead.exchange = 2;
    await lead.sh('rm c');
    expect((await desk.workspaces.checkpoints()).exchanges('room')).toEqual([2, 1]);
    expect(await desk.changes(2)).toMatchObject({ files: [{ path: 'c' }], gap: null });
  },
);

test('a folder just over 2 GiB is not copied, and the gap is stated', async () => {
  const desk = openWorkspace({ files: { one: '1' } });
  for (let n = 0; n < 64; n++) {
    desk.put(`sparse${n}`, '');
    truncateSync(desk.path(`sparse${n}`), 32 * 2 ** 20);
  }
  expect(await desk.seat().sh('touch made')).toContain('code 0');
  expect((await desk.changes()).gap).toContain('2048 MiB');
  expect(existsSync(join(desk.home, 'checkpoints'))).toBe(false);
});

test('a folder that grew past the limit is covered again once it has shrunk', async () => {
  const desk = openWorkspace({ files: { 'a/1': '', 'a/2': '', 'b/1': '' }, limits: { entries: 6 } });
  const lead = desk.seat();
  await lead.sh('touch b/2 b/3');
  lead.exchange = 2;
  await lead.sh('rm -r a');
  expect((await desk.changes(2)).gap).toContain('not covered');
  lead.exchange = 3;
  await lead.sh('rm b/1');
  expect(await desk.changes(3)).toMatchObject({ files: [{ path: 'b/1' }], gap: null });
});

test('the oldest checkpoints expire by size, and their copies are deleted', async () => {
  const desk = openWorkspace({ limits: { historyBytes: 2_500 } });
  const [lead, checkpoints] = [desk.seat(), await desk.workspaces.checkpoints()];
  for (const exchange of [1, 2, 3]) {
    lead.exchange = exchange;
    await lead.write({ path: `f${exchange}`, content: String(exchange).repeat(1_000) });
    await desk.workspaces.closeExchange({ room: 'room', exchange });
    await checkpoints.settled();
  }
  const copies = () =>
    readdirSync(join(desk.home, 'checkpoints'), { recursive: true }).filter((name) => name.length > 64);
  expect(await desk.changes(1)).toMatchObject({ files: [], gap: expect.stringContaining('expired') });
  expect(copies()).toHaveLength(2);
  await desk.undo({ exchange: 2 });
  await desk.redo({ exchange: 2 });
  expect(desk.get('f2')).toBe('2'.repeat(1_000));
  await desk.workspaces.forget('room');
  await checkpoints.settled();
  expect(copies()).toEqual([]);
});

test('a damaged copy stops an undo before it changes anything', async () => {
  const desk = openWorkspace({ files: { a: 'a' } });
  await desk.seat().sh('rm a; echo other > b');
  const store = join(desk.home, 'checkpoints');
  for (const name of readdirSync(store, { recursive: true })) if (name.length > 2) put(join(store, name), 'damage');
  await expect(desk.undo()).rejects.toThrow('damaged');
  expect(existsSync(desk.path('b'))).toBe(true);
});
