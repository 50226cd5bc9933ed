import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { openDatabase } from '../../../main/store/migrations.ts';
import { Storage } from '../../../main/workspace/sandbox/storage.ts';
import { invocationsOf } from '../../../main/workspace/shell-syntax.ts';
import { ChangeLog } from '../../../main/workspace/undo/change-log.ts';
import { claimsOf } from '../../../main/workspace/undo/claims.ts';
import { Pace } from '../../../main/workspace/undo/pace.ts';
import { Stamper } from '../../../main/workspace/undo/stamps.ts';
import { cleanUp, makeSandbox } from '../../support/sandbox.ts';
import { openWorkspace } from '../../support/workspace.ts';

vi.mock('node:fs', async (original) => {
  const fs = await original();
  return { ...fs, mkdirSync: vi.fn(fs.mkdirSync) };
});

const FILES = ['a', 'a b', '.hidden', 'src/a', 'src/b.ts', 'src/deep/c.ts'];
const project = () => makeSandbox({ files: Object.fromEntries(FILES.map((name) => [name, name])) }).workspace;

test.each([
  ['echo x > a 2>&1', ['a']],
  ['CI=1 make 2>>"a b" <a', ['a b']],
  ["cat > a <<'END'\necho x > src/a\nEND\ntouch a\\ b", ['a', 'a b']],
  ["cd src && sed -i.bak 's/a/b/' *.ts", ['src/b.ts']],
  ['if true; then chmod +x \\\n *; fi', ['a', 'a b']],
  ['cp a src', ['src/a']],
  ['git mv old/deep src/', ['src/deep/c.ts']],
  ['cat a; sed -n 1p a; npx vitest src/b.ts; mkdir -p src; rm a', []],
  ['echo "x > a" \'; touch a\' # > a', []],
  ['echo x > $name; touch "$dir"/a', []],
])('%j claims to write %j', (line, expected) => {
  const root = project();
  const claims = claimsOf(line, root);
  expect(FILES.filter((name) => claims(join(root, name), 'file 644 1 x', 'file 644 1 y'))).toEqual(expected);
});

test('a command claims the deletion of what it removes or moves, and of nothing else', () => {
  const root = project();
  const claims = claimsOf('rm -rf src/deep; mv a z; cp src/a z', root);
  expect(FILES.filter((name) => claims(join(root, name), 'file 644 1 x', null))).toEqual(['a', 'src/deep/c.ts']);
});

test.each(['"', "'", '\\', '<<a\n', '"\\', 'a*'])('the longest command line, made of %j, is read', (piece) => {
  const line = `git commit ${piece.repeat((120 * 1024) / piece.length)}`;
  expect(invocationsOf(line)[0]?.program).toBe('git');
});

test('threads give the stamps that the engine would', async () => {
  const root = project();
  const paths = [...FILES, 'missing'].map((name) => join(root, name));
  const stamper = new Stamper();
  cleanUp(() => stamper.close());
  const stamps = await stamper.stampsOf(paths, new Pace());
  expect(new Set(stamps).size).toBe(paths.length);
  const often = (items) => Array(3_001).fill(items).flat();
  expect(await stamper.stampsOf(often(paths), new Pace())).toEqual(often(stamps));
});

test('a sweep of the log misses no change that is saved while it rests', () => {
  const database = openDatabase(join(makeSandbox().home, 'roundtable.db'));
  cleanUp(() => database.close());
  const log = new ChangeLog(database);
  const record = (path, before, after) =>
    log.record({ room: 'r', exchange: 1, path, before, after, seats: [], doubt: null });
  for (let n = 0; n < 500; n++) record(`${n}`, `old ${n}`, 'new');
  const seen = new Set();
  for (const { before } of log.all()) {
    if (seen.size === 0) record('250', 'new', 'newer');
    seen.add(before);
  }
  expect(seen.size).toBe(500);
});

test.each([
  ['its room is deleted', ({ workspaces }) => workspaces.forget('room')],
  ['it expires', async ({ workspaces }) => workspaces.closeExchange({ room: 'room', exchange: 2 })],
])('an undo under way is finished though %s', async (_, drop) => {
  const desk = openWorkspace({
    files: Object.fromEntries(FILES.map((name) => [name, name])),
    limits: { historyBytes: 1 },
  });
  const lead = desk.seat();
  for (const path of FILES) await lead.edit({ path, edits: [{ oldText: path, newText: 'changed' }] });
  await Object.assign(lead, { exchange: 2 }).write({ path: 'later', content: 'later' });
  const alwaysDue = vi.spyOn(Pace.prototype, 'due', 'get').mockReturnValue(true);
  cleanUp(() => alwaysDue.mockRestore());

  const undone = desk.undo();
  while (alwaysDue.mock.calls.length < 2 * FILES.length) await setImmediate();
  await drop(desk);
  expect((await undone).conflicts).toEqual([]);
  expect(FILES.map(desk.get)).toEqual(FILES);
  await (await desk.workspaces.checkpoints()).settled();
  expect((await desk.changes()).files).toEqual([]);
});

test('a room is forgotten on a full disk', async () => {
  const storage = new Storage(makeSandbox().home);
  vi.mocked(mkdirSync).mockImplementation(() => {
    throw new Error('ENOSPC');
  });
  cleanUp(() => vi.mocked(mkdirSync).mockReset());
  await expect(storage.forget('room')).resolves.toBeUndefined();
});
