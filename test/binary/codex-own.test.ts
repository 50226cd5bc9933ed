import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { bundled } from '../../main/codex/binary.ts';
import { applyEdits } from '../../main/codex/own-config.ts';
import { parseToml } from '../../main/codex/toml-edit.ts';
import { codexLogin, startChatgpt, writeOwn } from '../support/chatgpt.ts';
import { runCli, startCli } from '../support/cli.ts';
import { startEngine } from '../support/engine.ts';
import { startProvider } from '../support/provider.ts';
import { cleanUp, makeSandbox } from '../support/sandbox.ts';

const OWN_CONFIG = [
  '# My Codex',
  'model_reasoning_effort = "low"   # saves tokens',
  '',
  '[analytics]',
  'enabled = false',
  '',
  '[features] # nothing that goes online',
  'plugins = false',
  'apps = false',
].join('\r\n');
const EXEC = ['exec', '--skip-git-repo-check'];

async function start(config = {}, ownConfig = OWN_CONFIG) {
  const provider = await startProvider('openai-chat', () => ({ text: 'Routed.' }));
  cleanUp(() => provider.close());
  const { env } = await startChatgpt();
  const sandbox = makeSandbox({
    config: { ...config, providers: { p: { ...provider.config, models: ['m', 'other'] } } },
    env: { ...env, CODEX_CLI_PATH: bundled().codex },
  });
  const file = writeOwn(sandbox, 'config.toml', ownConfig);
  return { provider, sandbox, file, read: () => readFileSync(file, 'utf8') };
}

/** Codex as the person starts it, with nothing of ours on its command line. */
async function plainCodex({ env, workspace }, ...args: string[]) {
  const options = { env: { ...env, NO_PROXY: '127.0.0.1' }, cwd: workspace, stdio: ['ignore', 'pipe', 'ignore'] };
  const child = spawn(bundled().codex, args, options);
  const [output] = await Promise.all([text(child.stdout), once(child, 'exit')]);
  return output;
}

test('`roundtable codex` runs on the default model, passes arguments and exit codes through, and edits nothing', async () => {
  const { sandbox, provider, read } = await start();
  const ran = await runCli(sandbox, ['codex', ...EXEC, '-c', 'model_reasoning_effort="high"', 'Hello.']);
  expect(ran, ran.stderr).toMatchObject({ code: 0, stdout: 'Routed.\n' });
  expect(ran.stderr).not.toMatch(/metadata/i);
  expect(provider.requests).toMatchObject([
    { model: 'm', effort: 'high', tools: expect.arrayContaining(['apply_patch', 'exec_command']) },
  ]);
  expect((await runCli(sandbox, ['codex', '--no-such-flag'])).code).toBe(2);
  expect(read()).toBe(OWN_CONFIG);
});

test("the model of a profile or a project is not overruled by Roundtable's default", async () => {
  const { sandbox, provider } = await start();
  const inner = join(sandbox.workspace, 'src');
  const trust = `[projects.${JSON.stringify(sandbox.workspace)}]\ntrust_level = "trusted"`;
  writeOwn(sandbox, 'config.toml', `${OWN_CONFIG}\n${trust}`);
  writeOwn(sandbox, 'work.config.toml', 'model = "p/other"');
  await runCli(sandbox, ['codex', ...EXEC, '-p', 'work', 'Hello.']);

  execFileSync('git', ['init', '-q', sandbox.workspace]);
  for (const folder of [inner, join(sandbox.workspace, '.codex')]) mkdirSync(folder);
  writeFileSync(join(sandbox.workspace, '.codex/config.toml'), 'model = "p/other"');
  await runCli(sandbox, ['codex', ...EXEC, '-C', inner, 'Hello.']);
  expect(provider.requests.map(({ model }) => model)).toEqual(['other', 'other']);
});

test("a Codex with no login is told that the app's sign-in does not serve it", async () => {
  const { sandbox } = await start();
  mkdirSync(join(sandbox.home, 'codex'));
  renameSync(codexLogin(sandbox, 'app').file, join(sandbox.home, 'codex/auth.json'));
  expect((await startEngine(sandbox).call('codex.launch', {})).notes).toEqual([expect.stringContaining('codex login')]);
});

test("a Codex whose login cannot be shared is told why it lacks the plan's models", async () => {
  const { sandbox } = await start({}, 'cli_auth_credentials_store = "keyring"');
  expect((await startEngine(sandbox).call('codex.launch', {})).notes).toEqual([
    expect.stringContaining('cannot share'),
  ]);
});

test('connect routes a plain Codex, and disconnect leaves a commented CRLF file byte for byte', async () => {
  const { sandbox, read } = await start();
  const connect = startCli(sandbox, ['connect']);
  await connect.printed(/Ctrl-C/);
  expect(await plainCodex(sandbox, ...EXEC, '-m', 'p/m', 'Hello.')).toBe('Routed.\n');
  expect(read()).not.toContain(readFileSync(join(sandbox.home, 'token'), 'utf8').trim());
  expect((await runCli(sandbox, ['disconnect'])).code).toBe(0);
  expect((await connect.ended).code).toBe(0);
  expect(read()).toBe(OWN_CONFIG);
});

test('quitting undoes the edits, and keeps what the person and their Codex changed meanwhile', async () => {
  const { sandbox, file, read } = await start({ defaultModeRequestUserInput: true });
  const engine = startEngine(sandbox);
  await engine.call('codex.connect', {});
  writeFileSync(file, `${read().replace('"low"', '"high"')}\r\n[tui]\r\nanimations = false\r\n`);
  await engine.call('codex.disconnect', {});
  expect(read()).toBe(`${OWN_CONFIG.replace('"low"', '"high"')}\r\n[tui]\r\nanimations = false\r\n`);

  await engine.call('codex.connect', {});
  await plainCodex(sandbox, 'features', 'enable', 'memories');
  await engine.close();
  expect(read()).not.toMatch(/roundtable|default_mode/i);
  expect(parseToml(read()).features).toEqual({ plugins: false, apps: false, memories: true });
});

test("a connected Codex follows the settings, but for the person's own values", async () => {
  const { sandbox, read } = await start({}, `${OWN_CONFIG}\r\n[agents]\r\nmax_depth = 1\r\n`);
  const engine = startEngine(sandbox);
  await engine.call('codex.connect', {});
  const patch = {
    injectionModel: 'p/m',
    injectionEffort: 'high',
    syncCodexSubagentDefaults: true,
    defaultModeRequestUserInput: true,
    agentsMaxDepth: 3,
    multiAgentMode: 'v2',
    multiAgentModeHintText: 'Delegate "freely".\nAlways.',
  };
  await engine.call('settings.update', { patch });
  await expect
    .poll(() => parseToml(read()).agents)
    .toEqual({ max_depth: 1, default_subagent_model: 'p/m', default_subagent_reasoning_effort: 'high' });
  expect((await engine.call('codex.connection', {})).notes).toEqual([expect.stringContaining('agents.max_depth')]);
  const flags = await plainCodex(sandbox, 'features', 'list');
  expect(flags).toMatch(/^default_mode_request_user_input .* true$/m);
  expect(flags).toMatch(/^multi_agent_v2 .* true$/m);
  const { models } = JSON.parse(await plainCodex(sandbox, 'debug', 'models'));
  expect(models.find(({ slug }) => slug === 'p/m').multi_agent_version).toBe('v2');

  await engine.call('settings.update', {
    patch: { syncCodexSubagentDefaults: false, defaultModeRequestUserInput: false },
  });
  await expect.poll(read).not.toMatch(/default_subagent|default_mode/);
});

test("connect fails closed on a provider of the person's own", async () => {
  const own = `model_provider = "ollama"\r\n${OWN_CONFIG}`;
  const { sandbox, read } = await start({}, own);
  expect(await runCli(sandbox, ['connect'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('sets model_provider'),
  });
  expect(read()).toBe(own);
});

test('after a crash the doctor restores the file, and says so', async () => {
  const { sandbox, read } = await start();
  const connect = startCli(sandbox, ['connect']);
  await connect.printed(/Ctrl-C/);
  connect.child.kill('SIGKILL');
  await connect.ended;
  expect(read()).toContain('model_provider');
  const doctor = await runCli(sandbox, ['doctor']);
  expect(doctor, doctor.stdout).toMatchObject({ code: 0, stdout: expect.stringContaining('is restored') });
  expect(doctor.stdout).not.toMatch(/^(warning|failed)/m);
  expect(read()).toBe(OWN_CONFIG);
  expect(existsSync(join(sandbox.home, 'codex/connection.json'))).toBe(false);
});

test('edits that could not be undone at the start fail the doctor, until they are', async () => {
  const { sandbox, file, read } = await start();
  applyEdits(sandbox, { model_provider: 'roundtable' });
  const connected = read();
  writeFileSync(file, Buffer.of(0xff), { flag: 'a' });
  const engine = startEngine(sandbox);
  const check = async () => (await engine.call('codex.doctor', {})).find(({ name }) => name === 'Your own Codex');
  expect(await check()).toMatchObject({ status: 'failed', detail: expect.stringContaining('proxy that has stopped') });
  writeFileSync(file, connected);
  await engine.call('codex.disconnect', {});
  expect([(await check()).status, read()]).toEqual(['ok', OWN_CONFIG]);
});

test("the doctor names a routed model that Codex's picker left in config.toml", async () => {
  const { sandbox } = await start({}, 'model = "p/other"');
  expect((await runCli(sandbox, ['doctor'])).stdout).toMatch(
    /^warning +Your own Codex.*p\/other.*only while connected/ms,
  );
});

test('the doctor tells of a broken config.json once', async () => {
  const { sandbox } = await start();
  writeFileSync(sandbox.configFile, '{ "theme": ');
  const { code, stdout } = await runCli(sandbox, ['doctor']);
  expect([code, stdout.match(/cannot be used|^failed +\w+/gm)]).toEqual([1, ['failed   Settings', 'cannot be used']]);
});

test('the doctor names each fault and its fix, and fails', async () => {
  const { sandbox } = await start({ codexPath: '/no/codex' }, 'cli_auth_credentials_store = "keyring"');
  const checks = async () => {
    const { code, objects } = await runCli(sandbox, ['doctor', '--json']);
    return {
      code,
      ...Object.fromEntries(objects[0].map(({ name, status, detail }) => [name, `${status}: ${detail}`])),
    };
  };
  expect(await checks()).toMatchObject({
    code: 1,
    'Sign-in': expect.stringMatching(/^warning: .*keyring/s),
    'Codex for seats': expect.stringMatching(/^failed: .*\/no\/codex.*Correct codexPath/),
  });

  writeFileSync(
    sandbox.configFile,
    '{"defaultTeam": "nobody", "providers": {"p": {"adapter": "anthropic", "baseUrl": "http://127.0.0.1:1", "apiKey": "$UNSET"}}}',
  );
  writeOwn(sandbox, 'agents/helper.toml', 'model_fallback = ["gpt-5.5"]');
  expect(await checks()).toMatchObject({
    code: 0,
    Settings: expect.stringMatching(/^warning: .*nobody/s),
    Models: expect.stringMatching(/^warning: .*UNSET/s),
    'Your own Codex': expect.stringMatching(/^warning: .*helper\.toml.*subagentModelFallbackByModel/s),
  });
});
