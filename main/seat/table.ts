import type { Codex } from '../codex/codex.ts';
import type { EngineEvent } from '../contract/api.ts';
import type { Budgets } from '../contract/budgets.ts';
import type { Approval } from '../contract/rooms.ts';
import type { ModelProxy } from '../proxy/proxy.ts';
import type { RoomCommand } from '../room/kernel.ts';
import type { RoomState } from '../room/state.ts';
import type { Settings } from '../settings/settings.ts';
import type { Database } from '../store/database.ts';
import type { Entries } from '../store/entries.ts';
import type { Images } from '../store/images.ts';
import type { Commit } from '../store/journal.ts';
import type { Steps } from '../store/steps.ts';
import type { Workspaces } from '../workspace/workspaces.ts';

/** The parts of the engine that seats work with. */
export interface Parts {
  readonly database: Database;
  readonly entries: Entries;
  readonly steps: Steps;
  readonly images: Images;
  readonly settings: Settings;
  readonly proxy: ModelProxy;
  readonly codex: Codex;
  readonly workspaces: Workspaces;
  emit(event: EngineEvent): void;
}

/** A room, as its seats' drivers see it. */
export interface Table {
  readonly id: string;
  readonly parts: Parts;
  readonly state: RoomState;
  readonly budgets: Budgets;
  commit(commands: RoomCommand[], key?: string): Commit;
  /** Writes a system message, which wakes the seats in `to`. It never throws: a write that fails is tried again. */
  notify(text: string, to?: string[]): void;
  /** Throws a `Refusal`, having paused the exchange, where no model request may start. */
  admit(subagent: string | null): void;
  approve(request: Omit<Approval, 'id'>, signal: AbortSignal): Promise<boolean>;
  /** A seat's state or context use has changed. */
  seatChanged(): void;
}
