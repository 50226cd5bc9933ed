import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bundled } from '../../../main/codex/binary.ts';
import { writeOwn } from '../../support/chatgpt.ts';
import { runCli } from '../../support/cli.ts';
import { inTurn } from '../../support/engine.ts';
import { startProvider, WIRES } from '../../support/provider.ts';
import { cleanUp, makeSandbox } from '../../support/sandbox.ts';

const PATCH = '*** Begin Patch\n*** Update File: greeting.txt\n@@\n-helo "wörld"\n+hello "wörld"\n*** End Patch\n';
const shell = (cmd) => ({ name: 'exec_command', input: { cmd, login: false } });

/** Runs `codex exec`, with its own tools and its own retries, on a scripted provider. */
async function exec(adapter, ...answers) {
  const provider = await startProvider(adapter, inTurn(...answers));
  cleanUp(() => provider.close());
  const sandbox = makeSandbox({
    config: { providers: { up: provider.config } },
    files: { 'greeting.txt': 'helo "wörld"\n' },
    env: { CODEX_CLI_PATH: bundled().codex },
  });
  // Each of these would reach for the network.
  writeOwn(
    sandbox,
    'config.toml',
    'check_for_update_on_startup = false\nanalytics.enabled = false\nfeatures.plugins = false\nfeatures.apps = false\n',
  );
  const run = await runCli(sandbox, [
    'codex',
    'exec',
    '--skip-git-repo-check',
    '--sandbox',
    'workspace-write',
    '-m',
    'up/m',
    'Fix the greeting.',
  ]);
  return { provider, sandbox, run };
}

test.each(Object.keys(WIRES))('stock Codex finishes a job through %s', async (adapter) => {
  const { provider, sandbox, run } = await exec(
    adapter,
    { thinking: 'Look first.', text: 'Reading.', calls: [shell('cat greeting.txt'), shell('echo second')] },
    { thinking: 'One letter is missing.', calls: [{ name: 'apply_patch', input: PATCH }] },
    { calls: [shell('cat greeting.txt')] },
    ({ last }) => ({ text: `It now reads ${last.match(/hel+o "wörld"/)}.` }),
  );
  expect(provider.refused).toEqual([]);
  expect(run).toMatchObject({ code: 0, stdout: 'It now reads hello "wörld".\n' });
  expect(readFileSync(join(sandbox.workspace, 'greeting.txt'), 'utf8')).toBe('hello "wörld"\n');
  expect(provider.requests[1].messages.slice(-2).map(({ text }) => text)).toEqual([
    expect.stringContaining('helo "wörld"'),
    expect.stringContaining('second'),
  ]);
  for (const signature of provider.signed.keys()) expect(provider.requests.at(-1).raw).toContain(signature);
});

test('stock Codex rides out a rate limit and a broken stream, and runs no call twice', async () => {
  const append = shell('echo once >> log.txt');
  const { sandbox, run } = await exec(
    'anthropic',
    { status: 429 },
    { text: 'Half', calls: [append], fault: 'drop' },
    { calls: [append] },
    { text: 'Done.' },
  );
  expect(run).toMatchObject({ code: 0, stdout: 'Done.\n' });
  expect(readFileSync(join(sandbox.workspace, 'log.txt'), 'utf8')).toBe('once\n');
});

test('a key that a provider quotes reaches no output and no file', async () => {
  const { provider, sandbox, run } = await exec('openai-chat', ({ headers }) => ({
    status: 400,
    message: `Malformed: ${headers.authorization}`,
  }));
  const key = provider.config.apiKey;
  expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining('up (m) rejected the request') });
  expect(run.stdout + run.stderr).not.toContain(key);
  const files = readdirSync(sandbox.root, { recursive: true }).map((name) => join(sandbox.root, name));
  const holders = files.filter(
    (file) => statSync(file, { throwIfNoEntry: false })?.isFile() && readFileSync(file).includes(key),
  );
  expect(holders).toEqual([sandbox.configFile]);
});
