import { plural } from '../contract/format.ts';
import type { Detection } from '../contract/settings.ts';
import { listModels } from './discovery.ts';
import { hostOf, localServers } from './presets.ts';
import type { Source } from './providers.ts';
import { variableOf } from './secrets.ts';
import type { Settings } from './settings.ts';

const SERVER_TIMEOUT_MS = 1_500;

export async function detect(settings: Settings, env: NodeJS.ProcessEnv): Promise<Detection[]> {
  const sources = settings.directory.listedSources();
  return [...detectCredentials(sources), ...(await detectServers(settings, sources, env))];
}

/** The sign-in, and the keys in the environment, that are in use. */
const detectCredentials = (sources: Source[]): Detection[] =>
  sources.flatMap(({ id, provider, preset, problem }): Detection[] => {
    if (problem || provider.disabled) return [];
    const found = { provider: id, inUse: true };
    if (provider.authMode === 'forward')
      return [{ ...found, kind: 'sign-in', name: 'Codex', detail: 'ChatGPT sign-in' }];
    const variable = variableOf(provider.apiKey ?? '');
    return variable ? [{ ...found, kind: 'key', name: preset?.name ?? id, detail: variable }] : [];
  });

/** Asks each local preset's port for its models, with no key. Whatever else listens there gives no such list. */
async function detectServers(settings: Settings, sources: Source[], env: NodeJS.ProcessEnv): Promise<Detection[]> {
  const found = localServers(env).map(async ({ id, name, adapter, baseUrl }): Promise<Detection[]> => {
    const host = hostOf(baseUrl);
    const server = settings.trySource(id, { adapter, baseUrl });
    const models = await listModels(server, { env, timeoutMs: SERVER_TIMEOUT_MS }).catch(() => []);
    if (models.length === 0) return [];
    const added = sources.find(({ provider }) => hostOf(provider.baseUrl).replace('localhost', '127.0.0.1') === host);
    const detail = `${plural(models.length, 'model')} at ${host}`;
    return [{ kind: 'server', provider: added?.id ?? id, name, detail, inUse: added !== undefined }];
  });
  return (await Promise.all(found)).flat();
}
