import type { Codex } from '../codex/codex.ts';
import type { Api, EngineEvent } from '../contract/api.ts';
import type { ModelProxy } from '../proxy/proxy.ts';
import type { Settings } from '../settings/settings.ts';
import type { Database } from '../store/database.ts';
import type { Ledger } from '../store/ledger.ts';
import type { Workspaces } from '../workspace/workspaces.ts';
import type { Rooms } from './rooms.ts';

/** The parts of one engine, for its handlers. */
export interface Services {
  /** The data folder. */
  readonly home: string;
  readonly env: NodeJS.ProcessEnv;
  readonly token: string;
  readonly api: Api;
  readonly database: Database;
  readonly settings: Settings;
  readonly ledger: Ledger;
  readonly proxy: ModelProxy;
  readonly codex: Codex;
  readonly workspaces: Workspaces;
  readonly rooms: Rooms;
  emit(event: EngineEvent): void;
}
