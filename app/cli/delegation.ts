import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import type { Input } from '../../main/contract/api.ts';
import { type Delegation, SURFACE_MODES } from '../../main/contract/delegation.ts';
import { Refusal } from '../../main/contract/refusal.ts';
import { readConfig } from './config.ts';
import { withEngine } from './engine.ts';
import { note, print, printJson, printTable } from './output.ts';

const onOff = (on: boolean | undefined) => (on ? 'on' : 'off');

function printStatus({ settings, roster, v2Enabled, warnings }: Delegation): void {
  const { injectionModel, injectionEffort } = settings;
  printTable([
    ['Surface', settings.multiAgentMode ?? 'default'],
    ["Codex's v2 flag", onOff(v2Enabled)],
    ['Keep ChatGPT on v1', onOff(settings.keepNativeChatGptOnV1)],
    ['Threads', String(settings.maxConcurrentThreadsPerSession ?? 'default')],
    ['Mode hint', settings.multiAgentModeHintText?.replace(/\s+/g, ' ') ?? 'none'],
    ['Roster', roster.join(', ') || 'empty'],
    ['Preferred', injectionModel ? [injectionModel, injectionEffort].filter(Boolean).join(' at ') : 'none'],
    ['Fallback', settings.subagentModelFallback?.join(', ') || 'none'],
    ['Effort cap', settings.effortCap ?? 'none'],
    ['Sub-agent cap', settings.subagentEffortCap ?? 'none'],
  ]);
  for (const warning of warnings) note(warning);
}

const update = (change: Input<'delegation.update'>) =>
  withEngine(async (api) => {
    printStatus(await api.call('delegation.update', change));
    note('Saved. A Codex session that is already open keeps what it started with.');
  });

function threadCount(text: string): number | 'default' {
  if (text === 'default') return text;
  if (!/^[1-9]\d{0,5}$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1, or "default".');
  return Number(text);
}

interface ExplainOptions {
  subagent?: boolean;
  ownCodex?: boolean;
  room?: string;
  json?: boolean;
}

const explain = (model: string, effort: string, { subagent = false, ownCodex, room, json }: ExplainOptions) =>
  withEngine(async (api) => {
    const caller = ownCodex ? 'codex' : 'seat';
    const explanation = await api.call('delegation.explain', { caller, subagent, model, effort, room });
    if (json) return printJson(explanation);
    printTable(explanation.steps.map(({ title, value, text }) => [title, value, text]));
    for (const [index, attempt] of explanation.attempts.entries()) {
      const at = attempt.effort ? `at ${attempt.effort}` : 'with no effort';
      print(`${index === 0 ? '\nSends' : 'If that fails,'} ${attempt.model} ${at}`);
    }
  });

export function addDelegationCommands(program: Command): void {
  const v2 = program.command('v2').description('show and change how sub-agents are spawned');
  v2.command('status', { isDefault: true })
    .description('show the sub-agent and effort settings')
    .option('--json', 'print them as JSON')
    .action(({ json }: { json?: boolean }) =>
      withEngine(async (api) => {
        await readConfig(api);
        (json ? printJson : printStatus)(await api.call('delegation.get', {}));
      }),
    );
  for (const on of [true, false]) {
    v2.command(onOff(on))
      .description(`turn your own Codex's v2 flag ${onOff(on)}, under the default surface`)
      .action(() => update({ multiAgentV2Enabled: on }));
  }
  v2.command('mode')
    .description('choose the surface for every model')
    .addArgument(new Argument('<surface>').choices(SURFACE_MODES))
    .action((multiAgentMode: string) => update({ multiAgentMode }));
  v2.command('keep-native-v1')
    .description('under v2, keep ChatGPT models on v1, where their tasks are readable')
    .addArgument(new Argument('<state>').choices(['on', 'off']))
    .action((state: string) => update({ keepNativeChatGptOnV1: state === 'on' }));
  v2.command('threads')
    .description('limit the threads of a session, the parent included')
    .argument('<count>', 'a number, or "default"', threadCount)
    .action((count: number | 'default') =>
      update({ maxConcurrentThreadsPerSession: count === 'default' ? null : count }),
    );
  v2.command('mode-hint')
    .description('tell parents when to delegate')
    .argument('[text]')
    .option('--clear', "go back to Codex's own rule")
    .action((text: string | undefined, { clear = false }: { clear?: boolean }) => {
      if (clear === (text !== undefined)) throw new Refusal('Give either the text of the hint or --clear.');
      return update({ multiAgentModeHintText: text ?? null });
    });
  v2.command('explain')
    .description('show what the proxy would do with a request; nothing is sent')
    .argument('<model>')
    .argument('<effort>')
    .option('--subagent', 'the request comes from a sub-agent')
    .option('--room <room>', 'it comes from this room')
    .addOption(new Option('--own-codex', 'it comes from your own Codex rather than a seat').conflicts('room'))
    .option('--json', 'print it as JSON')
    .action(explain);
}
