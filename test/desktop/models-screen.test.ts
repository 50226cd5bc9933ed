import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { launchApp } from '../support/app.ts';
import { calls } from '../support/engine.ts';
import { ollamaAnswers, startListServer } from '../support/list-server.ts';
import { startProvider } from '../support/provider.ts';
import { cleanUp, makeSandbox } from '../support/sandbox.ts';
import { faultsOf } from '../support/window.ts';

test('providers, keys, models and combos are set up from the Models screen', async () => {
  const ollama = await startListServer(ollamaAnswers);
  const provider = await startProvider('openai-chat', () => calls('ping', { word: 'ok' }));
  cleanUp(() => provider.close());
  const { apiKey, baseUrl } = provider.config;
  const sandbox = makeSandbox({ env: { ROUNDTABLE_LOCAL_SERVERS: `ollama=${ollama.origin}` } });
  const saved = () => JSON.parse(readFileSync(sandbox.configFile, 'utf8'));
  const { page, errors } = await launchApp(sandbox);
  const dialog = page.getByRole('dialog').first();
  const click = (name, within = page) => within.getByRole('button', { name, exact: typeof name === 'string' }).click();
  const submit = async (name) => {
    await click(name, dialog);
    await dialog.waitFor({ state: 'detached' });
  };
  await page.getByRole('navigation').getByRole('button', { name: 'Models' }).click();

  // A server on this machine is one click away, and its list gives real windows.
  await click(/Ollama.*2 models at/);
  await page.getByRole('row', { name: /llava:7b.*4\.1k.*Free/ }).waitFor();
  await page.getByRole('switch', { name: 'Use llava:7b' }).click();
  await expect.poll(() => saved().disabledModels).toEqual(['ollama/llava:7b']);

  // A custom endpoint with a wrong key: the form keeps what was typed, and the test finds the fault.
  await click('Add provider');
  expect(await faultsOf(page)).toEqual([]);
  await click('Custom endpoint');
  await dialog.getByLabel('API key').fill('sk-wrong-key');
  await dialog.getByLabel('Name').fill('mine');
  await dialog.getByLabel('Base URL').fill('nowhere');
  await click('Add', dialog);
  await dialog.getByText('must be a full address').waitFor();
  await dialog.getByLabel('Base URL').fill(baseUrl);
  await submit('Add');
  await page.getByText('The list could not be fetched').waitFor();
  await click('Add model');
  await dialog.getByLabel('Model name').fill('m');
  await submit('Add');
  await click('Test');
  await page.getByText('refused the API key').waitFor();
  await page.getByRole('button', { name: /mine.*Key refused/ }).waitFor();
  await page.getByText('The provider refused it when it was last used.').waitFor();

  // A second key makes a pool.
  await click('Add key');
  await dialog.getByLabel('API key').fill(apiKey);
  await submit('Add');
  await page
    .getByText(/In the system keychain|In secrets.json/)
    .nth(1)
    .waitFor();
  await click('Test');
  await page.getByText('It called the tool on offer.').waitFor();
  expect((await page.content()) + JSON.stringify(saved())).not.toContain(apiKey);

  // An override replaces the guess.
  await page.getByRole('row', { name: /128k guess.*Unknown/ }).waitFor();
  await click('Override m');
  await dialog.getByLabel('Context window').fill('64000');
  await dialog.getByLabel('Input').fill('1.5');
  await dialog.getByLabel('Output').fill('6');
  await dialog.getByRole('switch', { name: 'Choose its efforts' }).click();
  await dialog.getByLabel('medium').uncheck();
  expect(await faultsOf(page)).toEqual([]);
  await submit('Save');
  await page.getByRole('row', { name: /64k.*\$1\.50 \/ \$6\.00/ }).waitFor();
  expect(saved().providers.mine.modelReasoningEfforts).toEqual({ m: ['low', 'high'] });

  await page.getByRole('combobox', { name: 'Default model' }).click();
  await page.getByRole('option', { name: 'mine/m' }).click();
  await expect.poll(() => saved().defaultProvider).toBe('mine');

  await click('Add combo');
  await dialog.getByLabel('Name').fill('main');
  await dialog.getByText('Round-robin').click();
  for (const name of ['mine/m', 'ollama/qwen3:8b']) {
    await dialog.getByRole('combobox', { name: 'Add model' }).click();
    await page.getByRole('option', { name }).click();
  }
  await click('Increase', dialog.getByRole('group', { name: 'Weight of mine/m' }));
  await click('Move ollama/qwen3:8b up');
  await submit('Save');
  expect(saved().combos.main).toEqual({
    strategy: 'round-robin',
    targets: [
      { provider: 'ollama', model: 'qwen3:8b' },
      { provider: 'mine', model: 'm', weight: 2 },
    ],
  });
  expect(await faultsOf(page)).toEqual([]);

  const misspelt = saved();
  misspelt.combos.main.strategy = 'randm';
  writeFileSync(sandbox.configFile, JSON.stringify(misspelt));
  await page.getByRole('button', { name: 'combo/main failover ollama/qwen3:8b, mine/m' }).waitFor();

  const theirs = join(sandbox.root, 'opencodex.json');
  writeFileSync(theirs, JSON.stringify({ providers: { theirs: provider.config } }));
  await click('Import');
  await dialog.getByLabel('Its config.json or folder').fill(theirs);
  await dialog.getByText('provider theirs').waitFor();
  await submit('Import');
  await click(/^theirs/);
  await page.getByRole('switch', { name: 'Use theirs' }).click();
  await click(/^theirs Off/);
  await click('More for theirs');
  await page.getByRole('menuitem', { name: 'Remove' }).click();
  await submit('Remove');
  expect(Object.keys(saved().providers)).toEqual(['ollama', 'mine']);

  // A hand edit that breaks the file shows up by itself.
  writeFileSync(sandbox.configFile, '{\n"providers" {}');
  await page.getByRole('alert').getByText('line 2: a colon is missing').waitFor();
  expect(errors).toEqual([]);
});
