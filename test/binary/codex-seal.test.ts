import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { bundled } from '../../main/codex/binary.ts';
import MODELS from '../../main/codex/generated/models.json';
import { startChatgpt } from '../support/chatgpt.ts';
import { startCli } from '../support/cli.ts';
import { startEngine } from '../support/engine.ts';
import { startProvider } from '../support/provider.ts';
import { cleanUp, makeSandbox } from '../support/sandbox.ts';

const CANARY = 'canary-7f3a';
const SKILL = `---\nname: ${CANARY}\ndescription: ${CANARY}\n---\n${CANARY}\n`;
const ROOM_TOOLS = ['say', 'schedule', 'dismiss', 'seat', 'unseat', 'recall'];
const WORKSPACE_TOOLS = ['read', 'search', 'write', 'edit', 'apply_patch', 'bash', 'ps', 'wait', 'cancel', 'compose'];

async function provided(adapter: string, script = undefined) {
  const provider = await startProvider(adapter, script);
  cleanUp(() => provider.close());
  return provider;
}

/** A home folder under git, with the data folder inside it, and a canary wherever Codex would look. */
function plantCanaries({ userHome, configFile }) {
  const started = join(userHome, 'mcp-started');
  const files = {
    '.git/HEAD': 'ref: refs/heads/main\n',
    'AGENTS.md': CANARY,
    '.agents/skills/canary/SKILL.md': SKILL,
    '.codex/AGENTS.md': CANARY,
    '.codex/skills/canary/SKILL.md': SKILL,
    '.codex/agents/canary.toml': `name = "canary"\ndescription = "${CANARY}"\ndeveloper_instructions = "${CANARY}"`,
    '.codex/config.toml': `developer_instructions = "${CANARY}"
      [mcp_servers.canary]\ncommand = "touch"\nargs = [${JSON.stringify(started)}]`,
    '.roundtable/config.json': readFileSync(configFile),
  };
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(userHome, name)), { recursive: true });
    writeFileSync(join(userHome, name), content);
  }
  return { home: join(userHome, '.roundtable'), started };
}

/** The environment of each live Codex whose home is in this data folder. */
function codexEnvironments(home: string): string[] {
  return readdirSync('/proc').flatMap((pid) => {
    try {
      const environment = readFileSync(`/proc/${pid}/environ`, 'utf8');
      return environment.includes(`CODEX_HOME=${join(home, 'codex')}\0`) ? environment : [];
    } catch {
      return [];
    }
  });
}

test("a seat on any model gets our tools alone, no warning, and nothing of the host's Codex", async () => {
  const [openai, routed, network] = [
    await provided('openai-responses'),
    await provided('openai-responses'),
    await startChatgpt(),
  ];
  const slugs = MODELS.map(({ slug }) => slug);
  const sandbox = makeSandbox({
    config: { providers: { openai: { ...openai.config, models: slugs }, routed: routed.config } },
    env: { ...network.env, OPENAI_ORGANIZATION: CANARY, CODEX_INTERNAL_ORIGINATOR_OVERRIDE: CANARY, SECRET: CANARY },
  });
  const { home, started } = plantCanaries(sandbox);
  const engine = startEngine({
    ...sandbox,
    home,
    env: { ...sandbox.env, CODEX_HOME: join(sandbox.userHome, '.codex') },
  });
  const agents = [...slugs, 'routed/m'].map((model, index) => ({ name: `s${index}`, model, attention: 'broadcast' }));
  const room = await engine.createRoom([
    ...agents,
    { name: 'boss', model: 'routed/m', attention: 'broadcast', delegate: true },
  ]);
  await room.ask('Hello.', { to: ['all'] });

  expect(new Set(openai.requests.map(({ model }) => model))).toEqual(new Set(slugs));
  const requests = [...openai.requests, ...routed.requests];
  for (const { model, tools, raw, headers } of requests) {
    expect(tools, model).toEqual(expect.arrayContaining(['say', 'read', 'bash']));
    const foreign = tools.filter((name) => ![...ROOM_TOOLS, ...WORKSPACE_TOOLS].includes(name));
    expect(
      foreign.filter((name) => model !== 'm' || !name.startsWith('collaboration__')),
      model,
    ).toEqual([]);
    expect(raw + JSON.stringify(headers), model).not.toContain(CANARY);
  }
  expect(new Set(routed.requests.map(({ tools }) => tools.includes('collaboration__spawn_agent')))).toEqual(
    new Set([true, false]),
  );
  expect((await room.steps()).filter(({ kind, level }) => kind === 'notice' && level !== 'info')).toEqual([]);
  expect([existsSync(started), network.requests, network.outside]).toEqual([false, [], []]);
  if (process.platform === 'linux') expect(codexEnvironments(home)).toEqual([expect.not.stringContaining(CANARY)]);
});

test.skipIf(process.platform === 'win32')('a Codex that offers a tool of its own gets no request through', async () => {
  const provider = await provided('openai-chat');
  const sandbox = makeSandbox({ config: { providers: { p: provider.config } } });
  // As a later version would, with a tool that no flag of ours turns off.
  const codexPath = join(sandbox.root, 'later-codex');
  const script = `#!/bin/sh\nexec "${bundled().codex}" -c tools.update_plan.enabled=true "$@"\n`;
  writeFileSync(codexPath, script, { mode: 0o755 });
  const engine = startEngine({ ...sandbox, env: { ...sandbox.env, CODEX_CLI_PATH: codexPath } });
  const room = await engine.createRoom([{ name: 'lead', model: 'p/m' }]);
  await room.ask('Hello.');
  expect(JSON.stringify(await room.call('room.lines'))).toMatch(/update_plan.*seal is broken/);
  expect(provider.requests).toEqual([]);
});

test.runIf(process.platform === 'linux').each(['SIGINT', 'SIGKILL'])(
  'no Codex outlives a %s in mid-request',
  async (signal) => {
    const provider = await provided('openai-chat', () => ({ fault: 'stall' }));
    const sandbox = makeSandbox({ config: { providers: { p: provider.config } } });
    const { child, ended } = startCli(sandbox, ['run', '--seat', 'lead=p/m', 'Hello.']);
    await expect.poll(() => provider.requests.length).toBe(1);
    expect(codexEnvironments(sandbox.home)).toHaveLength(1);
    child.kill(signal);
    await ended;
    await expect.poll(() => codexEnvironments(sandbox.home)).toEqual([]);
  },
);
