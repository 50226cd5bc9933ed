import type { Config, Model } from '../../contract/config.ts';
import {
  type Delegation,
  DelegationSettings,
  type DelegationUpdate,
  PROACTIVE_HINT,
} from '../../contract/delegation.ts';
import { Refusal } from '../../contract/refusal.ts';
import { v2FlagOf } from './codex-config.ts';
import { guidanceOf } from './guidance.ts';
import { rosterOf } from './roster.ts';

/** A mode decides Codex's v2 flag, so an update may not ask for the opposite. */
function requireFlagFits(patch: DelegationUpdate, config: Config): void {
  const wanted = patch.multiAgentV2Enabled;
  if (typeof wanted !== 'boolean') return;
  const multiAgentMode = (patch.multiAgentMode === undefined ? config : patch).multiAgentMode ?? undefined;
  const keepNativeChatGptOnV1 = patch.keepNativeChatGptOnV1 ?? config.keepNativeChatGptOnV1;
  const byModel =
    patch.multiAgentModeByModel === null ? {} : { ...config.multiAgentModeByModel, ...patch.multiAgentModeByModel };
  const onV1 = Object.keys(byModel).find((model) => byModel[model] === 'v1');
  const flag = onV1 ? false : v2FlagOf({ multiAgentMode, keepNativeChatGptOnV1 });
  if ((flag ?? wanted) === wanted) return;
  throw new Refusal(
    onV1
      ? `${onV1} is set to v1, which keeps Codex's v2 flag off. Take it out of multiAgentModeByModel first.`
      : `The mode "${multiAgentMode}" keeps Codex's v2 flag ${wanted ? 'off' : 'on'}. Set the mode to "default" first.`,
  );
}

/** The merge patch for config.json that an update comes to, with what follows from it. */
export function patchFor({ proactive, ...patch }: DelegationUpdate, config: Config): DelegationUpdate {
  requireFlagFits(patch, config);
  if (proactive !== undefined) {
    patch.multiAgentModeHintText ??= proactive ? (config.multiAgentModeHintText ?? PROACTIVE_HINT) : null;
  }
  const preferred = patch.injectionModel === undefined ? config.injectionModel : patch.injectionModel;
  if (patch.syncCodexSubagentDefaults && !preferred) {
    throw new Refusal("Choose a preferred model before you make it Codex's default for sub-agents.");
  }
  if (patch.injectionModel === null) Object.assign(patch, { injectionEffort: null, syncCodexSubagentDefaults: null });
  for (const key of ['subagentModels', 'subagentModelFallback'] as const) {
    if (patch[key]) patch[key] = [...new Set(patch[key])];
  }
  return patch;
}

function warningsOf(config: Config, models: Model[]): string[] {
  const modes = [config.multiAgentMode, ...Object.values(config.multiAgentModeByModel ?? {})];
  const named = new Set([
    ...(config.subagentModels ?? []),
    ...(config.injectionModel ? [config.injectionModel] : []),
    ...(config.subagentModelFallback ?? []),
    ...Object.values(config.subagentModelFallbackByModel ?? {}).flat(),
  ]);
  const missing = [...named].filter((id) => !models.some((model) => model.id === id));
  return [
    (config.plaintextV2AgentMessages || modes.includes('v2-plaintext')) &&
      "Plaintext v2 messages are on: a ChatGPT parent's tasks are stored and sent unencrypted. This is experimental.",
    config.agentTaskRecovery?.enabled &&
      'Task recovery is on: each encrypted task for a routed model costs one more ChatGPT request. This is experimental.',
    missing.length > 0 && `Named for sub-agents, but not among your models: ${missing.join(', ')}.`,
  ].filter((warning) => typeof warning === 'string');
}

export const describeDelegation = (config: Config, models: Model[]): Delegation => ({
  settings: DelegationSettings.parse(config),
  roster: rosterOf(config, models),
  proactive: config.multiAgentModeHintText !== undefined,
  v2Enabled: v2FlagOf(config) ?? false,
  guidance: guidanceOf(config, models),
  warnings: warningsOf(config, models),
});
