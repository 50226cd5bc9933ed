import type { Detection } from '../contract/settings.ts';
import type { Source } from './providers.ts';
import { variableOf } from './secrets.ts';

/** The sign-in, and the keys in the environment, that are in use. */
export const detectCredentials = (sources: Source[]): Detection[] =>
  sources.flatMap(({ id, provider, preset, problem }): Detection[] => {
    if (problem || provider.disabled) return [];
    const found = { provider: id, inUse: true };
    if (provider.authMode === 'forward')
      return [{ ...found, kind: 'sign-in', name: 'Codex', detail: 'ChatGPT sign-in' }];
    const variable = variableOf(provider.apiKey ?? '');
    return variable ? [{ ...found, kind: 'key', name: preset?.name ?? id, detail: variable }] : [];
  });
