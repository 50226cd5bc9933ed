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
  kind: 'chatgpt' | 'key' | 'keyring' | 'unlinkable' | 'none';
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

/** How to run the person's own Codex on routed models. */
export interface OwnLaunch {
  path: string;
  args: string[];
  /** To lay over the caller's environment. */
  env: Record<string, string>;
  notes: string[];
}

const nothing = z.object({});

/** The variables that say which Codex is the person's, and how it reaches the proxy. */
export const SHELL_VARIABLES = ['PATH', 'CODEX_HOME', 'CODEX_CLI_PATH', 'NO_PROXY', 'no_proxy'] as const;

/** A command line gives its own, since the engine may be another process's. */
const shell = z.object({ env: z.partialRecord(z.enum(SHELL_VARIABLES), z.string()).optional() });

export const codexCommands = {
  'codex.account': takes(nothing).returns<Account>(),
  /** Asks ChatGPT, so it refuses when offline. Empty without a ChatGPT sign-in. */
  'codex.limits': takes(nothing).returns<PlanLimit[]>(),
  /** Starts a sign-in in place of any that waits. `codex.changed` tells of its end. */
  'codex.signIn': takes(z.object({ method: z.enum(['browser', 'device']) })).returns<PendingSignIn>(),
  'codex.cancelSignIn': takes(nothing).returns(),
  'codex.signOut': takes(nothing).returns(),
  'codex.connection': takes(nothing).returns<Connection>(),
  /** Points the person's own Codex at the proxy, until `codex.disconnect` or the engine's end. */
  'codex.connect': takes(shell).returns<Connection>(),
  'codex.disconnect': takes(shell).returns<Connection>(),
  /** `cwd` and `profile` are those of that run, since either may choose its model. */
  'codex.launch': takes(
    shell.extend({ cwd: z.string().optional(), profile: z.string().optional() }),
  ).returns<OwnLaunch>(),
  /** The catalog as the person's own Codex, or the one at `path`, will get it. */
  'codex.catalog': takes(shell.extend({ path: z.string().optional() })).returns<{
    models: object[];
    notes: string[];
  }>(),
  /** The Codex that seats run on, or would with this `codexPath`. Refuses one that cannot run. */
  'codex.binary': takes(z.object({ codexPath: z.string().optional() })).returns<CodexBinary>(),
  'codex.doctor': takes(shell).returns<Check[]>(),
};
