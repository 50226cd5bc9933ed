import { join } from 'node:path';
import { Codex } from '../codex/codex.ts';
import { type Api, type CommandName, commands, type EngineEvent, type Result } from '../contract/api.ts';
import type { Handlers } from '../contract/command.ts';
import { parseOrRefuse, Refusal } from '../contract/refusal.ts';
import { Demo } from '../demo/demo.ts';
import { ModelProxy } from '../proxy/proxy.ts';
import type { SecretCipher } from '../settings/secrets.ts';
import { Settings } from '../settings/settings.ts';
import { Entries } from '../store/entries.ts';
import { Images } from '../store/images.ts';
import { Ledger } from '../store/ledger.ts';
import { openDatabase } from '../store/migrations.ts';
import { Steps } from '../store/steps.ts';
import { Workspaces } from '../workspace/workspaces.ts';
import { changesHandlers } from './handlers/changes.ts';
import { codexHandlers } from './handlers/codex.ts';
import { conversationHandlers } from './handlers/conversation.ts';
import { delegationHandlers } from './handlers/delegation.ts';
import { ledgerHandlers } from './handlers/ledger.ts';
import { proxyHandlers } from './handlers/proxy.ts';
import { roomHandlers } from './handlers/rooms.ts';
import { settingsHandlers } from './handlers/settings.ts';
import { teamHandlers } from './handlers/teams.ts';
import { Rooms } from './rooms.ts';
import type { Services } from './services.ts';

export interface EngineOptions {
  /** The data folder. It exists, and the caller holds its lock. */
  home: string;
  env: NodeJS.ProcessEnv;
  /** What a caller of the proxy must show. */
  token: string;
  /** The system keychain, where there is one. */
  cipher?: SecretCipher;
}

export interface Engine extends Api {
  close(): Promise<void>;
}

export function createEngine({ home, env, token, cipher }: EngineOptions): Engine {
  const listeners = new Set<(event: EngineEvent) => void>();
  const emit = (event: EngineEvent) => {
    for (const listener of listeners) listener(event);
  };
  const api: Api = {
    async call<Name extends CommandName>(name: Name, input: unknown) {
      if (!Object.hasOwn(commands, name)) throw new Refusal(`There is no command "${name}".`);
      const handle = handlers[name] as (input: unknown) => Result<Name>;
      return await handle(parseOrRefuse(commands[name].input, input));
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };

  const database = openDatabase(join(home, 'roundtable.db'));
  const settings = new Settings({ home, env, cipher });
  const ledger = new Ledger(database);
  const proxy = new ModelProxy({ settings, ledger, env, token, api });
  const codex = new Codex({ home, env, settings, proxyUrl: () => proxy.url() });
  const workspaces = new Workspaces({ home, env, database, emit });
  const stores = {
    database,
    ledger,
    entries: new Entries(database),
    steps: new Steps(database),
    images: new Images(home),
  };
  const parts = { ...stores, settings, proxy, codex, workspaces, emit };
  const rooms = new Rooms(parts);
  const demo = new Demo(settings);
  const services: Services = { ...parts, home, env, token, api, rooms, demo };

  const handlers: Handlers<typeof commands> = {
    ...roomHandlers(services),
    ...conversationHandlers(services),
    ...teamHandlers(services),
    ...changesHandlers(services),
    ...ledgerHandlers(services),
    ...settingsHandlers(services),
    ...delegationHandlers(services),
    ...codexHandlers(services),
    ...proxyHandlers(services),
  };

  return {
    ...api,
    async close() {
      await rooms.close();
      await workspaces.close();
      await codex.close();
      await proxy.close();
      await demo.close();
      settings.close();
      stores.steps.flush();
      ledger.close();
      database.close();
    },
  };
}
