import { readdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { parse } from 'smol-toml';
import { paths } from '../codex/paths.ts';
import type { Config } from '../contract/config.ts';
import { entryOf } from '../contract/objects.ts';
import type { Settings } from '../settings/settings.ts';
import type { Catalog } from './policy/decide.ts';
import type { RequestFacts } from './policy/facts.ts';
import { inForce } from './policy/room.ts';

/** The `model_fallback` lines of the roles on this model. A role that cannot be read is Codex's to report. */
async function roleChain(folder: string, model: string): Promise<string[]> {
  const chainIn = async (name: string) => {
    const role = parse(await readFile(join(folder, name), 'utf8'));
    return role.model === model ? [role.model_fallback].flat().filter((id) => typeof id === 'string') : [];
  };
  const names = (await readdir(folder).catch(() => [])).filter((name) => name.endsWith('.toml')).sort();
  return (await Promise.all(names.map((name) => chainIn(name).catch(() => [])))).flat();
}

/** The settings as they bind one caller: with its room's own, or for the person's own Codex with its roles' chains. */
export async function catalogFor(
  { settings, env }: { settings: Settings; env: NodeJS.ProcessEnv },
  { seat, subagent, model }: Pick<RequestFacts, 'seat' | 'subagent' | 'model'>,
  room: string | undefined,
): Promise<Catalog> {
  const under = (config: Config): Catalog => ({
    config,
    models: () => settings.models(),
    model: (id) => settings.model(id),
    provider: (id) => settings.provider(id),
  });
  if (seat && room) return under(inForce(settings.config, room));
  if (seat || !subagent) return settings;
  const fromRoles = await roleChain(join(paths({ home: dirname(settings.path), env }).ownHome, 'agents'), model);
  const chain = [...(entryOf(settings.config.subagentModelFallbackByModel, model) ?? []), ...fromRoles];
  return under({ ...settings.config, subagentModelFallbackByModel: { [model]: chain } });
}
