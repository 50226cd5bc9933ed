import type { Config, Model } from '../../contract/config.ts';
import type { DelegationSettings, Surface } from '../../contract/delegation.ts';
import { defined, entryOf } from '../../contract/objects.ts';

/** Dotted keys of Codex's config, with their values. */
type CodexKeys = Record<string, string | number | boolean>;
type Named = Pick<Model, 'id' | 'chatgpt'>;

const V2 = 'features.multi_agent_v2';

/** The surface that the settings choose for a model, or null where they leave it open. */
export function chosenSurface(config: Config, { id, chatgpt }: Named): Surface | null {
  const own = entryOf(config.multiAgentModeByModel, id);
  const mode = own ?? config.multiAgentMode ?? 'default';
  if (mode === 'default') return null;
  return mode === 'v1' || (!own && chatgpt && config.keepNativeChatGptOnV1) ? 'v1' : 'v2';
}

/** ChatGPT encrypts the tasks that it writes under v2, so by default its seats stay on v1. */
export const seatSurface = (config: Config, model: Named): Surface =>
  chosenSurface(config, model) ?? (model.chatgpt ? 'v1' : 'v2');

/** A catalog entry's `multi_agent_version`. `pin` is the one that Codex ships for that model. */
export function surfaceStamp(config: Config, model: Named, reader: 'seat' | 'own', pin: string | null): string | null {
  if (pin === 'disabled') return pin;
  return reader === 'seat' ? seatSurface(config, model) : (chosenSurface(config, model) ?? pin);
}

/** A catalog entry's `priority`. Codex offers the lowest to a parent, so the roster comes first. */
export function catalogPriority({ subagentModels = [] }: Config, id: string, position: number): number {
  const place = subagentModels.indexOf(id);
  return place >= 0 ? place : subagentModels.length + position;
}

/** Codex refuses every spawn whose default model or effort its catalog lacks. */
function syncedDefaults(config: Config, models: Model[]): CodexKeys {
  const model = config.syncCodexSubagentDefaults ? models.find(({ id }) => id === config.injectionModel) : undefined;
  return defined({
    'agents.default_subagent_model': model?.id,
    'agents.default_subagent_reasoning_effort': model?.efforts.find((effort) => effort === config.injectionEffort),
  });
}

/** v1 counts children where v2 counts threads, and it takes no less than one. */
const childrenOf = (threads: number): number => Math.max(1, threads - 1);

/** For the thread of a seat that may delegate. Its mode hint is the proxy's to add, so that it applies at once. */
export function seatKeys(config: Config, model: Named, models: Model[], maxChildren: number): CodexKeys {
  const threads = Math.min(maxChildren + 1, config.maxConcurrentThreadsPerSession ?? Number.POSITIVE_INFINITY);
  const keys = { 'agents.enabled': true, ...syncedDefaults(config, models) };
  if (seatSurface(config, model) === 'v1') {
    return { ...keys, 'agents.max_concurrent_threads_per_session': childrenOf(threads) };
  }
  return defined({
    ...keys,
    [`${V2}.enabled`]: true,
    [`${V2}.max_concurrent_threads_per_session`]: threads,
    [`${V2}.subagent_developer_instructions`]: config.subagentDeveloperInstructions,
    // Without it only a fork has the seat's tools.
    'features.multi_agent_v2_dynamic_tools': true,
    suppress_unstable_features_warning: true,
  });
}

/** Codex's v2 flag beats every catalog stamp, so it must be off wherever a model is to stay on v1. */
export function v2FlagOf(config: DelegationSettings): boolean | undefined {
  const mode = config.multiAgentMode ?? 'default';
  if (mode === 'v1' || Object.values(config.multiAgentModeByModel ?? {}).includes('v1')) return false;
  return mode === 'default' ? config.multiAgentV2Enabled : !config.keepNativeChatGptOnV1;
}

/** For the person's own Codex: only what they have set. */
export function ownCodexKeys(config: Config, models: Model[]): CodexKeys {
  const enabled = v2FlagOf(config);
  const threads = config.maxConcurrentThreadsPerSession;
  return defined({
    ...syncedDefaults(config, models),
    'agents.enabled': config.agentsEnabled,
    'agents.max_depth': config.agentsMaxDepth,
    'agents.max_concurrent_threads_per_session': threads && !enabled ? childrenOf(threads) : undefined,
    [`${V2}.enabled`]: enabled,
    [`${V2}.max_concurrent_threads_per_session`]: threads,
    [`${V2}.multi_agent_mode_hint_text`]: config.multiAgentModeHintText,
    [`${V2}.subagent_developer_instructions`]: config.subagentDeveloperInstructions,
    'features.default_mode_request_user_input': config.defaultModeRequestUserInput || undefined,
  });
}
