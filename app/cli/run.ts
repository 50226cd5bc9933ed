import { type Command, Option } from 'commander';
import type { AgentDraft } from '../../main/contract/agent.ts';
import { absolutePath, addBudgetOptions, type BudgetOptions, each, SPEC, seatSpec } from './arguments.ts';

export interface RunOptions extends BudgetOptions {
  workspace?: string;
  room?: string;
  seat?: AgentDraft[];
  team?: string;
  image?: string[];
  demo?: boolean;
  json?: boolean;
  allowNetwork?: boolean;
  allowGit?: boolean;
  allowUnsandboxed?: boolean;
}

const EPILOGUE = `
SPEC is ${SPEC}. The first seat leads.

Exit codes: 0 complete or awaiting your answer, 1 failed or cancelled, 2 wrong call, 3 paused.

Examples:
  roundtable run --demo
  roundtable run "Fix the failing test"
  roundtable run --seat lead=gpt-5.5 --seat reviewer=anthropic/claude-sonnet-5-5,access=read "Add a cache"
  git diff | roundtable run --room review -`;

export function addRunCommand(program: Command): void {
  const command = program
    .command('run')
    .summary('run one exchange in a room, with no window')
    .description('Runs one exchange in a room, which it makes or reuses. With no message, continues a paused one.')
    .argument('[message...]', 'what to ask of the team; "-" reads it from standard input')
    .option('--workspace <dir>', "the project's folder (default: the room's, else the current one)", absolutePath)
    .option('--room <name>', "the room to make or reuse (default: the folder's latest)")
    .option('--seat <spec>', 'add or update a seat; repeatable', each(seatSpec))
    .option('--team <name>', 'seat a preset or a saved team; see "roundtable teams"')
    .option('--image <file>', 'attach an image; repeatable', each(String))
    .option('--json', 'print one JSON object a line')
    .addOption(
      new Option('--demo', 'have two scripted seats fix a sample project; needs no key').conflicts([
        'workspace',
        'room',
        'seat',
        'team',
      ]),
    )
    .optionsGroup('Approvals, for this exchange (all else is refused, since nobody is there to ask):')
    .option('--allow-network', 'let commands reach the network')
    .option('--allow-git', 'let seats write to .git')
    .option('--allow-unsandboxed', 'let commands run where this system has no sandbox');
  addBudgetOptions(command)
    .addHelpText('after', EPILOGUE)
    .action(async (words: string[], options: RunOptions) => {
      const { runExchange } = await import('./exchange.ts');
      process.exitCode = await runExchange(words, options);
    });
}
