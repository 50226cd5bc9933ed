import type { Command } from 'commander';

export function addUndoCommands(_program: Command): void {}
