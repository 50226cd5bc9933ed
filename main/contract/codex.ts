import { z } from 'zod';
import { takes } from './command.ts';

export interface CodexBinary {
  path: string;
  version: string;
  /** What chose it. */
  source: 'bundled' | 'codexPath' | 'CODEX_CLI_PATH' | '--codex' | 'PATH';
}

/** How OpenAI's models are paid for. */
export interface Account {
  kind: 'chatgpt' | 'key' | 'keyring' | 'none';
  /** Where the sign-in comes from, or how to get one, for the person. */
  detail: string;
  email: string | null;
  plan: string | null;
  /** Made in the app, so `codex.signOut` can end it. The person's `codex login` is theirs to end. */
  canSignOut: boolean;
  /** A sign-in that waits for the person. */
  pending: PendingSignIn | null;
  /** Why the last sign-in failed. */
  problem: string | null;
}

export interface PendingSignIn {
  /** The page to open. */
  url: string;
  /** What to type there, for a device code. */
  code: string | null;
}

/** One window of a ChatGPT plan. */
export interface PlanLimit {
  /** Such as "5-hour limit" or "Weekly limit". */
  label: string;
  usedPercent: number;
  /** Epoch milliseconds. */
  resetsAt: number | null;
}

/** Whether the person's own Codex goes through the proxy. */
export interface Connection {
  connected: boolean;
  /** Their config.toml. */
  file: string;
  /** What the person should know: values of theirs that won, efforts that their Codex cannot read. */
  notes: string[];
}

/** One line of the doctor's report. */
export interface Check {
  name: string;
  status: 'ok' | 'warning' | 'failed';
  detail: string;
}

/** The sign-in or the connection changed: ask again. */
export type CodexEvent = { type: 'codex.changed' };

const nothing = z.object({});

export const codexCommands = {};
