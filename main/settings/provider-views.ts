import { plural } from '../contract/format.ts';
import { entryOf } from '../contract/objects.ts';
import { messageOf } from '../contract/refusal.ts';
import type { KeyView, ModelOverrides, ModelRow, ProviderView } from '../contract/settings.ts';
import { ratesOf } from '../proxy/prices.ts';
import { inOrder } from './describe-model.ts';
import type { Source } from './providers.ts';
import { withoutSecrets } from './redact.ts';
import { storageOf, variableOf } from './secrets.ts';
import type { Settings } from './settings.ts';

// What the Models screen shows. No secret gets past this file.

const REFUSED = 'The provider refused it when it was last used.';

export function viewProvider(settings: Settings, source: Source): ProviderView {
  const { id, provider, preset, origin, problem } = source;
  return {
    id,
    name: preset?.id === id ? preset.name : id,
    adapter: provider.adapter,
    baseUrl: withoutSecrets(provider.baseUrl),
    origin: origin === 'added' ? 'config' : origin,
    access: accessOf(source),
    onPlan: provider.authMode === 'forward',
    enabled: !provider.disabled,
    problem,
    keys: viewKeys(settings, source),
    keyRefused: source.keys.some((key) => settings.refusedKeys.has(id, key)),
    modelCount: settings.models().filter((model) => model.provider === id).length,
  };
}

function accessOf({ provider, keys, problem }: Source): string {
  if (provider.authMode === 'forward') return problem ? 'Not signed in' : 'ChatGPT sign-in';
  if (keys.length > 1) return plural(keys.length, 'key');
  if (provider.apiKey && variableOf(provider.apiKey)) return provider.apiKey;
  if (keys.length === 1) return 'API key';
  return provider.authMode === 'local' ? 'Local' : 'No key';
}

function viewKeys({ secrets, refusedKeys }: Settings, source: Source): KeyView[] {
  const { apiKey, apiKeyPool = [] } = source.written;
  const alone = apiKey && !apiKeyPool.some(({ key }) => key === apiKey) ? [{ id: null, key: apiKey, label: '' }] : [];
  return [...alone, ...apiKeyPool].map(({ id, key, label }, place) => {
    const view = { id, label: label || (variableOf(key) ? key : `Key ${place + 1}`), storage: storageOf(key) };
    try {
      return { ...view, problem: refusedKeys.has(source.id, secrets.resolve(key)) ? REFUSED : null };
    } catch (error) {
      return { ...view, problem: messageOf(error) };
    }
  });
}

/** The models on offer, then the rest of the provider's own list. */
export function viewModels({ directory, listings, config }: Settings, source: Source): Promise<ModelRow[]> {
  const offered = directory.namesOf(source);
  const names = new Set([...offered, ...(listings.of(source)?.keys() ?? [])]);
  return Promise.all(
    [...names].map(async (name) => {
      const model = directory.describe(source, name);
      return {
        ...model,
        enabled: offered.has(name) && !config.disabledModels?.includes(model.id),
        price: await ratesOf(source.provider, name),
        overrides: overridesOf(source, name),
      };
    }),
  );
}

function overridesOf({ written }: Source, name: string): ModelOverrides {
  const efforts = written.noReasoningModels?.includes(name) ? [] : entryOf(written.modelReasoningEfforts, name);
  return {
    contextWindow: entryOf(written.modelContextWindows, name) ?? null,
    efforts: efforts ? inOrder(efforts) : null,
    price: entryOf(written.modelCosts, name) ?? null,
    textOnly: written.noVisionModels?.includes(name) ?? false,
  };
}
