import { existsSync, readdirSync, readFileSync, statfsSync } from 'node:fs';
import { join } from 'node:path';
import { dependencies } from '../../package.json';
import type { Account, Check } from '../contract/codex.ts';
import { plural } from '../contract/format.ts';
import { messageOf } from '../contract/refusal.ts';
import type { Settings } from '../settings/settings.ts';
import { seatCatalog } from './catalog.ts';
import type { Codex } from './codex.ts';
import type { OwnCodex } from './own-codex.ts';
import { readOwnConfig } from './own-config.ts';
import { type Place, paths } from './paths.ts';
import { probe, seatBinary } from './probe.ts';
import { PROVIDER } from './seal.ts';

const PINNED = dependencies['@openai/codex'];
const LOW_DISK_BYTES = 500e6;

/** A check's words when all is well, and its warnings. It fails by throwing. */
type Finding = { detail: string; warnings?: string[] };
type Examination = () => Finding | Promise<Finding>;

/** Runs every check at once, and reports them in the order given. */
export function examine(examinations: Record<string, Examination>): Promise<Check[]> {
  return Promise.all(
    Object.entries(examinations).map(async ([name, run]): Promise<Check> => {
      try {
        const { detail, warnings = [] } = await run();
        return { name, status: warnings.length > 0 ? 'warning' : 'ok', detail: [detail, ...warnings].join('\n') };
      } catch (error) {
        return { name, status: 'failed', detail: messageOf(error) };
      }
    }),
  );
}

export function checkDataFolder(home: string): Finding {
  const { bavail, bsize } = statfsSync(home);
  const low = bavail * bsize < LOW_DISK_BYTES;
  return { detail: home, warnings: low ? ['Its disk is nearly full. Rooms stop when they cannot save.'] : [] };
}

export function checkSettings(settings: Settings): Finding {
  settings.refresh();
  if (settings.problem) throw new Error(settings.problem);
  return { detail: existsSync(settings.path) ? settings.path : 'No config.json yet, so the defaults apply.' };
}

export function checkModels(settings: Settings): Finding {
  const warnings = [...settings.directory.sources.values()].flatMap(({ id, origin, provider, problem }) =>
    problem && origin === 'config' && !provider.disabled ? `Provider "${id}": ${problem}` : [],
  );
  const count = `${plural(settings.models().length, 'model')}.`;
  try {
    return { detail: `${count} The default is ${settings.defaultModel()}.`, warnings };
  } catch (error) {
    return { detail: count, warnings: [...warnings, messageOf(error)] };
  }
}

export function checkSignIn({ kind, detail }: Account): Finding {
  const unshared = kind === 'keyring' || kind === 'unlinkable';
  return unshared ? { detail: 'Seats have no sign-in.', warnings: [detail] } : { detail };
}

/** Starts the seats' Codex, which proves that it takes the seal and the catalog. */
export async function checkSeatCodex(place: Place, settings: Settings, codex: Codex): Promise<Finding> {
  const binary = await probe(place, seatBinary(place.env, settings.config.codexPath));
  const detail = `${binary.version} (${binary.source}) at ${binary.path}`;
  const { codexHome } = paths(place);
  const warnings = [
    ...(binary.version === PINNED ? [] : [`Seats are tested only on Codex ${PINNED}.`]),
    ...seatCatalog(binary, settings.config, settings.models()).notes,
    ...['AGENTS.md', 'AGENTS.override.md']
      .filter((name) => existsSync(join(codexHome, name)))
      .map((name) => `${join(codexHome, name)} joins the prompt of every seat.`),
  ];
  try {
    const server = await codex.server();
    // Its warnings follow its first answer, so they have arrived by the second.
    await server.request('thread/unsubscribe', { threadId: crypto.randomUUID() });
    return { detail, warnings: [...warnings, ...server.warnings] };
  } catch (error) {
    throw new Error([detail, ...warnings, messageOf(error)].join('\n'));
  }
}

export function checkSandbox(kind: string | undefined): Finding {
  if (kind) return { detail: `Commands run in ${kind === 'codex' ? "Codex's sandbox" : kind}.` };
  const fix = process.platform === 'linux' ? ' Install bubblewrap, or allow unprivileged user namespaces.' : '';
  return { detail: 'None works on this system.', warnings: [`Commands run unconfined, once you approve.${fix}`] };
}

function rolesThatCodexSkips(folder: string): string[] {
  return (existsSync(folder) ? readdirSync(folder) : [])
    .map((name) => join(folder, name))
    .filter((file) => file.endsWith('.toml') && /^\s*model_fallback\s*=/m.test(readFileSync(file, 'utf8')))
    .map((file) => `Codex skips ${file} over its model_fallback line. Move that to subagentModelFallbackByModel.`);
}

export async function checkOwnCodex(place: Place, own: OwnCodex): Promise<Finding> {
  const { ownHome, ownConfig } = paths(place);
  const connection = own.connection();
  if (!connection.connected && own.recovery?.ok === false) throw new Error(own.recovery.text);
  const { table, marked } = readOwnConfig(ownConfig);
  if (table.model_provider === PROVIDER) {
    throw new Error(`${ownConfig} points at Roundtable in lines that lost their mark. Remove those that name it.`);
  }
  if (marked && !connection.connected) {
    throw new Error(`${ownConfig} was connected from another data folder. \`roundtable disconnect\` undoes that.`);
  }
  const { binary, notes } = await own.catalog(place);
  const state = connection.connected
    ? `Connected through ${connection.file}.`
    : (own.recovery?.text ?? 'Not connected.');
  return {
    detail: `${binary.version} (${binary.source}) at ${binary.path}\n${state}`,
    warnings: [...new Set([...notes, ...connection.notes]), ...rolesThatCodexSkips(join(ownHome, 'agents'))],
  };
}
