import { existsSync, readdirSync, readFileSync, statfsSync } from 'node:fs';
import { join } from 'node:path';
import { dependencies } from '../../package.json';
import type { Api } from '../contract/api.ts';
import type { Account, Check } from '../contract/codex.ts';
import { describeBinary } from '../contract/codex-report.ts';
import { plural } from '../contract/format.ts';
import { messageOf } from '../contract/refusal.ts';
import type { Settings } from '../settings/settings.ts';
import type { Workspaces } from '../workspace/workspaces.ts';
import { seatCatalog } from './catalog.ts';
import type { Codex } from './codex.ts';
import type { OwnCodex } from './own-codex.ts';
import { readOwnConfig } from './own-config.ts';
import { type Place, paths } from './paths.ts';
import { probe, seatBinary } from './probe.ts';
import { PROVIDER } from './seal.ts';
import { isUnshared } from './sign-in.ts';

const PINNED = dependencies['@openai/codex'];
const LOW_DISK_BYTES = 500e6;

/** A check's words when all is well, and its warnings. It fails by throwing. */
type Finding = { detail?: string; warnings?: string[] };

interface Parts extends Place {
  api: Api;
  settings: Settings;
  codex: Codex;
  workspaces: Workspaces;
}

/** For a check that rests on a broken config.json, whose fault is told once, under Settings. */
const UNCHECKED = { warnings: ['Not checked until config.json is put right.'] };

/** Runs every check at once. `shell` says which Codex is the person's own. */
export function diagnose(parts: Parts, own: OwnCodex, shell: Place): Promise<Check[]> {
  const { home, api, settings, workspaces } = parts;
  settings.refresh();
  const checks: Record<string, () => Finding | Promise<Finding>> = {
    'Data folder': () => checkDataFolder(home),
    Settings: () => checkSettings(settings),
    Models: () => (settings.problem ? UNCHECKED : checkModels(settings)),
    'Sign-in': async () => checkSignIn(await api.call('codex.account', {})),
    'Codex for seats': () => checkSeatCodex(parts),
    Sandbox: async () => checkSandbox(await (await workspaces.sandbox()).kind()),
    'Your own Codex': () => checkOwnCodex(shell, own, settings),
    Delegation: () => (settings.problem ? UNCHECKED : checkDelegation(parts)),
  };
  return Promise.all(
    Object.entries(checks).map(async ([name, run]): Promise<Check> => {
      try {
        const { detail, warnings = [] } = await run();
        const status = warnings.length > 0 ? 'warning' : 'ok';
        return { name, status, detail: [detail ?? [], warnings].flat().join('\n') };
      } catch (error) {
        return { name, status: 'failed', detail: messageOf(error) };
      }
    }),
  );
}

function checkDataFolder(home: string): Finding {
  const { bavail, bsize } = statfsSync(home);
  const low = bavail * bsize < LOW_DISK_BYTES;
  return { detail: home, warnings: low ? ['Its disk is nearly full. Rooms stop when they cannot save.'] : [] };
}

function checkSettings(settings: Settings): Finding {
  if (settings.problem) throw new Error(settings.problem);
  const detail = existsSync(settings.path) ? settings.path : 'No config.json yet, so the defaults apply.';
  return { detail, warnings: settings.warnings };
}

function checkModels(settings: Settings): Finding {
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

function checkSignIn(account: Account): Finding {
  const { detail } = account;
  return isUnshared(account) ? { detail: 'Seats have no sign-in.', warnings: [detail] } : { detail };
}

/** Starts the seats' Codex, which proves that it takes the seal and the catalog. */
async function checkSeatCodex(place: Parts): Promise<Finding> {
  const { settings, codex } = place;
  const binary = await probe(place, seatBinary(place.env, settings.config.codexPath));
  const detail = describeBinary(binary);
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

function checkSandbox(kind: string | undefined): Finding {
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

async function checkOwnCodex(place: Place, own: OwnCodex, settings: Settings): Promise<Finding> {
  const { ownHome, ownConfig } = paths(place);
  const connection = own.connection();
  if (own.recovery?.ok === false) throw new Error(own.recovery.text);
  const { table, marked } = readOwnConfig(ownConfig);
  if (table.model_provider === PROVIDER) {
    throw new Error(`${ownConfig} points at Roundtable in lines that lost their mark. Remove those that name it.`);
  }
  if (marked && !connection.connected) {
    throw new Error(`${ownConfig} was connected from another data folder. \`roundtable disconnect\` undoes that.`);
  }
  const state =
    own.recovery?.text ?? (connection.connected ? `Connected through ${connection.file}.` : 'Not connected.');
  if (settings.problem) return { detail: state, ...UNCHECKED };
  const { binary, notes } = await own.catalog(place);
  // Codex's picker saves its choice, which outlasts the connection.
  const routed = settings.models().some(({ id }) => id === table.model && id.includes('/'));
  const stranded = routed && !connection.connected && table.model_provider === undefined;
  return {
    detail: `${describeBinary(binary)}\n${state}`,
    warnings: [
      ...new Set([...notes, ...connection.notes]),
      ...(stranded
        ? [`${ownConfig} sets model to ${table.model}, which a plain \`codex\` gets only while connected.`]
        : []),
      ...rolesThatCodexSkips(join(ownHome, 'agents')),
    ],
  };
}

async function checkDelegation({ api, settings }: Parts): Promise<Finding> {
  const { warnings } = await api.call('delegation.get', {});
  return { detail: `Surface: ${settings.config.multiAgentMode ?? 'default'}.`, warnings };
}
