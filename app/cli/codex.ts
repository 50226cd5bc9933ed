import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { basename, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import type { Command } from 'commander';
import type { Api } from '../../main/contract/api.ts';
import type { OwnLaunch } from '../../main/contract/codex.ts';
import { formatChecks } from '../../main/contract/codex-report.ts';
import { withEngine } from './engine.ts';
import { note, print, printJson } from './output.ts';

/** This shell's idea of "my Codex", which the engine's process may not share. */
function shell() {
  const { PATH, CODEX_HOME, CODEX_CLI_PATH, NO_PROXY, no_proxy } = process.env;
  const env = {
    PATH,
    CODEX_HOME: CODEX_HOME && resolve(CODEX_HOME),
    CODEX_CLI_PATH: CODEX_CLI_PATH && executable(CODEX_CLI_PATH),
    NO_PROXY,
    no_proxy,
  };
  return { env: Object.fromEntries(Object.entries(env).filter(([, value]) => value)) };
}

/** A bare name is for the PATH to find, and `~` for the engine to expand. */
const executable = (path: string) => (basename(path) === path || path.startsWith('~') ? path : resolve(path));

/** Given a `-c` after its subcommand, an earlier Codex forgets each one before it, and so would bypass the proxy. */
function settingsFirst(args: string[]): string[] {
  const options = { config: { type: 'string', short: 'c' } } as const;
  const places = parseArgs({ args, options, strict: false, tokens: true }).tokens.flatMap((token) => {
    if (token.kind !== 'option' || token.name !== 'config' || !token.value?.includes('=')) return [];
    return token.inlineValue ? [token.index] : [token.index, token.index + 1];
  });
  return [...args.filter((_, index) => places.includes(index)), ...args.filter((_, index) => !places.includes(index))];
}

/** The folder and the profile that these arguments give Codex. */
function runOf(args: string[]): { cwd: string; profile?: string } {
  const options = { cd: { type: 'string', short: 'C' }, profile: { type: 'string', short: 'p' } } as const;
  const { cd, profile } = parseArgs({ args, options, strict: false }).values;
  return { cwd: resolve(typeof cd === 'string' ? cd : '.'), ...(typeof profile === 'string' && { profile }) };
}

async function runInTerminal({ path, args, env }: OwnLaunch, own: string[]): Promise<number> {
  const child = spawn(path, [...args, ...settingsFirst(own)], { stdio: 'inherit', env: { ...process.env, ...env } });
  // The terminal gives Codex its own Ctrl-C, which may only stop a turn. The proxy must outlast that.
  const relay = (signal: NodeJS.Signals) => signal !== 'SIGINT' && child.kill();
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
  for (const signal of signals) process.on(signal, relay);
  try {
    const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
    return code ?? 128 + constants.signals[signal];
  } finally {
    for (const signal of signals) process.off(signal, relay);
  }
}

const disconnected = (api: Api) =>
  new Promise<void>((resolve, reject) => {
    api.subscribe(({ type }) => {
      if (type === 'codex.changed')
        api.call('codex.connection', {}).then(({ connected }) => connected || resolve(), reject);
    });
  });

export function addCodexCommands(program: Command): void {
  program
    .command('codex')
    .description('run your own Codex on routed models, with no edit to its config')
    .argument('[args...]', "Codex's own arguments, such as: exec -m anthropic/claude-sonnet-5-5 'Fix the tests'")
    .allowUnknownOption()
    .passThroughOptions()
    .action((args: string[]) =>
      withEngine(async (api) => {
        const launch = await api.call('codex.launch', { ...shell(), ...runOf(args) });
        launch.notes.forEach(note);
        process.exitCode = await runInTerminal(launch, args);
      }),
    );

  program
    .command('connect')
    .description("point your own Codex at the proxy while Roundtable runs, by marked lines in Codex's config.toml")
    .action(() =>
      withEngine(async (api, { owner, interrupted }) => {
        const stopped = interrupted();
        const { file, notes } = await api.call('codex.connect', shell());
        notes.forEach(note);
        const ended = disconnected(api);
        print(`Connected through ${file}. New Codex sessions get your routed models.`);
        if (!owner) return print('It lasts until `roundtable disconnect`, or until Roundtable quits.');
        print('This command runs the proxy. Ctrl-C or `roundtable disconnect` ends it and undoes the edits.');
        await Promise.race([ended, stopped.then(() => api.call('codex.disconnect', shell()))]);
        print(`Disconnected. ${file} holds nothing of Roundtable's.`);
      }),
    );

  program
    .command('disconnect')
    .description("take Roundtable's lines out of your own Codex's config.toml")
    .action(() =>
      withEngine(async (api) => {
        const { file } = await api.call('codex.disconnect', shell());
        print(`Disconnected. ${file} holds nothing of Roundtable's.`);
      }),
    );

  program
    .command('catalog')
    .description('print the model catalog as your own Codex will get it')
    .option('--codex <path>', 'the Codex to build it for')
    .action(({ codex }: { codex?: string }) =>
      withEngine(async (api) => {
        const { models, notes } = await api.call('codex.catalog', { ...shell(), path: codex && executable(codex) });
        notes.forEach(note);
        printJson({ models });
      }),
    );

  program
    .command('doctor')
    .description('check the set-up, and say how to put right what is wrong')
    .option('--json', 'print the checks as JSON')
    .action(({ json }: { json?: boolean }) =>
      withEngine(async (api) => {
        const checks = await api.call('codex.doctor', shell());
        if (checks.some(({ status }) => status === 'failed')) process.exitCode = 1;
        if (json) printJson(checks);
        else print(formatChecks(checks));
      }),
    );
}
