import type { Config, Model } from '../../contract/config.ts';

/** Codex names this many models in its spawn tool. */
const ROSTER_SIZE = 5;
const ASTRA = 'gpt-6-astra';
const OLDEST = 'gpt-5.5';

/** The models that a parent is told about. An entry that is no model today stays in the file for when it is one. */
export function rosterOf({ subagentModels, subagentAnyModel }: Config, models: Model[]): string[] {
  const ids = models.map(({ id }) => id);
  const chosen = subagentModels?.filter((id) => ids.includes(id)) ?? ids.slice(0, ROSTER_SIZE);
  return [...new Set(subagentAnyModel ? [...chosen, ...ids] : chosen)];
}

/** opencodex puts Astra first in a roster that has no version yet, once. An import does the same. */
export function upgradeRoster(config: { subagentModels?: string[]; subagentModelsVersion?: unknown }) {
  const { subagentModels, subagentModelsVersion } = config;
  if (!subagentModels || subagentModelsVersion) return subagentModels;
  const kept = [...new Set(subagentModels)].filter((id) => id !== ASTRA).slice(0, ROSTER_SIZE - 1);
  return [ASTRA, ...kept.filter((id) => id !== OLDEST), ...kept.filter((id) => id === OLDEST)];
}
