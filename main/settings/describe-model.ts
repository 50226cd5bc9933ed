import bundled from '../codex/generated/models.json';
import type { Model } from '../contract/config.ts';
import { EFFORTS } from '../contract/effort.ts';
import { entryOf } from '../contract/objects.ts';
import type { Billing } from '../contract/usage.ts';
import { type ContextWindow, publishedWindow } from './context-window.ts';
import type { Listed } from './listings.ts';
import { OPENAI } from './presets.ts';
import type { Source } from './providers.ts';

const USUAL_EFFORTS = ['low', 'medium', 'high'];
const HOSTED_WINDOW = 128_000;
/** A local server sets aside memory for the whole window, so it seldom runs a model at its limit. */
const LOCAL_WINDOW = 32_768;

/** The models that Codex offers by itself, best first. */
export const CODEX_MODELS = bundled.filter(({ visible }) => visible).map(({ slug }) => slug);

export const codexModel = (name: string) => bundled.find(({ slug }) => slug === name);

/** OpenAI's models go by their bare names, but for one with a slash, which would read as another provider's. */
export const modelId = (provider: string, name: string): string =>
  provider === OPENAI && !name.includes('/') ? name : `${provider}/${name}`;

export const inOrder = (efforts: string[]) => EFFORTS.filter((effort) => efforts.includes(effort));

/** The person's word comes first, then the provider's list, then what is published, then a guess. */
export function describeModel(source: Source, name: string, listed?: Listed): Model {
  const { id, provider, preset } = source;
  const codex = id === OPENAI || provider.authMode === 'forward' ? codexModel(name) : undefined;
  const billing = billingOf(source, name);
  const stated = entryOf(provider.modelContextWindows, name) ?? provider.contextWindow ?? codex?.contextWindow;
  const window = stated ? { tokens: stated, guessed: false } : findWindow(source, name, billing, listed);
  // Ollama refuses an effort for a model that does not think, so there it must be known to.
  const reasons = listed?.reasoning ?? (provider.adapter !== 'ollama-native' || billing !== 'local');
  const efforts =
    entryOf(provider.modelReasoningEfforts, name) ??
    provider.reasoningEfforts ??
    codex?.efforts ??
    (reasons ? (preset?.efforts ?? USUAL_EFFORTS) : []);
  return {
    id: modelId(id, name),
    provider: id,
    name,
    contextWindow: window.tokens,
    contextWindowGuessed: window.guessed,
    efforts: provider.noReasoningModels?.includes(name) ? [] : inOrder(efforts),
    vision: !provider.noVisionModels?.includes(name) && (codex?.vision ?? listed?.vision ?? true),
    billing,
    chatgpt: provider.authMode === 'forward',
  };
}

function billingOf({ provider, keys }: Source, name: string): Billing {
  if (provider.authMode === 'forward') return 'subscription';
  const local = provider.authMode === 'local' || (provider.adapter === 'ollama-native' && keys.length === 0);
  // A local Ollama hands its "cloud" models on to ollama.com.
  return local && !/[-:]cloud$/.test(name) && !entryOf(provider.modelCosts, name) ? 'local' : 'metered';
}

function findWindow({ provider }: Source, name: string, billing: Billing, listed?: Listed): ContextWindow {
  if (listed?.contextWindow) {
    // Ollama lists the model's limit, and loads it with the window that each request asks for.
    const ours = billing === 'local' && provider.adapter === 'ollama-native';
    return { tokens: Math.min(listed.contextWindow, ours ? LOCAL_WINDOW : Infinity), guessed: false };
  }
  if (billing === 'local') return { tokens: LOCAL_WINDOW, guessed: true };
  return publishedWindow(provider.baseUrl, name) ?? { tokens: HOSTED_WINDOW, guessed: true };
}

/** Any target may get the request, so a combo has the smallest of their windows. Each target clamps the effort. */
export function describeCombo(name: string, targets: [Model, ...Model[]]): Model {
  const smallest = targets.reduce((a, b) => (b.contextWindow < a.contextWindow ? b : a));
  return {
    id: `combo/${name}`,
    provider: 'combo',
    name,
    contextWindow: smallest.contextWindow,
    contextWindowGuessed: targets.some((target) => target.contextWindowGuessed),
    efforts: inOrder(targets.flatMap((target) => target.efforts)),
    vision: targets.some((target) => target.vision),
    billing: targets[0].billing,
    chatgpt: targets.some((target) => target.chatgpt),
  };
}
