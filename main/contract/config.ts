import { z } from 'zod';
import { AgentDraft, Team } from './agent.ts';
import { Budgets } from './budgets.ts';
import { delegationKeys } from './delegation.ts';
import type { Billing } from './usage.ts';

export const ADAPTERS = [
  'openai-chat',
  'openai-responses',
  'anthropic',
  'google',
  'ollama-native',
  'azure-openai',
] as const;
export type Adapter = (typeof ADAPTERS)[number];

/** The format of config.json that this release reads and writes. */
export const FORMAT_VERSION = 1;

const text = z.string().trim();
const word = text.toLowerCase();
const strings = z.array(text);
const words = z.array(word);
const tokens = z.number().int().positive();
/** A value that does not fit reads as unset, and draws a warning. */
const lenient = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined).optional();
const byName = <Value extends z.ZodType>(value: Value) => z.record(z.string(), value);

/** Dollars per million tokens. */
export const Price = z.looseObject({
  input: z.number().nonnegative(),
  output: z.number().nonnegative(),
  cacheRead: z.number().nonnegative().optional(),
  cacheWrite: z.number().nonnegative().optional(),
});
export type Price = z.output<typeof Price>;

export const Provider = z.looseObject({
  adapter: word,
  baseUrl: text,
  apiKey: text.optional(),
  authMode: word.optional(),
  apiKeyTransport: z.enum(['x-api-key', 'bearer']).optional(),
  apiKeyPool: z.array(z.looseObject({ id: z.string(), key: text, label: z.string().optional() })).optional(),
  headers: byName(text).optional(),
  disabled: z.boolean().optional(),
  models: strings.optional(),
  defaultModel: text.optional(),
  liveModels: z.boolean().optional(),
  modelAdapters: byName(word).optional(),
  contextWindow: tokens.optional(),
  modelContextWindows: byName(tokens).optional(),
  reasoningEfforts: words.optional(),
  modelReasoningEfforts: byName(words).optional(),
  reasoningEffortMap: byName(z.string()).optional(),
  modelReasoningEffortMap: byName(byName(z.string())).optional(),
  pinnedReasoningEffort: word.optional(),
  modelPinnedReasoningEfforts: byName(word).optional(),
  noReasoningModels: strings.optional(),
  noVisionModels: strings.optional(),
  modelCosts: byName(Price).optional(),
  allowEncryptedV2AgentTasks: z.boolean().optional(),
  allowMissingFinish: lenient(z.boolean()),
});
export type Provider = z.output<typeof Provider>;

/** A combo with any other strategy runs as `failover`. */
export const STRATEGIES = ['failover', 'round-robin', 'random', 'least-used'] as const;

export const Combo = z.looseObject({
  /** A second name for it. */
  alias: lenient(text),
  strategy: word.optional(),
  /** How many requests in a row a round-robin target gets. */
  stickyLimit: lenient(z.number().int().positive()),
  targets: z.array(
    z.looseObject({
      provider: text,
      model: text,
      weight: z.number().positive().optional(),
      lastResort: z.boolean().optional(),
    }),
  ),
  cooldownMs: z.number().nonnegative().optional(),
  defaultEffort: word.nullish(),
  defaultEffortMode: z.enum(['fallback', 'force']).optional(),
});
export type Combo = z.output<typeof Combo>;

/** config.json. Keys that are not named here are kept as they are. */
export const Config = z.looseObject({
  formatVersion: z.number().int().positive().optional(),
  port: z.number().int().min(0).max(65_535).optional(),
  defaultProvider: text.optional(),
  providers: byName(Provider).default({}),
  combos: byName(Combo).default({}),
  /** Ids of models that are switched off. */
  disabledModels: strings.optional(),
  codexPath: text.optional(),
  budgets: Budgets.partial().default({}),
  /** Holds the work of every room. */
  paused: z.boolean().default(false),
  theme: z.enum(['system', 'light', 'dark']).default('system'),
  defaultTeam: text.optional(),
  teams: z.array(Team).default([]),
  agents: z.array(AgentDraft).default([]),
  ...delegationKeys,
});
export type Config = z.output<typeof Config>;

/** A model that can be asked for, with no secret in it. */
export interface Model {
  /** `provider/model`, `combo/name`, or a bare name for OpenAI. */
  id: string;
  /** `combo` for a combo. */
  provider: string;
  /** The provider's own name for it. */
  name: string;
  contextWindow: number;
  contextWindowGuessed: boolean;
  /** Lowest first; empty where the model has no effort control. */
  efforts: string[];
  vision: boolean;
  billing: Billing;
  /** Served by the ChatGPT backend, on the Codex sign-in. */
  chatgpt: boolean;
}
