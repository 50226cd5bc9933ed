import { execSync, spawnSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { bundled, vendored } from '../../main/codex/binary.ts';
import { startChatgpt, writeOwn } from '../support/chatgpt.ts';
import { runCli } from '../support/cli.ts';
import { startProvider } from '../support/provider.ts';
import { cleanUp, makeSandbox } from '../support/sandbox.ts';

/** Opts in: the folder that the earlier versions are installed into, at about 250 MB each. */
const FOLDER = process.env.ROUNDTABLE_TEST_OLD_CODEX;

function install(version: string): string {
  const prefix = resolve(FOLDER, version);
  if (!existsSync(join(prefix, 'node_modules'))) execSync(`npm install --prefix "${prefix}" @openai/codex@${version}`);
  return vendored(join(prefix, 'package.json')).codex;
}

async function start(path: string, config = {}) {
  const provider = await startProvider('openai-chat', () => ({ text: 'Routed.' }));
  cleanUp(() => provider.close());
  const p = { ...provider.config, reasoningEfforts: ['low', 'high', 'max', 'ultra'] };
  const env = { ...(await startChatgpt()).env, CODEX_CLI_PATH: path, CODEX_API_KEY: 'sk-unused' };
  const sandbox = makeSandbox({ config: { ...config, defaultProvider: 'p', providers: { p } }, env });
  writeOwn(sandbox, 'config.toml', 'analytics.enabled = false\nfeatures.plugins = false\nfeatures.apps = false');
  return { sandbox, provider };
}

/** Has the binary load the catalog made for it, and gives the efforts that it then knows for the routed model. */
async function loadedEfforts(sandbox, path: string): Promise<string[]> {
  const file = join(sandbox.root, 'catalog.json');
  const { stdout } = await runCli(sandbox, ['catalog', '--codex', path]);
  writeFileSync(file, stdout);
  const args = ['-c', `model_catalog_json=${JSON.stringify(file)}`, 'debug', 'models'];
  const loaded = spawnSync(path, args, { env: sandbox.env, encoding: 'utf8', maxBuffer: Infinity });
  expect(loaded.status, loaded.stderr).toBe(0);
  const { models } = JSON.parse(loaded.stdout);
  expect(models).toHaveLength(JSON.parse(stdout).models.length);
  return models.find(({ slug }) => slug === 'p/m').supported_reasoning_levels.map(({ effort }) => effort);
}

test('the pinned Codex loads its catalog, with max and ultra', async () => {
  const { sandbox } = await start(bundled().codex);
  expect(await loadedEfforts(sandbox, bundled().codex)).toEqual(['low', 'high', 'max', 'ultra']);
});

describe.skipIf(!FOLDER)(
  'earlier versions (set ROUNDTABLE_TEST_OLD_CODEX to a scratch folder)',
  { timeout: 300_000 },
  () => {
    test.each([
      ['0.137.0', ['low', 'high']],
      ['0.138.0', ['low', 'high', 'max', 'ultra']],
    ])('Codex %s loads its catalog, and runs on a routed model', async (version, efforts) => {
      const path = install(version);
      const { sandbox, provider } = await start(path);
      expect(await loadedEfforts(sandbox, path)).toEqual(efforts);

      const ran = await runCli(sandbox, [
        'codex',
        'exec',
        '--skip-git-repo-check',
        '-c',
        'model_reasoning_effort=high',
        'Hello.',
      ]);
      expect(ran, ran.stderr).toMatchObject({ code: 0, stdout: 'Routed.\n' });
      expect(provider.requests).toMatchObject([{ model: 'm', effort: 'high' }]);
      const { stdout } = await runCli(sandbox, ['doctor']);
      expect(/Codex 0.137.0 at .*\n *Removed max, ultra from p\/m/.test(stdout), stdout).toBe(!efforts.includes('max'));
    });

    test('seats run on Codex 0.160.1, and name one that cannot be sealed', async () => {
      const run = async (version) =>
        runCli((await start(install(version))).sandbox, ['run', '--seat', 'lead=p/m', 'Hello.']);
      expect(await run('0.160.1')).toMatchObject({ code: 0, stdout: expect.stringContaining('Routed.') });
      const { code, stdout, stderr } = await run('0.137.0');
      expect([code, stdout + stderr]).toEqual([1, expect.stringMatching(/0\.137\.0 .* cannot be sealed/)]);
    });

    test('a setting that would stop an earlier Codex from starting is refused', async () => {
      const { sandbox } = await start(install('0.137.0'), { agentsEnabled: true });
      expect(await runCli(sandbox, ['connect'])).toMatchObject({
        code: 2,
        stderr: expect.stringContaining('cannot take these settings'),
      });
    });
  },
);
