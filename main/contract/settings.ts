import { z } from 'zod';
import type { Check } from './codex.ts';
import { takes } from './command.ts';
import { ADAPTERS, type Adapter, type Config, type Model, Price } from './config.ts';
import { Effort } from './effort.ts';
import type { Tokens } from './usage.ts';

export type SettingsEvent = { type: 'settings.changed' };

export interface SettingsView {
  /** The last good settings, with every secret hidden. */
  config: Config;
  /** Why config.json cannot be used, while it cannot. */
  problem: string | null;
  /** What looks like a slip in config.json, which is in force all the same. */
  warnings: string[];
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

export interface KeyView {
  /** Null for `apiKey`; otherwise its id in the pool. */
  id: string | null;
  /** The variable's name, the pool entry's label, or "API key". Never a part of the key. */
  label: string;
  storage: KeyStorage;
  /** Why it cannot be had, or that the provider refused it. */
  problem: string | null;
}

export interface ProviderView {
  id: string;
  name: string;
  adapter: string;
  baseUrl: string;
  /** Only one from config.json can be removed. */
  origin: 'config' | 'environment' | 'built-in';
  /** How it is reached, in a few words: "ChatGPT sign-in", "$XAI_API_KEY", "2 keys". */
  access: string;
  /** On the ChatGPT backend, which has no list to fetch and no key. */
  onPlan: boolean;
  enabled: boolean;
  /** Why it cannot be asked, and the fix. */
  problem: string | null;
  keys: KeyView[];
  /** The provider refused one of its keys when that was last used. */
  keyRefused: boolean;
  /** How many of its models can be asked now. */
  modelCount: number;
}

export interface ProvidersView {
  providers: ProviderView[];
  /** `keyFound` is the variable that holds a key for it. */
  presets: (Preset & { keyFound: string | null })[];
  /** Where a typed key goes. */
  keyStorage: 'keychain' | 'file';
}

/** What the person may say of a model. Null leaves it to what is known. */
export const ModelOverrides = z.object({
  contextWindow: z.number().int().min(1_024, 'A context window is at least 1,024 tokens').nullable(),
  efforts: z.array(Effort).nullable(),
  price: Price.nullable(),
  textOnly: z.boolean(),
});
export type ModelOverrides = z.output<typeof ModelOverrides>;

export interface ModelRow extends Model {
  enabled: boolean;
  /** Dollars per million tokens, or null where unknown. */
  price: Tokens | null;
  overrides: ModelOverrides;
}

export interface ImportReport {
  file: string;
  taken: string[];
  /** What was not taken, or needs the person. */
  left: { what: string; why: string }[];
}

const nothing = z.object({});
const text = z.string().trim().min(1);
const patch = z.record(z.string(), z.unknown());
const provider = z.object({ provider: text });
const model = provider.extend({ name: text });
/** A key itself, or `$NAME`. */
const key = text.regex(/^[\x21-\x7e]*$/, 'A key has no spaces or accents in it. Paste it again');

export const settingsCommands = {
  'settings.get': takes(nothing).returns<SettingsView>(),
  /** A JSON merge patch: null removes a key, and a list is replaced whole. */
  'settings.update': takes(z.object({ patch })).returns<SettingsView>(),
  /** Takes in an opencodex config.json, or the one in a folder. What is already set here stays. */
  'settings.import': takes(
    z.object({ path: text.optional(), dryRun: z.boolean().default(false) }),
  ).returns<ImportReport>(),

  'providers.list': takes(nothing).returns<ProvidersView>(),
  /** Also asks the usual loopback ports for a model server, so call it only for a screen that shows the answer. */
  'providers.detect': takes(nothing).returns<Detection[]>(),
  /** Adds a preset or a custom endpoint, and fetches its list. `warning` says why that failed. */
  'providers.add': takes(
    z.object({
      preset: text.optional(),
      id: text.optional(),
      adapter: z.enum(ADAPTERS).optional(),
      baseUrl: text.optional(),
      key: key.optional(),
      local: z.boolean().optional(),
    }),
  ).returns<{ id: string; warning: string | null }>(),
  /** A merge patch for its entry, which is written first if the provider was only detected. */
  'providers.update': takes(provider.extend({ patch })).returns(),
  'providers.remove': takes(provider).returns(),
  /** The first key becomes `apiKey`, and later ones join the pool. */
  'providers.addKey': takes(provider.extend({ key, label: text.optional() })).returns(),
  'providers.removeKey': takes(provider.extend({ id: z.string().nullable() })).returns(),
  /** Asks the provider for its models, and keeps the list. */
  'providers.discover': takes(provider).returns<{ count: number }>(),
  'providers.models': takes(provider).returns<ModelRow[]>(),
  /** Sends one small request, as a seat would, and says what went wrong. */
  'providers.test': takes(provider.extend({ name: text.optional() })).returns<Check[]>(),

  'models.list': takes(nothing).returns<{ models: Model[]; defaultModel: string | null }>(),
  'models.setDefault': takes(z.object({ model: text })).returns(),
  /** Also adds a name that the provider does not list. */
  'models.enable': takes(model.extend({ enabled: z.boolean() })).returns(),
  'models.override': takes(model.extend({ overrides: ModelOverrides })).returns(),
};
