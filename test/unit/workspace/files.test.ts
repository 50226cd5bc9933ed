import { chmodSync, existsSync, statSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { branchOf, listFolders, projectNotes, requireFolder } from '../../../main/workspace/folder.ts';
import { findFiles } from '../../../main/workspace/ripgrep.ts';
import { knowsPatches } from '../../../main/workspace/tools/apply-patch.ts';
import { commitAll, git, openWorkspace, put, treeOf } from '../../support/workspace.ts';

const numbered = (count) => Array.from({ length: count }, (_, n) => `line ${n + 1}\n`).join('');
const swap = (path, oldText, newText) => ({ path, edits: [{ oldText, newText }] });
const PNG = Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex');

describe('read', () => {
  test('cuts at 2,000 lines or 50 KiB, and says where to go on', async () => {
    const wide = `${'é'.repeat(511)}x\n`;
    const lead = openWorkspace({
      files: { at: numbered(2000), over: numbered(2001), wide: wide.repeat(51), one: 'x'.repeat(51_201) },
    }).seat();
    expect((await lead.read({ path: 'at' })).text).toMatch(/line 2000$/);
    expect((await lead.read({ path: 'over' })).text).toMatch(
      /line 2000\n\n\[1-2000 of 2001 lines. Go on with offset=2001.\]$/,
    );
    expect((await lead.read({ path: 'over', offset: 2001 })).text).toBe('line 2001');
    expect((await lead.read({ path: 'over', offset: 2, limit: 1 })).text).toMatch(/^line 2\n\n.*offset=3/);
    expect((await lead.read({ path: 'wide' })).text).toMatch(/offset=51/);
    expect((await lead.read({ path: 'one' })).text).toBe(`${'x'.repeat(51_200)} [line cut at 50 KiB]`);
    await expect(lead.read({ path: 'at', offset: 2001 })).rejects.toThrow('it has 2,000 lines');
  });

  test('gives the same text however the file was saved', async () => {
    const files = {
      bom: '\uFEFFnaïve\nb\n',
      crlf: 'naïve\r\nb\r\n',
      unended: 'naïve\nb',
      utf16: Buffer.from('\uFEFFnaïve\r\nb\r\n', 'utf16le'),
    };
    const lead = openWorkspace({ files: { ...files, latin: Buffer.from('naïve', 'latin1') } }).seat();
    expect((await lead.read({ path: 'latin' })).text).toContain('not UTF-8');
    for (const path of Object.keys(files)) expect((await lead.read({ path })).text).toBe('naïve\nb');
  });

  test('lists folders, shows images, and refuses what it cannot show', async () => {
    const desk = openWorkspace({
      files: { 'src/a': '', 'logo.dat': PNG, 'big.png': PNG, blob: Buffer.from([1, 0]), huge: '' },
    });
    truncateSync(desk.path('huge'), 32 * 2 ** 20 + 1);
    truncateSync(desk.path('big.png'), 3.75 * 2 ** 20 + 1);
    const lead = desk.seat();
    expect((await lead.read({ path: '.' })).text).toBe('big.png\nblob\nhuge\nlogo.dat\nsrc/');
    expect((await lead.read({ path: 'logo.dat' })).image).toEqual({
      mediaType: 'image/png',
      base64: PNG.toString('base64'),
    });
    await expect(lead.read({ path: 'blob' })).rejects.toThrow('binary file');
    await expect(lead.read({ path: 'huge' })).rejects.toThrow('32 MiB');
    await expect(lead.read({ path: 'big.png' })).rejects.toThrow('3.75 MiB');
    await expect(lead.read({ path: 'blob/inner' })).rejects.toThrow('does not exist');
  });
});

describe('search', () => {
  const files = {
    '.gitignore': 'out/\n',
    'b.ts': 'x\r\n--flag\r\n',
    'src/a.ts': '--flag\n',
    'out/c.ts': '--flag\n',
    '.ci/run': '--flag',
  };

  test('finds lines and files in order, without what is ignored', async () => {
    const lead = openWorkspace({ files }).seat();
    expect((await lead.search({ pattern: '--flag$' })).text).toBe('.ci/run:1:--flag\nb.ts:2:--flag\nsrc/a.ts:1:--flag');
    expect((await lead.search({ glob: '*.ts' })).text).toBe('b.ts\nsrc/a.ts');
    expect((await lead.search({ glob: './src/' })).text).toBe('src/a.ts');
    expect((await lead.search({ glob: '**/*' })).text).not.toContain('out/');
    expect((await lead.search({ pattern: 'absent' })).text).toBe('No matches found.');
    expect((await lead.search({ pattern: 'x', glob: '*.rs' })).text).toBe('No matches found.');
    await expect(lead.search({ pattern: '(' })).rejects.toThrow('unclosed group');
  });

  test('cuts at 2,000 lines', async () => {
    const { text, note } = await openWorkspace({ files: { a: numbered(2001) } })
      .seat()
      .search({ pattern: 'line' });
    expect(note).toBe('over 2,000 matches');
    expect(text).toMatch(/line 2000\n\n\[Not all/);
  });

  test('completes paths by name first', async () => {
    const desk = openWorkspace({ files: { 'user/a.ts': '', 'src/deep/User.ts': '', 'src/an-user.ts': '', other: '' } });
    expect(await findFiles(desk.workspaces.fence(desk.workspace), 'user')).toEqual([
      'src/deep/User.ts',
      'src/an-user.ts',
      'user/a.ts',
    ]);
  });
});

describe('edit and write', () => {
  test('edit keeps the byte order mark, mixed line endings and the mode', async () => {
    const desk = openWorkspace({ files: { a: '\uFEFFone\r\ntwo\r\nodd\nlast\r\n' } });
    chmodSync(desk.path('a'), 0o751);
    const edits = [
      { oldText: 'last', newText: '$& end' },
      { oldText: 'one\ntwo', newText: '1\n1½\ntwo' },
    ];
    expect(await desk.seat().edit({ path: 'a', edits })).toMatchObject({
      text: 'Changed a\n@@ line 1\n-one\n+1\n+1½\n two\n odd\n-last\n+$& end',
      added: 3,
      removed: 2,
    });
    expect(desk.get('a')).toBe('\uFEFF1\r\n1½\r\ntwo\r\nodd\n$& end\r\n');
    expect(statSync(desk.path('a')).mode & 0o777).toBe(0o751);
  });

  test('edit refuses, and changes nothing', async () => {
    const desk = openWorkspace({ files: { a: 'same\nother\nsame\n', latin: Buffer.from('caf\xe9 x', 'latin1') } });
    const [lead, before] = [desk.seat(), treeOf(desk.workspace)];
    await expect(lead.edit(swap('a', 'same', 'x'))).rejects.toThrow('lines 1 and 3');
    await expect(lead.edit(swap('a', '  other', 'x'))).rejects.toThrow('first line is at line 2');
    await expect(lead.edit(swap('latin', 'x', 'y'))).rejects.toThrow('not UTF-8');
    const edits = [
      { oldText: 'other', newText: '' },
      { oldText: 'her', newText: '' },
    ];
    await expect(lead.edit({ path: 'a', edits })).rejects.toThrow('overlaps');
    await expect(lead.write({ path: 'a/b', content: '' })).rejects.toThrow('Nothing was changed');
    await expect(lead.write({ path: 'new', content: `${'é'.repeat(16 * 2 ** 20)}x` })).rejects.toThrow('32 MiB');
    expect(treeOf(desk.workspace)).toEqual(before);
  });

  test('seats that edit one file at once lose nothing', async () => {
    const desk = openWorkspace({ files: { a: numbered(20) } });
    await Promise.all(
      Array.from({ length: 20 }, (_, n) => desk.seat(`s${n}`).edit(swap('a', `line ${n + 1}\n`, `done ${n + 1}\n`))),
    );
    expect(desk.get('a')).toBe(numbered(20).replaceAll('line', 'done'));
  });

  test('write never replaces a change that the seat has not read', async () => {
    const desk = openWorkspace({ files: { a: 'one\r\ntwo\r\n' } });
    const [lead, other] = [desk.seat(), desk.seat('other')];
    await lead.read({ path: 'a' });
    await other.edit(swap('a', 'one', '1'));
    await lead.edit(swap('a', 'two', '2'));
    await expect(lead.write({ path: 'a', content: 'x\n' })).rejects.toThrow('not read');
    await lead.read({ path: 'a' });
    await lead.write({ path: 'a', content: 'x\n' });
    await lead.write({ path: 'a', content: 'y\n' });
    expect(desk.get('a')).toBe('y\r\n');
    desk.put('a', 'mine');
    await expect(lead.write({ path: 'a', content: 'z' })).rejects.toThrow('not read');

    const both = await Promise.allSettled([lead, other].map((seat) => seat.write({ path: 'new/b', content: 'x' })));
    expect(both.map(({ status }) => status)).toEqual(['fulfilled', 'rejected']);
  });
});

describe('the fence', () => {
  test('no path leads outside', async () => {
    const desk = openWorkspace({ files: { inside: 'fine' } });
    put(join(desk.root, 'project-2/canary'), 'canary');
    symlinkSync('../project-2', desk.path('folder'));
    symlinkSync('../project-2/new', desk.path('dangling'));
    symlinkSync('inside', desk.path('near'));
    const [lead, before] = [desk.seat(), treeOf(join(desk.root, 'project-2'))];
    for (const path of [
      '../project-2/canary',
      join(desk.root, 'project-2/canary'),
      'folder/canary',
      'folder/a/b',
      'dangling',
      '~/x',
    ]) {
      await expect(lead.read({ path })).rejects.toThrow('outside');
      await expect(lead.write({ path, content: 'x' })).rejects.toThrow('outside');
      await expect(lead.edit(swap(path, 'canary', 'x'))).rejects.toThrow('outside');
      await expect(
        lead.apply_patch({ input: `*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch` }),
      ).rejects.toThrow('outside');
    }
    expect((await lead.search({ pattern: 'canary', glob: '**/canary' })).text).toBe('No matches found.');
    expect(treeOf(join(desk.root, 'project-2'))).toEqual(before);
    expect((await lead.read({ path: desk.path('near') })).text).toBe('fine');
  });

  test('writing .git needs approval, in any spelling and through a link', async () => {
    const desk = openWorkspace({ files: { '.git/config': '' } });
    symlinkSync('.git', desk.path('alias'));
    const lead = desk.seat();
    for (const path of ['.git/hooks/x', '.GIT/x', 'alias/x', 'sub/.git']) {
      await expect(lead.write({ path, content: '' })).rejects.toThrow('approval');
    }
    await lead.write({ path: '.gitignore', content: '' });
    lead.grants = ['git'];
    await lead.write({ path: '.git/info/exclude', content: '' });
    expect(existsSync(desk.path('.git/info/exclude'))).toBe(true);
  });

  test('a workspace around the home and the data folder shows no keys', async () => {
    const desk = openWorkspace();
    const secrets = ['data/config.json', 'user/.ssh/id', 'user/.bashrc', 'user/.codex/auth.json', 'user/Library/key'];
    for (const path of [...secrets, 'user/notes/.todo']) put(join(desk.root, path), 'canary');
    const lead = desk.seat('lead', { root: desk.root });
    for (const path of [...secrets, 'user/.zshrc']) {
      await expect(lead.read({ path })).rejects.toThrow('keys');
      await expect(lead.write({ path, content: '' })).rejects.toThrow('keys');
    }
    expect((await lead.search({ pattern: 'canary' })).text).toBe('user/notes/.todo:1:canary');
    expect((await lead.search({ glob: '{data,data/*,**/.bashrc}' })).text).toBe('No files found.');
    expect((await lead.read({ path: 'user' })).text).toBe('notes/');
    await expect(desk.seat('lead', { root: desk.home }).search({ pattern: 'canary' })).rejects.toThrow('keys');

    put(join(desk.home, 'scratch/one/a'), 'fine');
    expect((await desk.seat('lead', { root: join(desk.home, 'scratch/one') }).read({ path: 'a' })).text).toBe('fine');
  });
});

test('a seat gets the tools of its access and its model', () => {
  const names = (seat) => seat.bench.tools.patching.map(({ name }) => name).join(' ');
  const desk = openWorkspace();
  expect(names(desk.seat())).toBe('read search write edit apply_patch bash ps wait cancel compose');
  expect(names(desk.seat('reviewer', { access: 'read' }))).toBe('read search bash ps wait cancel compose');
  const trained = ['gpt-6.2-sol', 'openrouter/openai/gpt-5', 'ollama/gpt-oss:20b', 'o3', 'azure/gpt-4.1'];
  expect(
    [...trained, 'anthropic/claude-sonnet-5', 'gpt-4o', 'azure/gpt-35-turbo', 'codex/qwen3'].filter(knowsPatches),
  ).toEqual(trained);
});

test('a folder gives its branch, notes and subfolders', () => {
  const desk = openWorkspace({ files: { 'AGENTS.md': '\uFEFFBe brief.\r\nTest.\r\n', 'src/a': '' } });
  expect(branchOf(desk.workspace)).toBe(null);
  commitAll(desk.workspace);
  git(desk.workspace, 'worktree', 'add', '-b', 'fix/x', '../tree');
  expect([branchOf(desk.path('src')), branchOf(join(desk.root, 'tree'))]).toEqual(['main', 'fix/x']);
  expect(projectNotes(desk.workspace)).toBe('Be brief.\nTest.');
  symlinkSync('../AGENTS.md', desk.path('src/AGENTS.md'));
  expect(projectNotes(desk.path('src'))).toBe('');
  symlinkSync('loop', desk.path('loop'));
  expect(listFolders(desk.workspace)).toEqual({
    path: desk.workspace,
    parent: desk.root,
    folders: [{ name: 'src', path: desk.path('src') }],
  });
  expect(() => requireFolder(desk.path('src/a'))).toThrow('is a file');
  expect(() => requireFolder(' ')).toThrow('No folder');
  expect(() => requireFolder(desk.path('gone'))).toThrow('does not exist');
});
