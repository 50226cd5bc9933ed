import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';
import { expect, test } from 'vitest';
import { bundled } from '../../main/codex/binary.ts';
import { launchApp } from '../support/app.ts';
import { startChatgpt, writeOwn } from '../support/chatgpt.ts';
import { makeSandbox } from '../support/sandbox.ts';

async function openSettings() {
  const chatgpt = await startChatgpt();
  const sandbox = makeSandbox({ config: { defaultTeam: 'nobody' }, env: chatgpt.env });
  const { app, page, errors } = await launchApp(sandbox);
  await app.evaluate(({ shell }) => {
    globalThis.opened = [];
    shell.openExternal = shell.openPath = async (target) => void globalThis.opened.push(target);
  });
  await page.getByRole('navigation').getByRole('button', { name: 'Settings' }).click();
  return {
    chatgpt,
    sandbox,
    app,
    page,
    errors,
    opened: () => app.evaluate(() => globalThis.opened),
    config: () => JSON.parse(readFileSync(sandbox.configFile, 'utf8')),
    section: (name: string) => page.getByRole('region', { name, exact: true }),
    async enter(name: string, text: string) {
      await page.getByRole('textbox', { name, exact: true }).fill(text);
      await page.keyboard.press('Enter');
    },
  };
}

test('each setting reaches config.json, and a wrong one is refused beside its field', async () => {
  const { sandbox, app, page, errors, opened, config, section, enter } = await openSettings();
  await expect.poll(() => page.getByText(/defaultTeam/).count()).toBe(2);
  await enter('Cost', '2,5');
  await section('Budgets').getByText('Enter an amount above zero').waitFor();
  await enter('Cost', '$2.50');
  await enter('Unbilled tokens', '1,000,000');
  await expect.poll(() => config().budgets).toEqual({ cost: 2.5, tokens: 1_000_000 });
  await enter('Cost', '');
  await expect.poll(() => config().budgets).toEqual({ tokens: 1_000_000 });

  const codexPath = join(sandbox.root, 'codex');
  await enter('Codex binary', codexPath);
  await section('Codex').getByText('there is no such file').waitFor();
  expect(config().codexPath).toBeUndefined();
  symlinkSync(bundled().codex, codexPath);
  await page.keyboard.press('Enter');
  await section('Doctor').getByText('(codexPath)').first().waitFor();
  expect(config().codexPath).toBe(codexPath);

  await section('General').getByRole('button', { name: 'Open' }).click();
  await expect.poll(opened).toEqual([sandbox.home]);
  await section('Doctor').getByRole('button', { name: 'Copy' }).click();
  await expect.poll(() => app.evaluate(({ clipboard }) => clipboard.readText())).toMatch(/^ok +Codex for seats/m);

  await page.evaluate(axe.source);
  for (const theme of ['Dark', 'Light']) {
    await section('General').getByText(theme).click();
    await expect.poll(() => config().theme).toBe(theme.toLowerCase());
    await page.getByRole('radio', { name: theme, checked: true }).waitFor();
    await page.waitForFunction(() => document.getAnimations().every(({ playState }) => playState !== 'running'));
    const { violations } = await page.evaluate(() => globalThis.axe.run());
    expect(violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')).toEqual([]);
  }
  expect(errors).toEqual([]);
});

test('signing in shows the plan, and connecting edits config.toml until it is switched off', async () => {
  const { chatgpt, sandbox, page, errors, opened, section } = await openSettings();
  const signIn = section('Sign-in');
  await signIn.getByRole('button', { name: 'Use a device code' }).click();
  await signIn.getByText('WXYZ-1234').waitFor();
  await signIn.getByRole('button', { name: 'Open the page' }).click();
  await expect.poll(opened).toEqual([`${chatgpt.url}/codex/device`]);
  chatgpt.approved = true;
  await signIn.getByText('app@example.test').waitFor();
  await signIn.getByText('42% used').waitFor();

  const connect = page.getByRole('switch', { name: 'Connect my Codex' });
  const file = writeOwn(sandbox, 'config.toml', 'model_provider = "mine"\n');
  await connect.click();
  await section('Codex').getByText('sets model_provider').waitFor();
  writeOwn(sandbox, 'config.toml', '# Mine\n');
  await connect.click();
  await section('Doctor').getByText(`Connected through ${file}`).waitFor();
  expect(readFileSync(file, 'utf8')).toContain('model_provider = "roundtable"');
  await connect.click();
  await expect.poll(() => readFileSync(file, 'utf8')).toBe('# Mine\n');

  await signIn.getByRole('button', { name: 'Sign out' }).click();
  await signIn.getByText('Not signed in', { exact: true }).waitFor();
  expect([errors, chatgpt.outside]).toEqual([[], []]);
});
