import type { Config, Model } from '../contract/config.ts';
import { catalogPriority, surfaceStamp } from '../proxy/policy/codex-config.ts';
import { type Clamped, clampEfforts, highestUpTo } from './clamp.ts';
import type { Probe } from './probe.ts';

/** One model in Codex's catalog. Only the fields that we read are named. */
export interface CatalogEntry {
  slug: string;
  supported_reasoning_levels: { effort: string; description: string }[];
  default_reasoning_level?: string | null;
  multi_agent_version?: string | null;
  max_context_window?: number | null;
  model_messages?: object | null;
  base_instructions: string;
  [field: string]: unknown;
}

/** Any one of these fields, left as bundled, gives a seat a tool of Codex's own. */
const SEAL = {
  tool_mode: null,
  apply_patch_tool_type: null,
  experimental_supported_tools: [],
  supports_search_tool: false,
  shell_type: 'disabled',
  use_responses_lite: false,
  // Our tools cut their own output, and say how to read on. Codex must not cut it again.
  truncation_policy: { mode: 'tokens', limit: 100_000 },
};

function routedEntry(model: Model): CatalogEntry {
  return {
    slug: model.id,
    display_name: model.id,
    description: `${model.name}, through Roundtable`,
    visibility: 'list',
    supported_in_api: true,
    supported_reasoning_levels: model.efforts.map((effort) => ({ effort, description: `Reasoning effort: ${effort}` })),
    input_modalities: model.vision ? ['text', 'image'] : ['text'],
    truncation_policy: { mode: 'tokens', limit: 10_000 },
    support_verbosity: false,
    experimental_supported_tools: [],
    base_instructions: '',
    // Earlier versions require these two.
    supports_reasoning_summaries: model.efforts.length > 0,
    supports_parallel_tool_calls: true,
  };
}

type Reader = 'seat' | 'own';

/** An entry's place in the roster, and the sub-agent surface that it gets. */
function placing(
  config: Config,
  model: Pick<Model, 'id' | 'chatgpt'>,
  entry: CatalogEntry,
  reader: Reader,
  position: number,
) {
  return {
    priority: catalogPriority(config, model.id, position),
    multi_agent_version: surfaceStamp(config, model, reader, entry.multi_agent_version ?? null),
  };
}

/** The binary's own entry for each model where it has one, else `routed`'s, with our settings laid over it. */
function entries(
  binary: Probe,
  config: Config,
  models: Model[],
  reader: Reader,
  routed: (model: Model) => CatalogEntry,
): CatalogEntry[] {
  const bundled = new Map(binary.models.map((entry) => [entry.slug, entry]));
  return models.map((model, position) => {
    const entry = bundled.get(model.id) ?? routed(model);
    return {
      ...entry,
      context_window: model.contextWindow,
      max_context_window: Math.max(model.contextWindow, entry.max_context_window ?? 0),
      ...placing(config, model, entry, reader, position),
    };
  });
}

/** The seats' catalog. A seat brings its own instructions, so Codex is spared reading a megabyte for each thread. */
export function seatCatalog(binary: Probe, config: Config, models: Model[]): Clamped {
  // Codex refuses an empty catalog, and must start before any model is set up.
  const listed = models.length > 0 ? entries(binary, config, models, 'seat', routedEntry) : binary.models.slice(0, 1);
  const sealed = listed.map((entry) => ({
    ...entry,
    ...SEAL,
    base_instructions: '',
    model_messages: entry.model_messages && {
      ...entry.model_messages,
      instructions_template: null,
      confirmation_policies: null,
    },
  }));
  return clampEfforts(sealed, binary);
}

/** The catalog for the person's own Codex: routed models get its usual tools and prompt. */
export function ownCatalog(binary: Probe, config: Config, models: Model[]): Clamped {
  // The prompt of a Code Mode model teaches a tool that routed models do not get.
  const template = binary.models.find((entry) => !entry.tool_mode) ?? binary.models[0];
  const prompt = (template?.base_instructions ?? '').replace(/,? based on GPT-\d+(\.\d+)*/, '');
  const listed = entries(binary, config, models, 'own', (model) => {
    const preferred = (model.provider === 'combo' && config.combos[model.name]?.defaultEffort) || 'medium';
    return {
      ...routedEntry(model),
      default_reasoning_level: highestUpTo(model.efforts, preferred),
      shell_type: template?.shell_type,
      apply_patch_tool_type: 'freeform',
      base_instructions: prompt,
    };
  });
  const ids = new Set(models.map(({ id }) => id));
  // The proxy does not offer these, but a config or a thread may still name one.
  const rest = binary.models
    .filter(({ slug }) => !ids.has(slug))
    .map((entry, index) => ({
      ...entry,
      ...placing(config, { id: entry.slug, chatgpt: true }, entry, 'own', models.length + index),
      visibility: 'hide',
    }));
  return clampEfforts([...listed, ...rest], binary);
}
