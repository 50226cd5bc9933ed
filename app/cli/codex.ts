import type { Command } from 'commander';

export function addCodexCommands(_program: Command): void {}
