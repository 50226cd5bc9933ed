import { accessSync, constants, existsSync, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { messageOf, Refusal } from '../contract/refusal.ts';
import { type Place, paths } from './paths.ts';
import { addMarked, isTaken, parseToml, removeMarked, type TomlValue } from './toml-edit.ts';

/** Dotted keys of Codex's config, with their values. */
export type Keys = Record<string, TomlValue>;

/** Where one run of Codex works, and its `--profile`. */
export interface Run {
  cwd?: string;
  profile?: string;
}

/** What connection.json holds. */
interface Edit {
  file: string;
  /** The file was not there before. */
  created: boolean;
  /** Its permissions before it held a token. */
  mode?: number;
}

const PRIVATE = 0o600;
const SUBAGENT_DEFAULTS = ['agents.default_subagent_model', 'agents.default_subagent_reasoning_effort'];

function readText(file: string): string {
  if (!existsSync(file)) return '';
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(file));
  } catch (error) {
    throw new Refusal(`Could not read ${file} as UTF-8 (${messageOf(error)}). Put that right first.`);
  }
}

/** The person's config.toml, without any lines of ours. */
export function readOwnConfig(file: string) {
  const whole = readText(file);
  const text = removeMarked(whole);
  try {
    return { text, table: parseToml(text), marked: text !== whole };
  } catch (error) {
    // Its message goes on to quote the file, which may hold a secret.
    const cause = messageOf(error).split('\n')[0];
    throw new Refusal(`${file}, line ${(error as { line?: number }).line}: ${cause}. Put that right first.`);
  }
}

/** The folders whose `.codex` holds a project's settings: from `cwd` up to its repository's root, if it has one. */
function projectFolders(cwd: string): string[] {
  const folders: string[] = [];
  for (let folder = cwd; folder !== folders.at(-1); folder = dirname(folder)) {
    folders.push(folder);
    if (existsSync(join(folder, '.git'))) return folders;
  }
  return [cwd];
}

/** Whether the person's config, the profile or the project chooses the model. A broken file is Codex's to report. */
export function namesModel(place: Place, { cwd, profile }: Run): boolean {
  const { ownHome, ownConfig } = paths(place);
  const files = [
    ownConfig,
    ...(profile ? [join(ownHome, `${profile}.config.toml`)] : []),
    ...(cwd ? projectFolders(cwd) : []).map((folder) => join(folder, '.codex', 'config.toml')),
  ];
  return files.some((file) => {
    try {
      return readOwnConfig(file).table.model !== undefined;
    } catch {
      return false;
    }
  });
}

/** Leaves out the keys that the person has set, since their own values win. */
export function yieldToOwn(file: string, keys: Keys): { keys: Keys; notes: string[] } {
  const { table } = readOwnConfig(file);
  // A model of theirs with an effort of ours may not go together.
  const theirs = (key: string) =>
    (SUBAGENT_DEFAULTS.includes(key) ? SUBAGENT_DEFAULTS : [key]).find((other) => isTaken(table, other));
  const conflicts = new Set(Object.keys(keys).flatMap((key) => theirs(key) ?? []));
  return {
    keys: Object.fromEntries(Object.entries(keys).filter(([key]) => !theirs(key))),
    notes: [...conflicts].map((key) => `${file} decides ${key} itself, so Roundtable's setting does not apply there.`),
  };
}

function save(file: string, text: string, mode: number | undefined): void {
  if (text === readText(file)) return;
  try {
    // A rename would get past a file that was made read-only on purpose.
    if (existsSync(file)) accessSync(file, constants.W_OK);
    mkdirSync(dirname(file), { recursive: true });
    writeFileAtomic.sync(file, text, { mode });
  } catch (error) {
    throw new Refusal(`Could not write ${file} (${messageOf(error)}). \`roundtable codex\` needs no edit to it.`);
  }
}

function lastEdit(place: Place): Edit | undefined {
  const { connection } = paths(place);
  return existsSync(connection) ? JSON.parse(readFileSync(connection, 'utf8')) : undefined;
}

/** Makes `keys` our lines in the person's config.toml: all of them, or none. */
export function applyEdits(place: Place, keys: Keys): void {
  const { ownConfig: file, connection } = paths(place);
  const own = readOwnConfig(file);
  const taken = Object.keys(keys).filter((key) => isTaken(own.table, key));
  const instead = 'Nothing was changed. `roundtable codex` needs no edit to it.';
  if (taken.length > 0) throw new Refusal(`${file} sets ${taken.join(' and ')}: remove that to connect. ${instead}`);

  let { text } = own;
  for (const [key, value] of Object.entries(keys).toReversed()) {
    const edited = addMarked(text, key, value);
    if (edited === null) throw new Refusal(`${file} has an inline table where ${key} belongs. ${instead}`);
    text = edited;
  }
  const edit = lastEdit(place);
  if (edit?.file !== file) {
    undoEdits(place);
    mkdirSync(dirname(connection), { recursive: true, mode: 0o700 });
    const mode = statSync(file, { throwIfNoEntry: false })?.mode;
    writeFileAtomic.sync(connection, JSON.stringify({ file, created: mode === undefined, mode } satisfies Edit));
  }
  // Our lines hold a token, with which any user of this machine could spend the person's keys.
  save(file, text, PRIVATE);
}

/** Takes our lines out of the file that we last edited, else out of `otherwise`. Returns the file, if it changed. */
export function undoEdits(place: Place, otherwise?: string): string | undefined {
  const { file = otherwise, created = false, mode } = lastEdit(place) ?? {};
  if (!file) return undefined;
  const before = readText(file);
  const text = removeMarked(before);
  if (created && text === '') rmSync(file, { force: true });
  else save(file, text, mode);
  rmSync(paths(place).connection, { force: true });
  return text === before ? undefined : file;
}
