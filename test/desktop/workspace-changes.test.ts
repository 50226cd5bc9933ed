import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { calls, inTurn } from '../support/engine.ts';
import { faultsOf, openRoom } from '../support/window.ts';
import { treeOf } from '../support/workspace.ts';

const filler = (name) => Array.from({ length: 12 }, (_, n) => `const ${name}${n} = ${n}; // A setting\n`).join('');
const CLAIMS = `${filler('top')}
export async function take(id: string) {
  const row = await db
    .insert({ eventId: id })
    .ignore()
    .returning('*');
  return row ?? null;
}
${filler('middle')}export const html = '<b>old</b>';
`;

test('the person reviews an exchange by keyboard, undoes it around their own edit, and redoes it', async () => {
  const edits = [
    {
      oldText: 'take(id: string) {',
      newText: 'take(id: string, now = Date.now()) {\n  const expiresAt = now + 60_000;',
    },
    { oldText: '.ignore()', newText: '// Take over only when the lease ran out.\n    .update({ expiresAt })' },
    { oldText: '<b>old</b>', newText: '<img src=x>' },
  ];
  const lead = inTurn(
    calls('edit', { path: 'src/claims.ts', edits }),
    calls('bash', {
      command: 'seq -f "new %g" 10000 > src/long.txt; echo more >> src/notes.md; printf "\\0" > test.bin',
    }),
    { text: 'Claims now expire.' },
  );
  const long = Array.from({ length: 10_000 }, (_, n) => `old ${n + 1}\n`).join('');
  const files = { 'src/claims.ts': CLAIMS, 'src/long.txt': long, 'src/notes.md': 'notes\n' };
  let before: object;
  const prepare = ({ sandbox, room }) => {
    before = treeOf(sandbox.workspace);
    return room.ask('Make claims expire');
  };
  const { sandbox, page, errors, button, composer } = await openRoom({ lead }, { files, prepare });
  const notes = join(sandbox.workspace, 'src/notes.md');
  appendFileSync(notes, 'mine\n');
  const after = treeOf(sandbox.workspace);
  const diff = (path) => page.getByRole('region', { name: `Diff of ${path}` });

  await button('Review').click();
  await diff('src/claims.ts').locator('mark', { hasText: ', now = Date.now()' }).waitFor();
  await button('10 unchanged lines').click();
  await diff('src/claims.ts').getByText('top0').waitFor();
  expect(await faultsOf(page)).toEqual([]);

  await page.keyboard.press('j');
  await page.keyboard.press('c');
  expect(await composer.inputValue()).toMatch(
    /^`src\/claims.ts:\d+`\n```diff\n.*\+export const html = '<img src=x>';\n```\n$/s,
  );
  await page.getByText('Split').click();
  await page.keyboard.press(']');
  await diff('src/long.txt').getByText('new 1', { exact: true }).waitFor();
  expect(await diff('src/long.txt').locator('code').count()).toBeLessThan(500);
  await expect
    .poll(() => diff('src/long.txt').evaluate((list) => list.scrollTo(0, list.scrollHeight) ?? list.textContent), {
      timeout: 20_000,
    })
    .toContain('new 10000');
  await page.keyboard.press(']');
  await page.keyboard.press(']');
  await page.getByText('After: a binary file of 1 byte.').waitFor();
  await page.getByText('File 4 of 4').waitFor();

  await button('Undo file').click();
  await page.getByText('test.bin (will be deleted)').waitFor();
  await button('Undo 1 file').click();
  await button('Redo file').waitFor();
  expect(treeOf(sandbox.workspace)).toEqual({ src: after.src });

  await button('Undo exchange').click();
  await page.getByRole('checkbox', { name: 'src/notes.md has changed again since' }).waitFor();
  expect(await faultsOf(page)).toEqual([]);
  await button('Undo 2 files').click();
  await page.getByText('3 undone').first().waitFor();
  expect(readFileSync(notes, 'utf8')).toBe('notes\nmore\nmine\n');

  await button('Undo exchange').click();
  await page.getByRole('checkbox').check();
  await button('Undo 1 file').click();
  await button('Redo exchange').waitFor();
  expect(treeOf(sandbox.workspace)).toEqual(before);
  await button('Redo exchange').click();
  await button('Redo 4 files').click();
  await button('Undo exchange').waitFor();
  expect(treeOf(sandbox.workspace)).toEqual(after);
  expect(errors).toEqual([]);
});

test('what a script changed is undone once the person says that it is not theirs', async () => {
  const lead = inTurn(calls('bash', { command: 'sh make.sh; echo 1 > named' }), { text: 'Made.' });
  // Electron's own `fs` would not see this one as a file.
  const files = { 'make.sh': 'echo 1 > a; rm app.asar', 'app.asar': 'packed' };
  const { sandbox, page, dialog, button, send } = await openRoom({ lead }, { files });
  const before = treeOf(sandbox.workspace);
  await send('Make it');
  await button('Review').click();
  await expect.poll(() => page.getByText('May be yours').count()).toBe(2);
  await button('Undo exchange').click();
  await button('Undo 1 file').waitFor();
  await dialog.getByRole('checkbox', { name: 'All 2' }).check();
  expect(await faultsOf(page)).toEqual([]);
  await button('Undo 3 files').click();
  await button('Redo exchange').waitFor();
  expect(treeOf(sandbox.workspace)).toEqual(before);
});

test("the person's own file is kept out of an undo of 300 generated ones, and that undo is redone", async () => {
  const files = {
    'make.sh':
      'mkdir gen; for n in $(seq 300); do echo $n > gen/$n; done; until grep -q saved todo.md; do sleep 0.05; done',
    'todo.md': 'mine',
  };
  const lead = inTurn(calls('bash', { command: 'sh make.sh' }), { text: 'Made.' });
  const { sandbox, page, log, dialog, button, send } = await openRoom({ lead }, { files });
  const inProject = (path) => join(sandbox.workspace, path);
  await send('Make it');
  await expect.poll(() => existsSync(inProject('gen/300'))).toBe(true);
  writeFileSync(inProject('todo.md'), 'saved');
  await button('Undo').waitFor();
  const after = treeOf(sandbox.workspace);

  await button('Undo').click();
  await dialog.getByRole('checkbox', { name: 'All 301' }).check();
  await dialog.getByRole('checkbox', { name: 'todo.md' }).uncheck();
  await dialog.getByText('gen/100').hover();
  await expect.poll(() => page.mouse.wheel(0, 10_000).then(() => dialog.innerText())).toContain('gen/99');
  await button('Undo 300 files').click();
  await log.getByText('300 undone').waitFor();
  expect([existsSync(inProject('gen')), readFileSync(inProject('todo.md'), 'utf8')]).toEqual([false, 'saved']);

  await button('Redo').click();
  await button('Redo 300 files').click();
  await dialog.waitFor({ state: 'detached' });
  expect(treeOf(sandbox.workspace)).toEqual(after);
});
