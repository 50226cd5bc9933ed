import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { PROACTIVE_HINT } from '../../main/contract/delegation.ts';
import { clickTray, launchApp, trayItem } from '../support/app.ts';
import { runCli, startCli } from '../support/cli.ts';
import { heldScript, soloSandbox } from '../support/main-job.ts';

/** The app, with a delegating seat that the command line can speak to. */
async function launch(script = undefined) {
  const { sandbox, provider } = await soloSandbox(script);
  const launched = await launchApp(sandbox);
  const config = () => JSON.parse(readFileSync(sandbox.configFile, 'utf8'));
  /** Clicks, then waits until the tray itself shows it. */
  async function choose(label: string, value: string) {
    await clickTray(launched.app, label, value);
    await expect.poll(() => trayItem(launched.app, `${label}: ${value}`, value)).toMatchObject({ checked: true });
  }
  async function toggle(label: string) {
    await expect.poll(() => trayItem(launched.app, label)).toBeTruthy();
    await clickTray(launched.app, label);
  }
  /** The first request that a new message causes. */
  async function nextRequest(message = 'Go on.') {
    const before = provider.requests.length;
    const { code, stderr } = await runCli(sandbox, ['run', '--seat', 'lead=p/m,effort=high,delegate', message]);
    expect(code, stderr).toBe(0);
    return provider.requests[before];
  }
  await expect.poll(() => trayItem(launched.app, 'Quit')).toBeTruthy();
  return { ...launched, sandbox, provider, config, choose, toggle, nextRequest };
}

test('each delegation toggle changes config.json and the next request', async () => {
  const { config, choose, toggle, nextRequest } = await launch();
  const spawnTool = ({ tools }) => tools.find((name) => name.endsWith('spawn_agent'));
  const first = await nextRequest();
  expect([first.effort, spawnTool(first)]).toEqual(['high', 'collaboration__spawn_agent']);

  await choose('Effort cap', 'low');
  expect([config().effortCap, (await nextRequest()).effort]).toEqual(['low', 'low']);
  await choose('Effort cap', 'none');
  expect([config().effortCap, (await nextRequest()).effort]).toEqual([undefined, 'high']);

  const hint = PROACTIVE_HINT.slice(0, 50);
  expect(first.raw).not.toContain(hint);
  await toggle('Delegate proactively');
  await expect.poll(() => config().multiAgentModeHintText).toBe(PROACTIVE_HINT);
  expect((await nextRequest()).raw).toContain(hint);

  const preference = /preferred model for sub-agents is p\/m/;
  expect(first.raw).not.toMatch(preference);
  await choose('Preferred sub-agent model', 'p/m');
  expect([config().injectionModel, (await nextRequest()).raw]).toEqual(['p/m', expect.stringMatching(preference)]);

  await choose('Surface', 'v1');
  expect([config().multiAgentMode, spawnTool(await nextRequest())]).toEqual(['v1', 'multi_agent_v1__spawn_agent']);
});

test('the sub-agent cap binds a child and not its parent', async () => {
  const isChild = ({ tools }) => !tools.includes('say');
  const spawn = { name: 'collaboration__spawn_agent', input: { task_name: 'count', message: 'Count the notes.' } };
  const { provider, choose, nextRequest } = await launch(() =>
    provider.requests.length === 1 ? { calls: [spawn] } : { text: 'Counted.' },
  );
  await choose('Sub-agent cap', 'medium');
  await nextRequest();
  expect(
    new Set(provider.requests.map((request) => `${isChild(request) ? 'child' : 'parent'} ${request.effort}`)),
  ).toEqual(new Set(['parent high', 'child medium']));
});

test('pausing everything holds requests, and lifting it lets them go', async () => {
  const { app, sandbox, provider, config, toggle } = await launch();
  await toggle('Pause everything');
  await expect.poll(() => trayItem(app, 'Everything is paused')).toBeTruthy();
  expect([config().paused, (await runCli(sandbox, ['run', 'Hi.'])).code, provider.requests]).toEqual([true, 3, []]);
  await expect.poll(() => trayItem(app, 'project: paused')).toBeTruthy();
  await toggle('Pause everything');
  await expect.poll(() => provider.requests.length).toBe(1);
});

test('it shows work, the day’s spend and what was set elsewhere, and opens a room', async () => {
  const { script, release } = heldScript({ text: 'Costly.', usage: { input: 0, output: 100_000 } });
  const { app, page, sandbox, config } = await launch(script);
  const run = startCli(sandbox, ['run', '--room', 'sums', 'Think hard.']);
  await expect.poll(() => trayItem(app, 'Working in 1 room')).toBeTruthy();
  await clickTray(app, 'sums: working');
  await page.getByRole('log').getByText('Think hard.').waitFor();
  release();
  await run.ended;
  await expect.poll(() => trayItem(app, 'Today')).toMatchObject({ label: 'Today: $1.50 of $100.00' });

  await runCli(sandbox, ['config', 'set', 'effortCap', 'medium']);
  await expect.poll(() => trayItem(app, 'Effort cap: medium')).toBeTruthy();
  writeFileSync(sandbox.configFile, JSON.stringify({ ...config(), effortCap: 'xhigh' }));
  await expect.poll(() => trayItem(app, 'Effort cap: xhigh')).toBeTruthy();
});

test('connecting routes the person’s own Codex to the provider, until the app quits', async () => {
  const { app, sandbox, provider, toggle, quit } = await launch();
  const file = join(sandbox.userHome, '.codex/config.toml');
  mkdirSync(join(file, '..'));
  writeFileSync(file, '# Mine\nmodel = "p/m"\n');
  await toggle('Connect my Codex');
  await expect.poll(() => readFileSync(file, 'utf8')).toContain('roundtable');
  await expect.poll(() => trayItem(app, 'Connect my Codex')).toMatchObject({ checked: true });

  const { model, model_provider, model_providers } = parse(readFileSync(file, 'utf8'));
  const { base_url, http_headers } = model_providers[model_provider];
  const response = await fetch(`${base_url}/responses`, {
    method: 'POST',
    headers: { ...http_headers, 'content-type': 'application/json' },
    body: JSON.stringify({ model, input: 'From my Codex.', stream: true }),
  });
  expect(await response.text()).toContain('response.completed');
  expect(provider.requests.map(({ last }) => last)).toEqual(['From my Codex.']);
  await quit();
  expect(readFileSync(file, 'utf8')).toBe('# Mine\nmodel = "p/m"\n');
});
