import type { Command } from 'commander';

export function addDelegationCommands(_program: Command): void {}
