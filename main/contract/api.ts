import type { z } from 'zod';
import { type ChangesEvent, changesCommands } from './changes.ts';
import { type CodexEvent, codexCommands } from './codex.ts';
import type { ResultOf } from './command.ts';
import { type DelegationEvent, delegationCommands } from './delegation.ts';
import { type LedgerEvent, ledgerCommands } from './ledger.ts';
import { type ProxyEvent, proxyCommands } from './proxy.ts';
import { type RoomEvent, roomCommands } from './rooms.ts';
import { type SettingsEvent, settingsCommands } from './settings.ts';

export const commands = {
  ...roomCommands,
  ...changesCommands,
  ...ledgerCommands,
  ...settingsCommands,
  ...delegationCommands,
  ...codexCommands,
  ...proxyCommands,
};

export type CommandName = keyof typeof commands;
export type Input<Name extends CommandName> = z.input<(typeof commands)[Name]['input']>;
export type Result<Name extends CommandName> = ResultOf<(typeof commands)[Name]>;

export type EngineEvent =
  RoomEvent | ChangesEvent | LedgerEvent | SettingsEvent | DelegationEvent | CodexEvent | ProxyEvent;

/** The engine as every caller sees it: in its own process, over IPC or over a WebSocket. */
export interface Api {
  /** Rejects with a `Refusal` where the caller can put it right. */
  call<Name extends CommandName>(name: Name, input: Input<Name>): Promise<Result<Name>>;
  /** Events arrive in order, and before the result of the call that caused them. Returns the way to stop. */
  subscribe(listener: (event: EngineEvent) => void): () => void;
}
