import { execFile } from 'node:child_process';
import { mkdir, readFile, realpath, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import which from 'which';
import writeFileAtomic from 'write-file-atomic';
import type { CodexBinary } from '../contract/codex.ts';
import { messageOf, Refusal } from '../contract/refusal.ts';
import { hashOf } from '../store/hash.ts';
import { bundled, vendored } from './binary.ts';
import type { CatalogEntry } from './catalog.ts';
import { sealedEnvironment } from './environment.ts';
import { type Place, paths } from './paths.ts';

const PROBE_DEADLINE_MS = 20_000;

const FIXES: Partial<Record<CodexBinary['source'], string>> = {
  bundled: 'Install Roundtable again.',
  PATH: 'Set codexPath to the native program, codex or codex.exe.',
};

export type Choice = Pick<CodexBinary, 'path' | 'source'>;

/** What one executable says of itself. */
export interface Probe extends CodexBinary {
  /** The flags that can be set without a warning. */
  features: string[];
  models: CatalogEntry[];
}

export const digest = (text: string): string => hashOf(text).slice(0, 16);

function configured(env: NodeJS.ProcessEnv, codexPath: string | undefined): Choice | undefined {
  if (codexPath?.trim()) return { path: codexPath.trim(), source: 'codexPath' };
  return env.CODEX_CLI_PATH?.trim() ? { path: env.CODEX_CLI_PATH.trim(), source: 'CODEX_CLI_PATH' } : undefined;
}

const onPath = (env: NodeJS.ProcessEnv, name: string) => which.sync(name, { path: env.PATH, nothrow: true });

/** The Codex that seats run on. */
export const seatBinary = (env: NodeJS.ProcessEnv, codexPath: string | undefined): Choice =>
  configured(env, codexPath) ?? { path: bundled().codex, source: 'bundled' };

/** The Codex that the person runs. */
export function ownBinary(env: NodeJS.ProcessEnv, codexPath: string | undefined): Choice {
  const installed = onPath(env, 'codex');
  return configured(env, codexPath) ?? (installed ? { path: installed, source: 'PATH' } : seatBinary(env, codexPath));
}

/** npm's launchers need a Node on the PATH, or a shell, and would stand between us and the process. */
async function nativePath(place: Place, name: string): Promise<string> {
  const expanded = name.replace(/^~(?=[\\/])/, () => paths(place).hostHome);
  const path = resolve(onPath(place.env, expanded) ?? expanded);
  const real = await realpath(path);
  if (!/\bcodex\.(js|cmd|ps1)$/i.test(real)) return path;
  try {
    return vendored(real).codex;
  } catch {
    throw new Error('it is a launcher, with no native program in the place where npm puts it');
  }
}

function parseFeatures(table: string): string[] {
  return table
    .split('\n')
    .map((row) => row.trim().split(/\s{2,}/))
    .flatMap(([name, stage]) =>
      name && stage && !name.includes('.') && stage !== 'removed' && stage !== 'deprecated' ? [name] : [],
    );
}

/** The output of a short Codex command, which sees nobody's config.toml and no key. */
export async function runCodex(place: Place, path: string, args: string[]): Promise<string> {
  const { probes, hostHome } = paths(place);
  const env = sealedEnvironment(place.env, probes, hostHome);
  const options = { env, cwd: probes, timeout: PROBE_DEADLINE_MS, maxBuffer: Infinity, windowsHide: true };
  try {
    return (await promisify(execFile)(path, args, options)).stdout;
  } catch (error) {
    // Node's own message quotes the arguments, which may hold a token.
    const { stderr = '', code, killed } = error as { stderr?: string; code?: string | number; killed?: boolean };
    const said = stderr.replace(/^WARNING: .*/gm, '').trim();
    throw new Error(killed ? 'it gave no answer in time' : said.slice(0, 500) || `it ended with ${code}`);
  }
}

async function ask(place: Place, path: string): Promise<Omit<Probe, keyof Choice>> {
  const run = (...args: string[]) => runCodex(place, path, args);
  const version = (await run('--version')).match(/^codex\S* (\d+\.\d+\.\d+\S*)/)?.[1];
  if (!version) throw new Error('it does not give a Codex version');
  const [features, catalog] = await Promise.all([run('features', 'list'), run('debug', 'models', '--bundled')]);
  return { version, features: parseFeatures(features), models: JSON.parse(catalog).models };
}

/** Asks the executable once, and remembers its answers for as long as it is the same file. */
export async function probe(place: Place, { path: name, source }: Choice): Promise<Probe> {
  const { probes } = paths(place);
  await mkdir(probes, { recursive: true, mode: 0o700 });
  try {
    const path = await nativePath(place, name);
    const { ino, size, mtimeMs, ctimeMs } = await stat(path);
    const cache = join(probes, `${digest(path)}.json`);
    const identity = [ino, size, mtimeMs, ctimeMs].join();
    let known = await readFile(cache, 'utf8')
      .then(JSON.parse)
      .catch(() => null);
    if (known?.identity !== identity) {
      known = { identity, answers: await ask(place, path) };
      await writeFileAtomic(cache, JSON.stringify(known), { fsync: false });
    }
    return { ...known.answers, path, source };
  } catch (error) {
    const cause =
      (error as NodeJS.ErrnoException).code === 'ENOENT' ? 'there is no such file' : messageOf(error).trim();
    throw new Refusal(
      `Could not run Codex at ${name}: ${cause}. ${FIXES[source] ?? `Correct ${source}, or leave it out.`}`,
    );
  }
}
