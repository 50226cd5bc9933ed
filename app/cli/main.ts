import { Command, CommanderError } from 'commander';
import { messageOf, Refusal } from '../../main/contract/refusal.ts';
import { description, version } from '../../package.json';
import { addCodexCommands } from './codex.ts';
import { addConfigCommands } from './config.ts';
import { addDelegationCommands } from './delegation.ts';
import { addModelCommands } from './models.ts';
import { note } from './output.ts';
import { addProxyCommand } from './proxy.ts';
import { addRoomCommands } from './rooms.ts';
import { addRunCommand } from './run.ts';
import { addSeatCommands } from './seats.ts';
import { addServeCommand } from './serve.ts';
import { addUndoCommands } from './undo.ts';
import { addUsageCommands } from './usage.ts';

const FAILED = 1;
const WRONG_CALL = 2;

const program = new Command('roundtable')
  .description(description)
  .version(version)
  .enablePositionalOptions()
  .showHelpAfterError('Add --help to see what it takes.')
  .helpCommand(false)
  .addHelpText('after', '\nTry "roundtable run --demo", which needs no key. Each command has its own --help.')
  .exitOverride();

program.commandsGroup('Rooms:');
addRunCommand(program);
addRoomCommands(program);
addUndoCommands(program);
addUsageCommands(program);
program.commandsGroup('Seats and teams:');
addSeatCommands(program);
program.commandsGroup('Servers:');
addServeCommand(program);
addProxyCommand(program);
program.commandsGroup('Settings and your own Codex:');
addModelCommands(program);
addConfigCommands(program);
addDelegationCommands(program);
addCodexCommands(program);

// Commander would hand a misspelt subcommand to the default one, and then only count its arguments.
for (const group of program.commands) {
  group.hook('preSubcommand', ({ args: [word], commands }) => {
    const names = commands.map((command) => command.name());
    if (word === undefined || word.startsWith('-') || names.includes(word)) return;
    throw new Refusal(`"${group.name()}" has no command "${word}". It has ${names.join(', ')}.`);
  });
}

// A reader that has left, such as `head`, is no reason to abandon the work. Nor is a full disk, but that must be told.
let lostOutput: Error | undefined;
process.stderr.on('error', () => {});
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') lostOutput = error;
});
process.on('exit', () => {
  if (!lostOutput) return;
  note(`roundtable: The output could not be written (${lostOutput.message}). Make room, or send it elsewhere.`);
  process.exitCode = FAILED;
});

program.parseAsync().catch((error) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : WRONG_CALL;
    return;
  }
  note(`roundtable: ${messageOf(error)}`);
  process.exitCode = error instanceof Refusal ? WRONG_CALL : FAILED;
});
