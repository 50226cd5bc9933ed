// The main job on real models: it costs money, so only `npm run test:live` runs it.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { totalTokens } from '../../main/contract/usage.ts';
import { PRESETS } from '../../main/settings/presets.ts';
import { Settings } from '../../main/settings/settings.ts';
import { runCli } from '../support/cli.ts';
import { makeSandbox } from '../support/sandbox.ts';

const { ROUNDTABLE_LIVE_CONFIG: configFile, ROUNDTABLE_LIVE_MODELS: chosen } = process.env;
const config = configFile && readFileSync(configFile, 'utf8');

const KEYS = PRESETS.flatMap(({ keyVariables = [] }) => keyVariables);
const isWanted = (name) =>
  KEYS.includes(name) ||
  config?.includes(name) ||
  /^(CODEX_HOME|NODE_EXTRA_CA_CERTS|SSL_CERT_FILE|\w+_PROXY)$/i.test(name);
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => isWanted(name)));

/** The first model of each provider that has a key. */
function findModels(): string[] {
  const settings = new Settings(makeSandbox({ config, env }));
  settings.close();
  if (settings.problem) throw new Error(settings.problem);
  const models = settings.models();
  return models
    .filter((model) => model === models.find(({ provider }) => provider === model.provider))
    .map(({ id }) => id);
}

const models = chosen?.split(',') ?? findModels();

const files = {
  'mean.js': 'exports.mean = (numbers) => numbers.reduce((a, b) => a + b, 0) / (numbers.length + 1);\n',
  'check.js': "require('node:assert').equal(require('./mean.js').mean([2, 4, 9]), 5);\n",
};

const TASK = '`node check.js` fails. Fix mean.js, then ask reviewer to read your change, and wait for the verdict.';

if (models.length === 0) {
  const why = `NOT RUN: there is no key in the environment. Set any of ${KEYS.join(', ')}.`;
  console.error(why);
  test('the main job on a real model', ({ skip }) => {
    if (process.env.CI) throw new Error(why);
    skip('no key');
  });
}

// Each model leads once and reviews once.
for (const [place, lead] of models.entries()) {
  const reviewer = models[(place + 1) % models.length];
  test(`${lead} fixes a bug and ${reviewer} reviews it`, async () => {
    const sandbox = makeSandbox({ config, env, files });
    const seats = ['--seat', `lead=${lead}`, '--seat', `reviewer=${reviewer},access=read,attention=named`];
    await runCli(sandbox, ['config', 'set', 'budgets', '{"cost": 1, "requests": 60}']);
    const { code, stderr, objects } = await runCli(sandbox, ['run', '--json', ...seats, TASK]);

    const messages = objects.filter(({ type }) => type === 'message');
    expect(code, `${stderr}\n${messages.map(({ from, text }) => `${from}: ${text}`).join('\n')}`).toBe(0);
    expect(readFileSync(`${sandbox.workspace}/check.js`, 'utf8')).toBe(files['check.js']);
    expect(spawnSync(process.execPath, ['check.js'], { cwd: sandbox.workspace }).status).toBe(0);
    expect(messages.map(({ from }) => from)).toEqual(expect.arrayContaining(['lead', 'reviewer']));
    const { usage } = objects.at(-1);
    expect(totalTokens(usage)).toBeGreaterThan(0);
    console.log(`${lead}: ${JSON.stringify(usage)}`);
  });
}
