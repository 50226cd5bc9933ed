import type { Api, Input } from '../../contract/api.ts';
import { CAPS, type Delegation, MAX_ROSTER, PROACTIVE_HINT, pollMsOf } from '../../contract/delegation.ts';
import { isObject } from '../../contract/objects.ts';
import { Refusal } from '../../contract/refusal.ts';
import type { Json } from '../policy/wire.ts';

// opencodex's management API: each route is a renaming of `delegation.get` and `delegation.update`.

interface Resource {
  get(api: Api): Promise<object>;
  put(api: Api, body: Json): Promise<object>;
}

type Key = keyof Input<'delegation.update'>;

/** A refusal that points at one entry of a list. */
export class BadEntry extends Refusal {
  readonly entry: { index: number; value: unknown };

  constructor(index: number, value: unknown) {
    super(`models[${index}] must name a model.`);
    this.entry = { index, value };
  }
}

const read = (api: Api) => api.call('delegation.get', {});
const listModels = async (api: Api) => (await api.call('models.list', {})).models;
const listIds = async (api: Api) => (await listModels(api)).map(({ id }) => id);
const sameNames = (...keys: Key[]) => Object.fromEntries(keys.map((key) => [key, key]));

/** Updates the settings that `fields` maps the body's fields to. The command checks their values. */
function write(api: Api, body: Json, fields: Record<string, Key>): Promise<Delegation> {
  const named = Object.entries(fields).filter(([field]) => body[field] !== undefined);
  if (named.length === 0) throw new Refusal(`Name at least one of: ${Object.keys(fields).join(', ')}.`);
  return api.call('delegation.update', Object.fromEntries(named.map(([field, key]) => [key, body[field]])));
}

function requireModels({ models }: Json): void {
  const index = Array.isArray(models) ? models.findIndex((id) => typeof id !== 'string' || !id.trim()) : -1;
  if (Array.isArray(models) && index >= 0) throw new BadEntry(index, models[index]);
}

const v2View = ({ settings, v2Enabled }: Delegation) => ({
  enabled: v2Enabled,
  multiAgentMode: settings.multiAgentMode ?? 'default',
  multiAgentModeByModel: settings.multiAgentModeByModel ?? {},
  keepNativeChatGptOnV1: settings.keepNativeChatGptOnV1 ?? false,
  maxConcurrentThreadsPerSession: settings.maxConcurrentThreadsPerSession ?? null,
  agentsEnabled: settings.agentsEnabled ?? null,
  agentsMaxDepth: settings.agentsMaxDepth ?? null,
  subagentDeveloperInstructions: settings.subagentDeveloperInstructions ?? null,
  multiAgentModeHintText: settings.multiAgentModeHintText ?? null,
  multiAgentModeHintRecommendation: { text: PROACTIVE_HINT, revision: 'roundtable-1' },
  plaintextAgentMessagesEnabled:
    settings.plaintextV2AgentMessages === true || settings.multiAgentMode === 'v2-plaintext',
  supportsPlaintextV2Mode: true,
});

const v2: Resource = {
  get: async (api) => v2View(await read(api)),
  async put(api, body) {
    const modes = [
      body.multiAgentMode,
      ...Object.values(isObject(body.multiAgentModeByModel) ? body.multiAgentModeByModel : {}),
    ];
    if (modes.includes('v2-plaintext') && body.plaintextAgentMessagesAcknowledged !== true) {
      throw new Refusal(
        'v2-plaintext stores tasks unencrypted. Send plaintextAgentMessagesAcknowledged: true to agree.',
      );
    }
    const delegation = await write(api, body, {
      enabled: 'multiAgentV2Enabled',
      ...sameNames(
        'multiAgentMode',
        'multiAgentModeByModel',
        'keepNativeChatGptOnV1',
        'maxConcurrentThreadsPerSession',
        'agentsEnabled',
        'agentsMaxDepth',
        'subagentDeveloperInstructions',
        'multiAgentModeHintText',
      ),
    });
    return { ...v2View(delegation), warnings: delegation.warnings };
  },
};

const injectionView = ({ settings }: Delegation) => ({
  multiAgentGuidanceEnabled: settings.multiAgentGuidanceEnabled ?? true,
  syncCodexSubagentDefaults: settings.syncCodexSubagentDefaults ?? false,
  subagentAnyModel: settings.subagentAnyModel ?? false,
  model: settings.injectionModel ?? null,
  effort: settings.injectionEffort ?? null,
  prompt: settings.injectionPrompt ?? null,
});

const injectionModel: Resource = {
  get: async (api) => ({
    ...injectionView(await read(api)),
    efforts: CAPS,
    available: (await listModels(api)).map(({ provider, name, id }) => ({ provider, model: name, namespaced: id })),
  }),
  put: async (api, body) =>
    injectionView(
      await write(api, body, {
        model: 'injectionModel',
        effort: 'injectionEffort',
        prompt: 'injectionPrompt',
        ...sameNames('multiAgentGuidanceEnabled', 'syncCodexSubagentDefaults', 'subagentAnyModel'),
      }),
    ),
};

const capsView = ({ settings: { effortCap, subagentEffortCap, modelPinnedEfforts = {} } }: Delegation) => ({
  effortCap: effortCap ?? null,
  subagentEffortCap: subagentEffortCap ?? null,
  ...(Object.keys(modelPinnedEfforts).length > 0 && { modelPinnedEfforts }),
});

const effortCaps: Resource = {
  get: async (api) => ({ modelPinnedEfforts: {}, ...capsView(await read(api)), efforts: CAPS }),
  put: async (api, body) =>
    capsView(await write(api, body, sameNames('effortCap', 'subagentEffortCap', 'modelPinnedEfforts'))),
};

const chosenOf = ({ settings, roster }: Delegation) => settings.subagentModels ?? roster;

/** opencodex's order for Codex's model picker, and its model for Claude Code's children. Here they are always unset. */
const NEVER_SET = { force: null, pickerOrder: null, pickerOrderMode: null };

const subagentModels: Resource = {
  async get(api) {
    const [chosen, available] = [chosenOf(await read(api)), await listIds(api)];
    return { chosen, available, unavailable: chosen.filter((id) => !available.includes(id)), ...NEVER_SET };
  },
  async put(api, body) {
    const lacking = Object.keys(NEVER_SET).find((field) => body[field] != null);
    if (lacking) throw new Refusal(`Roundtable has no ${lacking}. The order of "models" also leads Codex's picker.`);
    requireModels(body);
    const models = Array.isArray(body.models) ? body.models.slice(0, MAX_ROSTER) : body.models;
    return { applied: chosenOf(await write(api, { models }, { models: 'subagentModels' })), ...NEVER_SET };
  },
};

const fallbackView = ({ settings }: Delegation) => ({
  models: settings.subagentModelFallback ?? [],
  pollMs: pollMsOf(settings),
});

const fallback: Resource = {
  get: async (api) => ({ ...fallbackView(await read(api)), available: await listIds(api) }),
  async put(api, body) {
    requireModels(body);
    return fallbackView(
      await write(api, body, { models: 'subagentModelFallback', pollMs: 'subagentModelFallbackPollMs' }),
    );
  },
};

const userInputView = ({ settings }: Delegation) => ({ enabled: settings.defaultModeRequestUserInput ?? false });

const requestUserInput: Resource = {
  get: async (api) => userInputView(await read(api)),
  put: async (api, body) => userInputView(await write(api, body, { enabled: 'defaultModeRequestUserInput' })),
};

export const RESOURCES = new Map<string, Resource>([
  ['/api/v2', v2],
  ['/api/injection-model', injectionModel],
  ['/api/effort-caps', effortCaps],
  ['/api/subagent-models', subagentModels],
  ['/api/subagent-model-fallback', fallback],
  ['/api/codex-auth/features/default-mode-request-user-input', requestUserInput],
]);
