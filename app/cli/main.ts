#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { messageOf, Refusal } from '../../main/contract/refusal.ts';
import { description, version } from '../../package.json';
import { addCodexCommands } from './codex.ts';
import { addConfigCommands } from './config.ts';
import { addDelegationCommands } from './delegation.ts';
import { note } from './output.ts';
import { addProxyCommand } from './proxy.ts';
import { addUndoCommands } from './undo.ts';
import { addUsageCommands } from './usage.ts';

const FAILED = 1;
const WRONG_CALL = 2;

const program = new Command('roundtable')
  .description(description)
  .version(version)
  .enablePositionalOptions()
  .showHelpAfterError('Add --help to see what it takes.')
  .exitOverride();

addUndoCommands(program);
addUsageCommands(program);
addProxyCommand(program);
addConfigCommands(program);
addDelegationCommands(program);
addCodexCommands(program);

// A reader that has left, such as `head`, is no reason to abandon the work.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

program.parseAsync().catch((error) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : WRONG_CALL;
    return;
  }
  note(`roundtable: ${messageOf(error)}`);
  process.exitCode = error instanceof Refusal ? WRONG_CALL : FAILED;
});
