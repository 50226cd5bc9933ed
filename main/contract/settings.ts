import { z } from 'zod';
import { takes } from './command.ts';
import type { Adapter, Config, Model } from './config.ts';

export type SettingsEvent = { type: 'settings.changed' };

export interface SettingsView {
  /** The last good settings, with every secret hidden. */
  config: Config;
  /** Why config.json cannot be used, while it cannot. */
  problem: string | null;
  /** The data folder. */
  home: string;
}

/** Where a key is kept: the system keychain, a 0600 file, an environment variable, or config.json itself. */
export type KeyStorage = 'keychain' | 'file' | 'environment' | 'config';

/** A provider that Roundtable knows how to reach. */
export interface Preset {
  id: string;
  name: string;
  adapter: Adapter;
  /** A `{part}` in it is the person's to fill in. */
  baseUrl: string;
  /** Where the vendor's own tools look for a key. */
  keyVariables?: string[];
  /** Offered until the provider has been asked for its list. The first is the default. */
  models?: string[];
  /** What its effort control takes, where that is not low, medium and high. */
  efforts?: string[];
  /** A server on this machine, which needs no key and costs nothing. */
  local?: boolean;
}

/** A way to reach a model that was found on this machine. */
export interface Detection {
  kind: 'sign-in' | 'key' | 'server';
  /** The provider's id, and for a server its preset's. */
  provider: string;
  name: string;
  /** For the person: "ANTHROPIC_API_KEY", "3 models at 127.0.0.1:11434". */
  detail: string;
  /** False for a server that `providers.add {preset}` has yet to add. */
  inUse: boolean;
}

const nothing = z.object({});

export const settingsCommands = {
  'settings.get': takes(nothing).returns<SettingsView>(),
  /** A JSON merge patch: null removes a key, and a list is replaced whole. */
  'settings.update': takes(z.object({ patch: z.record(z.string(), z.unknown()) })).returns<SettingsView>(),
  'models.list': takes(nothing).returns<{ models: Model[]; defaultModel: string | null }>(),
  /** Also asks the usual loopback ports for a model server, so call it only for a screen that shows the answer. */
  'providers.detect': takes(nothing).returns<Detection[]>(),
};
