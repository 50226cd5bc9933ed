import { randomBytes } from 'node:crypto';
import type { Input } from '../contract/api.ts';
import type { Provider } from '../contract/config.ts';
import { Refusal } from '../contract/refusal.ts';
import type { ModelOverrides } from '../contract/settings.ts';
import { modelId } from './describe-model.ts';
import type { JsonObject } from './json-text.ts';
import { presetOf, presetsFor } from './presets.ts';
import { type Source, variableFor } from './providers.ts';
import type { Settings } from './settings.ts';

// What the Models screen does to config.json. Each edit is one update, so it happens whole or not at all.

/** Merges into a provider's entry. A detected provider has none yet, so it gets one that means the same. */
export function updateProvider(settings: Settings, source: Source, patch: JsonObject, rest?: JsonObject): void {
  const entry = source.origin === 'config' ? patch : { ...source.written, ...patch };
  settings.update({ providers: { [source.id]: entry }, ...keepingDefault(settings, source.id, entry), ...rest });
}

/**
 * With no `defaultProvider`, an entry in config.json comes before a detected provider. Writing one must not move new
 * seats to it unasked, and neither may a provider stay the default once it is off or gone.
 */
function keepingDefault(settings: Settings, id: string, entry: JsonObject | null): JsonObject {
  const { defaultProvider, providers } = settings.config;
  if (!entry || entry.disabled) return defaultProvider === id ? { defaultProvider: null } : {};
  if (defaultProvider || Object.hasOwn(providers, id)) return {};
  const current = settings.directory.sources.get(settings.findDefault()?.provider ?? id);
  if (!current || current.id === id || current.origin === 'config') return {};
  // An entry for the same vendor takes the place of one that was found in the environment, whatever its name.
  const replaced = current.origin === 'environment' && current.preset === presetOf(id, String(entry.baseUrl));
  return replaced ? {} : { defaultProvider: current.id };
}

/** Stores a key for an edit, and takes it back if the edit is refused. */
function withKey(settings: Settings, key: string, edit: (reference: string) => void): void {
  const reference = settings.secrets.store(key);
  try {
    edit(reference);
  } catch (error) {
    settings.secrets.forget([reference]);
    throw error;
  }
}

export function addProvider(settings: Settings, env: NodeJS.ProcessEnv, draft: Input<'providers.add'>): string {
  const preset = presetsFor(env).find(({ id }) => id === draft.preset);
  if (draft.preset && !preset)
    throw new Refusal(`There is no preset "${draft.preset}". Add a custom endpoint instead.`);
  const { id = preset?.id, adapter = preset?.adapter, baseUrl = preset?.baseUrl, local = preset?.local } = draft;
  if (!id || !adapter || !baseUrl) throw new Refusal('A custom endpoint needs a name, an API and a base URL.');
  if (Object.hasOwn(settings.config.providers, id)) {
    throw new Refusal(`There is a provider "${id}" already. Pick another name, or add the key to that one.`);
  }
  if (baseUrl.includes('{')) throw new Refusal('Fill in the part of the base URL that is in { }.');
  const variable = preset && variableFor(preset, env);
  const key = draft.key ?? (variable && `$${variable}`);
  if (!key && preset && !local) throw new Refusal(`${preset.name} needs an API key.`);
  const save = (apiKey?: string) => {
    const entry = { adapter, baseUrl, apiKey, authMode: local ? 'local' : undefined };
    settings.update({ providers: { [id]: entry }, ...keepingDefault(settings, id, entry) });
  };
  if (key) withKey(settings, key, save);
  else save();
  return id;
}

export function removeProvider(settings: Settings, { id, origin }: Source): void {
  if (origin !== 'config') throw new Refusal(`"${id}" is not in config.json, so it can only be turned off.`);
  settings.update({ providers: { [id]: null }, ...keepingDefault(settings, id, null) });
}

export function addKey(settings: Settings, source: Source, key: string, label?: string): void {
  const { apiKey, apiKeyPool = [] } = source.written;
  withKey(settings, key, (reference) => {
    const pooled = { id: randomBytes(4).toString('hex'), key: reference, label };
    updateProvider(settings, source, apiKey || label ? { apiKeyPool: [...apiKeyPool, pooled] } : { apiKey: reference });
  });
}

export function removeKey(settings: Settings, source: Source, id: string | null): void {
  const { apiKey, apiKeyPool = [] } = source.written;
  const removed = id === null ? apiKey : apiKeyPool.find((entry) => entry.id === id)?.key;
  // opencodex repeats the key in use in the pool, so the same key may stand in both places.
  const pool = apiKeyPool.filter(({ key }) => key !== removed);
  updateProvider(settings, source, {
    apiKey: apiKey === removed ? null : apiKey,
    apiKeyPool: pool.length > 0 ? pool : null,
  });
}

export function setDefaultModel(settings: Settings, id: string): void {
  const { provider, name } = settings.model(id);
  if (provider === 'combo') throw new Refusal("The default is one provider's model. Give a combo to a seat instead.");
  updateProvider(settings, settings.source(provider), { defaultModel: name }, { defaultProvider: provider });
}

/** The list with `item` in it or out of it; null, which removes the key, once it is empty. */
function toggled(list: string[] = [], item: string, present: boolean): string[] | null {
  if (list.includes(item) === present) return list.length > 0 ? list : null;
  const next = present ? [...list, item] : list.filter((other) => other !== item);
  return next.length > 0 ? next : null;
}

export function enableModel(settings: Settings, source: Source, name: string, enabled: boolean): void {
  const disabledModels = toggled(settings.config.disabledModels, modelId(source.id, name), !enabled);
  const names = settings.directory.namesOf(source);
  if (enabled && !names.has(name)) {
    updateProvider(settings, source, { models: [...names, name] }, { disabledModels });
  } else if (!enabled && source.written.defaultModel === name) {
    updateProvider(settings, source, { defaultModel: null }, { disabledModels });
  } else {
    settings.update({ disabledModels });
  }
}

export function overrideModel(settings: Settings, source: Source, name: string, overrides: ModelOverrides): void {
  const { contextWindow, efforts, price, textOnly } = overrides;
  const entry = (table: object | undefined, value: unknown) => {
    const others = Object.keys(table ?? {}).filter((other) => other !== name);
    return value === null && others.length === 0 ? null : { [name]: value };
  };
  const { modelContextWindows, modelReasoningEfforts, modelCosts, noVisionModels, noReasoningModels } = source.written;
  updateProvider(settings, source, {
    modelContextWindows: entry(modelContextWindows, contextWindow),
    modelReasoningEfforts: entry(modelReasoningEfforts, efforts),
    // A merge would keep a cache price that has just been cleared.
    modelCosts: entry(
      modelCosts,
      price && { ...price, cacheRead: price.cacheRead ?? null, cacheWrite: price.cacheWrite ?? null },
    ),
    noVisionModels: toggled(noVisionModels, name, textOnly),
    noReasoningModels: toggled(noReasoningModels, name, false),
  } satisfies Partial<Record<keyof Provider, unknown>>);
}
