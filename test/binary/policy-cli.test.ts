import { expect, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { calls, inTurn } from '../support/engine.ts';
import { startProvider } from '../support/provider.ts';
import { cleanUp, makeSandbox } from '../support/sandbox.ts';

async function setUp(config, script?) {
  const [a, b] = await Promise.all([startProvider('openai-chat', script), startProvider('anthropic')]);
  cleanUp(() => Promise.all([a.close(), b.close()]));
  const sandbox = makeSandbox({ config: { providers: { a: a.config, b: b.config }, ...config } });
  return { a, b, run: (...args) => runCli(sandbox, args) };
}

test("what `v2` sets reaches the person's own Codex, whose child gets its task as text", async () => {
  const parent = inTurn(
    calls('collaboration__spawn_agent', { task_name: 'helper', message: 'Count the quokkas.', fork_turns: 'none' }),
    calls('collaboration__wait_agent', {}),
    { text: 'Counted.' },
  );
  const preferred = { injectionModel: 'b/m', injectionEffort: 'high', syncCodexSubagentDefaults: true };
  const { a, b, run } = await setUp(
    { ...preferred, subagentEffortCap: 'low', defaultModeRequestUserInput: true },
    parent,
  );
  await run('v2', 'on');
  await run('v2', 'threads', '3');
  await run('v2', 'mode-hint', 'Spawn "freely".\nAlways.');

  const { code, stdout, stderr } = await run('codex', 'exec', '--skip-git-repo-check', '-m', 'a/m', 'Go.');

  expect([code, stdout.trim()], stderr).toEqual([0, 'Counted.']);
  expect(a.requests[0].system).toContain('<multi_agent_mode>Spawn "freely".\nAlways.</multi_agent_mode>');
  expect(a.requests[0].system).toContain('The preferred model for sub-agents is b/m, at high effort.');
  expect(b.requests.map(({ last }) => last)).toEqual([expect.stringContaining('Count the quokkas.')]);
  expect(b.requests[0].effort).toEqual('low');
});

test('`v2` explains a request, and refuses a wrong call without changing anything', async () => {
  const { run } = await setUp({ multiAgentMode: 'v1', subagentEffortCap: 'medium', subagentModelFallback: ['b/m'] });
  const { stdout } = await run('v2', 'explain', 'a/m', 'ultra', '--subagent');
  expect(stdout).toMatch(/Sub-agent cap +ultra → medium.*Sends a\/m at medium\nIf that fails, b\/m at medium/s);

  for (const args of [['on'], ['threads', '0'], ['mode-hint'], ['explain', 'a/gone', 'high']]) {
    expect((await run('v2', ...args)).code, args.join(' ')).toBe(2);
  }
  const [{ settings, v2Enabled }] = (await run('v2', 'status', '--json')).objects;
  expect([Object.keys(settings).length, v2Enabled]).toEqual([3, false]);
});
