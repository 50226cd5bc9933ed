import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { launchApp } from '../support/app.ts';
import { runCli } from '../support/cli.ts';
import { calls, inTurn } from '../support/engine.ts';
import { startProvider } from '../support/provider.ts';
import { cleanUp, makeSandbox } from '../support/sandbox.ts';

async function openScreen(scripts = {}) {
  const providers = {};
  const entries = {};
  for (const name of ['lead', 'worker', 'spare']) {
    providers[name] = await startProvider('openai-chat', scripts[name]);
    entries[name] = providers[name].config;
    cleanUp(() => providers[name].close());
  }
  const sandbox = makeSandbox({ config: { providers: entries } });
  const { page, errors } = await launchApp(sandbox);
  await page.getByRole('navigation').getByRole('button', { name: 'Delegation' }).click();
  return {
    providers,
    sandbox,
    page,
    errors,
    saved: () => JSON.parse(readFileSync(sandbox.configFile, 'utf8')),
    radio: (group, name) => page.getByRole('radiogroup', { name: group }).getByRole('radio', { name, exact: true }),
    async choose(control, option) {
      await page.getByRole('combobox', { name: control, exact: true }).click();
      await page.getByRole('option', { name: new RegExp(`^${option}`) }).click();
      await page.getByRole('option').first().waitFor({ state: 'hidden' });
    },
  };
}

test('what is set on the screen is foretold by its panel, and shapes the next upstream requests', async () => {
  const spawn = calls('multi_agent_v1__spawn_agent', { message: 'Look.', model: 'worker/m', reasoning_effort: 'high' });
  const { providers, sandbox, page, errors, saved, radio, choose } = await openScreen({
    lead: inTurn(spawn, {}, { text: 'Done.' }),
    worker: () => ({ status: 429 }),
  });

  await radio('Surface', 'v1').click();
  await page.getByRole('button', { name: 'Remove lead/m from the roster' }).click();
  await expect.poll(() => saved().subagentModels).toEqual(['worker/m', 'spare/m']);
  await page.getByRole('button', { name: 'Remove spare/m from the roster' }).press('Alt+ArrowUp');
  await choose('Preferred model', 'worker/m');
  await choose('Add to the fallback chain', 'spare/m');
  await radio('Effort cap', 'high').click();
  await page.keyboard.press('ArrowLeft');
  await radio('Sub-agent cap', 'low').click();
  await choose('Add a pin', 'spare/m');
  await choose('Pin of spare/m', 'none');
  await page.getByRole('switch', { name: 'Delegate proactively' }).click();
  await page.getByRole('textbox', { name: 'Your text' }).fill('Prefer {{model}} among ');
  await page.getByRole('button', { name: 'Insert variable' }).click();
  await page.getByRole('menuitem', { name: '{{roster}}' }).click();

  const guidance = 'Prefer worker/m among spare/m, worker/m';
  await expect.poll(() => page.getByRole('region', { name: 'Live preview' }).textContent()).toContain(guidance);
  await expect.poll(() => page.getByRole('status', { name: 'Verdict' }).textContent()).toContain('worker/m at low');
  expect(await page.getByRole('region', { name: 'If that request fails' }).textContent()).toContain('spare/mno effort');
  expect(providers.lead.requests).toEqual([]);

  await runCli(sandbox, ['run', '--seat', 'lead=lead/m,effort=high,delegate', 'Go.']);

  const [first] = providers.lead.requests;
  expect(first.tools).toContain('multi_agent_v1__spawn_agent');
  expect(first.system).toContain(guidance);
  expect(first.system).toContain('without being asked');
  const efforts = ['lead', 'worker', 'spare'].map((name) => providers[name].requests[0].effort);
  expect(efforts).toEqual(['medium', 'low', undefined]);
  await expect.poll(() => page.getByRole('list', { name: 'Rules' }).textContent()).toContain('worker/m answered 429');
  expect(errors).toEqual([]);
});

test('the screen follows the command line and the file, and keeps a text that it could not save', async () => {
  const { sandbox, page, saved, radio } = await openScreen();
  await runCli(sandbox, ['v2', 'mode', 'v2']);
  await expect.poll(() => radio('Surface', 'v2').isChecked()).toBe(true);

  const good = readFileSync(sandbox.configFile, 'utf8');
  writeFileSync(sandbox.configFile, '{ broken');
  const text = page.getByRole('textbox', { name: 'Your text' });
  await text.fill('Worth keeping.');
  await page.getByRole('alert').filter({ hasText: 'Not saved' }).waitFor();
  expect([await text.inputValue(), readFileSync(sandbox.configFile, 'utf8')]).toEqual(['Worth keeping.', '{ broken']);

  writeFileSync(sandbox.configFile, good.replace('{', '{"effortCap": "xhigh",'));
  await expect.poll(() => radio('Effort cap', 'xhigh').isChecked()).toBe(true);
  await page.getByRole('navigation').getByRole('button', { name: 'Usage' }).click();
  await expect.poll(() => saved().injectionPrompt).toBe('Worth keeping.');
});

test("what is set for one room shapes that room's requests alone", async () => {
  const { providers, sandbox, page, errors, saved, radio, choose } = await openScreen();
  const run = (room) => runCli(sandbox, ['run', '--room', room, '--seat', 'lead=lead/m,effort=high,delegate', 'Go.']);
  await run('Thrifty');

  await choose('Room', 'Thrifty');
  await radio('Effort cap', 'low').click();
  await expect.poll(() => page.getByRole('status', { name: 'Verdict' }).textContent()).toContain('lead/m at low');
  await page.getByRole('textbox', { name: 'Your text' }).fill('Spend little.');
  await choose('Room', 'All rooms');
  await expect.poll(() => radio('Effort cap', 'no cap').isChecked()).toBe(true);
  expect(await page.getByRole('textbox', { name: 'Your text' }).inputValue()).toBe('');

  await run('Thrifty');
  await run('Other');
  const sent = providers.lead.requests.map(({ effort, system }) => `${effort} ${system.includes('Spend little.')}`);
  expect(sent).toEqual(['high false', 'low true', 'high false']);

  await radio('Effort cap', 'medium').click();
  await page.getByRole('navigation').getByTitle('Thrifty', { exact: true }).click();
  await page.getByRole('button', { name: /asked high → sent low/ }).click();
  await page.getByRole('button', { name: 'Edit cap' }).click();
  await page.getByText('All rooms are capped at medium.').waitFor();
  expect(await radio('Effort cap', 'low').isChecked()).toBe(true);
  await page.getByRole('button', { name: 'Follow all rooms' }).click();
  await expect.poll(() => saved().delegationByRoom).toEqual({});
  expect(errors).toEqual([]);
});
