import { chmodSync, statSync } from 'node:fs';
import { structuredPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Refusal } from '../../../main/contract/refusal.ts';
import { countLines, diffRuns } from '../../../main/workspace/diff.ts';
import { applyHunks, parsePatch } from '../../../main/workspace/patch.ts';
import { openWorkspace, treeOf } from '../../support/workspace.ts';

const patch = (...lines) => ['*** Begin Patch', ...lines, '*** End Patch'].join('\n');
const update = (text, ...lines) => applyHunks(text, parsePatch(patch('*** Update File: a', ...lines))[0].hunks, 'a');
const textOf = (lines) => lines.map((line) => `${line}\n`).join('');
const seeded = { seed: 20_270_102, numRuns: 500 };

test('one patch adds, updates, moves and deletes', async () => {
  const desk = openWorkspace({ files: { 'run.sh': '\uFEFFa\r\nb\r\n', old: 'x\n' } });
  chmodSync(desk.path('run.sh'), 0o755);
  const input = patch(
    '*** Add File: docs/né.md',
    '+hi',
    '*** Update File: run.sh',
    '*** Move to: bin/run',
    '@@',
    ' a',
    '-b',
    '+c',
    '*** Delete File: old',
  );
  await desk.seat().apply_patch({ input });
  expect(Object.keys(treeOf(desk.workspace))).toEqual(['bin', 'docs']);
  expect([desk.get('docs/né.md'), desk.get('bin/run')]).toEqual(['hi\n', '\uFEFFa\r\nc\r\n']);
  expect(statSync(desk.path('bin/run')).mode & 0o777).toBe(0o755);
});

test.each([
  ['a hunk that does not fit', ['*** Update File: b', '-absent', '+x'], 'not in b'],
  ['a file that exists', ['*** Add File: b', '+x'], 'already exists'],
  ['a file that does not', ['*** Delete File: c'], 'does not exist'],
  ['a write that fails', ['*** Add File: b/inner', '+x'], 'Nothing was changed'],
])('nothing of a patch applies with %s', async (_, lines, message) => {
  const desk = openWorkspace({ files: { a: 'a\n', b: 'b\n', gone: 'x' } });
  const before = treeOf(desk.workspace);
  const input = patch(
    '*** Update File: a',
    '-a',
    '+A',
    '*** Delete File: gone',
    '*** Add File: new/deep/file',
    '+x',
    ...lines,
  );
  await expect(desk.seat().apply_patch({ input })).rejects.toThrow(message);
  expect(treeOf(desk.workspace)).toEqual(before);
  expect((await desk.changes()).files).toEqual([]);
});

test('hunks are placed as models mean them', () => {
  const twice = 'def a():\n  pass\ndef b():\n  pass\n';
  expect(update(twice, '@@ def b():', '-  pass', '+  go')).toBe('def a():\n  pass\ndef b():\n  go\n');
  expect(update(twice, '@@ def b():', ' def b():', '-  pass', '+  go')).toBe('def a():\n  pass\ndef b():\n  go\n');
  expect(update(twice, '-  pass', '+  go', '*** End of File')).toBe('def a():\n  pass\ndef b():\n  go\n');
  expect(update('a\nb', '@@', '+c')).toBe('a\nb\nc');
  expect(update('\tit’s  \nb\n', " it's", '-b', '+c', '')).toBe('\tit’s  \nc\n');
  expect(parsePatch(`apply_patch <<'EOF'\n${patch('*** Delete File: a ')}\nEOF\n`.replaceAll('\n', '\r\n'))).toEqual([
    { kind: 'delete', path: 'a' },
  ]);
});

test('any input parses and applies, or is refused in words', () => {
  const pieces = [
    '*** Add File: a',
    '*** Update File: a',
    '*** Delete File: ',
    '*** Move to: b',
    '*** End of File',
    '*** End Patch',
    '@@',
    '@@ a',
    '+a',
    '-a',
    ' a',
    '-b',
    '',
    '\r',
  ];
  const line = fc.oneof({ weight: 12, arbitrary: fc.constantFrom(...pieces) }, fc.string({ unit: 'binary' }));
  let applied = 0;
  fc.assert(
    fc.property(
      fc.array(line, { maxLength: 7 }),
      fc.constantFrom('', 'a', 'a\nb\n', 'b\r\na\r\n\r\n'),
      (lines, text) => {
        try {
          expect(update(text, ...lines)).not.toContain('undefined');
          applied++;
        } catch (error) {
          if (!(error instanceof Refusal)) throw error;
        }
      },
    ),
    { ...seeded, numRuns: 5_000 },
  );
  expect(applied).toBeGreaterThan(100);
});

test("another library's diff, written as a patch, gives its new text", () => {
  const fates = fc.array(
    fc.tuple(fc.constantFrom('keep', 'keep', 'keep', 'drop', 'add'), fc.constantFrom('', '@@ ', '*** ', '-', ' é')),
    { minLength: 1, size: 'medium' },
  );
  fc.assert(
    fc.property(fates, fc.constantFrom('\n', '\r\n'), (rows, ending) => {
      const without = (fate) =>
        textOf(['top', ...rows.flatMap(([own, start], n) => (own === fate ? [] : `${start}${n}.`))]);
      const [before, after] = [without('add'), without('drop')];
      fc.pre(before !== after);
      const lines = structuredPatch('a', 'a', before, after).hunks.flatMap((hunk) => ['@@', ...hunk.lines]);
      expect(update(before.replaceAll('\n', ending), ...lines)).toBe(after.replaceAll('\n', ending));
    }),
    seeded,
  );
});

const sideOf = (runs, other) => runs.flatMap(({ kind, lines }) => (kind === other ? [] : lines));

test('a diff holds both texts, and is as short as any', () => {
  const lines = fc.array(fc.constantFrom('a', 'b', 'c', '', 'd'), { size: 'medium' });
  fc.assert(
    fc.property(lines, lines, (before, after) => {
      const runs = diffRuns(textOf(before), textOf(after));
      expect([sideOf(runs, 'added'), sideOf(runs, 'removed')]).toEqual([before, after]);
      const shortest = structuredPatch('', '', textOf(before), textOf(after)).hunks.flatMap((hunk) => hunk.lines);
      expect(countLines(runs).added).toBe(shortest.filter((line) => line[0] === '+').length);
    }),
    seeded,
  );
});

test('a shuffled file of 10,000 lines still gets a right diff', () => {
  const before = Array.from({ length: 10_000 }, (_, n) => `line ${n}`);
  const after = before.map((_, n) => before[(n * 7_919) % 9_973]);
  const runs = diffRuns(textOf(before), textOf(after));
  expect([sideOf(runs, 'added'), sideOf(runs, 'removed')]).toEqual([before, after]);
});
