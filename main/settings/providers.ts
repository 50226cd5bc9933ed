import type { SignIn } from '../codex/sign-in.ts';
import { ADAPTERS, type Config, type Provider } from '../contract/config.ts';
import { messageOf } from '../contract/refusal.ts';
import type { Preset } from '../contract/settings.ts';
import { CHATGPT_BACKEND, hostOf, OPENAI, OPENAI_API, PRESETS, presetOf } from './presets.ts';
import { isSecretHeader, secretsInUrl } from './redact.ts';
import type { Secrets } from './secrets.ts';

/** A provider with its keys looked up. It never leaves the engine. */
export interface Source {
  id: string;
  /** As config.json has it, or would have it. */
  written: Provider;
  /** As requests use it. */
  provider: Provider;
  origin: 'config' | 'environment' | 'built-in' | 'added';
  preset: Preset | undefined;
  keys: string[];
  /** Whatever must be kept out of messages. */
  secrets: string[];
  /** Why it cannot be asked, and the fix. */
  problem: string | null;
}

interface Surroundings {
  env: NodeJS.ProcessEnv;
  secrets: Secrets;
  signIn: SignIn;
}

const BUILT_IN: Provider = { adapter: 'openai-responses', baseUrl: CHATGPT_BACKEND, authMode: 'forward' };

const noCredentials = ({ kind }: SignIn) =>
  kind === 'keyring'
    ? 'Your Codex sign-in is in the system keyring, which seats cannot share. Sign in under Models, or set OPENAI_API_KEY.'
    : 'Sign in to Codex (under Models, or with `codex login`), or set OPENAI_API_KEY.';

/** Every provider: those of config.json, the built-in `openai`, and those whose key is in the environment. */
export function findSources(config: Config, around: Surroundings): Source[] {
  const configured = Object.entries(config.providers).map(([id, written]) => sourceOf(id, written, 'config', around));
  const builtIn = Object.hasOwn(config.providers, OPENAI) ? [] : [sourceOf(OPENAI, BUILT_IN, 'built-in', around)];
  const detected = PRESETS.flatMap((preset) => {
    const { id, adapter, baseUrl, models } = preset;
    const variable = variableFor(preset, around.env);
    if (!variable || !models || configured.some((source) => source.id === id || source.preset === preset)) return [];
    return sourceOf(id, { adapter, baseUrl, apiKey: `$${variable}` }, 'environment', around);
  });
  return [...configured, ...builtIn, ...detected];
}

export const variableFor = (preset: Preset, env: NodeJS.ProcessEnv): string | undefined =>
  preset.keyVariables?.find((name) => env[name]?.trim());

export const keyReferences = ({ apiKey, apiKeyPool = [] }: Provider): string[] => [
  ...new Set([apiKey ?? '', ...apiKeyPool.map(({ key }) => key)].filter(Boolean)),
];

export function sourceOf(id: string, written: Provider, origin: Source['origin'], around: Surroundings): Source {
  const chosen = usesSignIn(written) ? withOpenAiCredentials(written, around) : written;
  const provider = { ...(chosen ?? written), baseUrl: (chosen ?? written).baseUrl.replace(/\/+$/, '') };
  if (provider.adapter === 'azure') provider.adapter = 'azure-openai';

  const missing: string[] = [];
  const resolve = (reference: string) => {
    try {
      return around.secrets.resolve(reference);
    } catch (error) {
      missing.push(messageOf(error));
      return '';
    }
  };
  const headers = Object.entries(provider.headers ?? {}).map(([name, value]) => [name, resolve(value)] as const);
  const missingHeader = missing[0];
  if (provider.headers) provider.headers = Object.fromEntries(headers);
  // One key that is missing leaves the rest of a pool in use.
  const keys = [...new Set(keyReferences(provider).map(resolve).filter(Boolean))];
  const secretHeaders = headers.filter(([name]) => isSecretHeader(name)).map(([, value]) => value);

  const problem =
    formFault(id, provider) ??
    (chosen ? undefined : noCredentials(around.signIn)) ??
    (keys.length === 0 ? missing[0] : missingHeader) ??
    (keys.some((key) => /[^\x21-\x7e]/.test(key))
      ? 'Its key holds a space or a stray character. Enter it again.'
      : null);
  return {
    id,
    written,
    provider,
    origin,
    preset: presetOf(id, usesSignIn(written) ? OPENAI_API : provider.baseUrl),
    keys,
    secrets: [...keys, ...secretHeaders, ...secretsInUrl(provider.baseUrl)],
    problem,
  };
}

const usesSignIn = ({ authMode, baseUrl }: Provider) =>
  authMode === 'forward' && hostOf(baseUrl) === hostOf(CHATGPT_BACKEND);

/** CODEX_API_KEY wins over the sign-in, as it does in Codex, and the sign-in over any other key. */
function withOpenAiCredentials(written: Provider, { env, signIn }: Surroundings): Provider | undefined {
  const { apiKey, apiKeyPool, ...keyless } = written;
  const byKey = { ...keyless, baseUrl: OPENAI_API, authMode: 'key' };
  if (env.CODEX_API_KEY?.trim()) return { ...byKey, apiKey: '$CODEX_API_KEY' };
  if (signIn.kind === 'key') return { ...byKey, apiKey: signIn.key };
  if (signIn.kind === 'chatgpt') return keyless;
  if (keyReferences(written).length > 0) return { ...byKey, apiKey, apiKeyPool };
  return env.OPENAI_API_KEY?.trim() ? { ...byKey, apiKey: '$OPENAI_API_KEY' } : undefined;
}

/** What is wrong with a provider's entry itself, whatever keys are at hand. */
export function formFault(id: string, { adapter, baseUrl, authMode }: Provider): string | undefined {
  if (id === 'combo' || !/^[^\s/]+$/.test(id)) return 'Rename it: an id has no space or "/", and "combo" is taken.';
  if (![...ADAPTERS, 'azure'].includes(adapter)) {
    return `Roundtable has no "${adapter}" adapter. Use one of ${ADAPTERS.join(', ')}.`;
  }
  if (!/^https?:\/\/[^\s{}]+$/i.test(baseUrl) || !URL.canParse(baseUrl)) {
    return 'Its base URL must be a full address that starts with https:// or http://.';
  }
  return authMode === 'oauth' ? 'Roundtable cannot use its OAuth sign-in. Give it an API key.' : undefined;
}
