import type { Grant } from '../../main/contract/journal.ts';

/** Each completes "A seat wants to…". */
export const GRANTS: Record<Grant, string> = {
  network: 'use the network',
  git: 'write to .git',
  unsandboxed: 'run a command with no sandbox',
};
