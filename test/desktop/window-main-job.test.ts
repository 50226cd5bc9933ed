import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { drop } from '../support/app.ts';
import { calls, inTurn } from '../support/engine.ts';
import { gate } from '../support/gate.ts';
import { provide } from '../support/main-job.ts';
import { makeSandbox } from '../support/sandbox.ts';
import { isFocused, openWindow, tabTo } from '../support/window.ts';

/** A lead on a Chat provider who fixes sum.js and asks a reviewer on an Anthropic one. */
async function setUp() {
  const review = gate();
  const chat = await provide(
    'openai-chat',
    inTurn(
      calls('read', { path: 'sum.js' }),
      calls('edit', { path: 'sum.js', edits: [{ oldText: 'a - b', newText: 'a + b' }] }),
      calls('say', { to: 'reviewer', text: 'Please check `sum.js`.' }),
    ),
  );
  const claude = await provide(
    'anthropic',
    inTurn({ text: 'Approved: it adds now.', edit: (frames) => frames.toSpliced(-3, 0, review.before()) }),
  );
  const agents = [
    { name: 'lead', model: 'chat/m' },
    { name: 'reviewer', model: 'claude/m' },
  ];
  const sandbox = makeSandbox({
    files: { 'sum.js': 'export const sum = (a, b) => a - b;\n' },
    config: {
      providers: { chat: chat.config, claude: claude.config },
      teams: [{ name: 'Pair', agents }],
      defaultTeam: 'Pair',
    },
  });
  return { sandbox, chat, claude, review, sum: () => readFileSync(join(sandbox.workspace, 'sum.js'), 'utf8') };
}

test('a dropped folder is worked on live, and all of it is there after a restart', async () => {
  const { sandbox, chat, claude, review, sum } = await setUp();
  const { page, composer, log, inspector, dialog, errors, quit } = await openWindow(sandbox);
  await page.getByRole('heading', { name: 'Welcome to Roundtable' }).waitFor();

  await drop(page, [join(sandbox.workspace, 'sum.js')]);
  expect(await page.getByRole('alert').innerText()).toMatch(/sum\.js.*(file|folder)/);

  await drop(page, [sandbox.workspace]);
  await expect.poll(() => isFocused(composer)).toBe(true);
  expect(await dialog.count()).toBe(0);
  await page.keyboard.type('Fix sum.');
  await page.keyboard.press('Enter');

  // The reviewer's answer is held half-way, so all of this is seen while the exchange is open.
  await log.locator('[aria-busy]').getByText('Approved: it adds').waitFor();
  await inspector.getByRole('button', { name: /Edit sum\.js \+1 −1/ }).waitFor();
  await inspector.getByText('480 tokens').waitFor();
  expect(sum()).toContain('a + b');
  review.open();

  const bar = { name: 'Exchange 1' };
  await log.getByRole('group', bar).getByText('Done').waitFor();
  const reported = [chat, claude].reduce((sum, { totals }) => sum + totals.input + totals.output, 0);
  await log.getByRole('group', bar).getByText(`${reported} tokens`).waitFor();
  const said = await log.getByRole('article').allInnerTexts();
  expect(said).toEqual([
    expect.stringMatching(/You.*Fix sum\./s),
    expect.stringMatching(/lead.*to @reviewer.*Please check sum\.js.*360 tokens/s),
    expect.stringMatching(/reviewer.*to @lead.*Approved: it adds now\..*120 tokens/s),
  ]);
  await composer.fill('Half a thought');
  await quit();

  const again = await openWindow(sandbox);
  await expect.poll(() => again.log.getByRole('article').allInnerTexts()).toEqual(said);
  await again.inspector.getByText(`${reported} tokens`).waitFor();
  expect(await again.composer.inputValue()).toBe('Half a thought');
  await again.log.getByRole('button', { name: /^2 steps/ }).click();
  await again.inspector.getByRole('figure', { name: 'Output' }).getByText('a - b').waitFor();
  expect([...errors, ...again.errors, ...chat.refused, ...claude.refused]).toEqual([]);
});

test('the main job can be done by keyboard alone', async () => {
  const { sandbox, review, sum } = await setUp();
  review.open();
  const { app, page, composer, log, inspector, dialog, button } = await openWindow(sandbox);
  const { keyboard } = page;
  await app.evaluate(({ dialog }, folder) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [folder] });
  }, sandbox.workspace);
  await button('Choose folder').waitFor();

  await keyboard.press('ControlOrMeta+o');
  await expect.poll(() => isFocused(composer)).toBe(true);
  await keyboard.type('@le');
  await page.getByRole('option', { name: 'lead' }).waitFor();
  await keyboard.press('Enter');
  await keyboard.type('fix @su');
  await page.getByRole('option', { name: 'sum.js' }).waitFor();
  await keyboard.press('Tab');
  await keyboard.press('Shift+Enter');
  await keyboard.type('please');
  expect(await composer.inputValue()).toBe('@lead fix `sum.js` \nplease');
  await keyboard.press('Enter');
  await log.getByText('Done').waitFor();
  expect(sum()).toContain('a + b');

  for (const key of ['F6', 'j', 'j', 'Enter']) await keyboard.press(key);
  await inspector.getByRole('figure', { name: 'Input' }).getByText('oldText').waitFor();
  await keyboard.press('/');
  await expect.poll(() => isFocused(inspector.getByRole('textbox'))).toBe(true);
  await keyboard.type('approved');
  await expect.poll(() => inspector.getByRole('button', { name: /Edit sum/ }).count()).toBe(0);
  await inspector.getByRole('button', { name: /Approved/ }).waitFor();

  await keyboard.press('ControlOrMeta+2');
  await tabTo(inspector.getByRole('button', { name: 'Undo exchange' }));
  await keyboard.press('Enter');
  await dialog.getByText('sum.js').waitFor();
  await tabTo(dialog.getByRole('button', { name: /^Undo/ }));
  await keyboard.press('Enter');
  await expect.poll(sum).toContain('a - b');
});
