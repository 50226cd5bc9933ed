import { existsSync, mkdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { bundled } from '../../codex/binary.ts';
import { paths } from '../../codex/paths.ts';
import { hashOf } from '../../store/hash.ts';
import type { Fence } from '../fence.ts';
import { holds, realPath, removeIfEmpty, statOf } from '../paths.ts';
import { findRepository } from '../repository.ts';
import { bubblewraps } from './bubblewrap.ts';
import type { Jail, Rule } from './confinement.ts';
import { cleanEnvironment, gitIdentity, searchPath, type Variables } from './environment.ts';
import { type Launch, shellArgv, start } from './process.ts';
import { findToolchains, SYSTEM_FOLDERS, type Toolchains } from './toolchains.ts';

export interface SandboxOptions {
  /** The data folder. */
  home: string;
  env: NodeJS.ProcessEnv;
  /** The kinds of sandbox to try, in place of this system's. */
  jails?: Jail['name'][];
}

export interface LaunchRequest {
  room: string;
  fence: Fence;
  command: string;
  writable: boolean;
  network: boolean;
  git: boolean;
  readPaths: string[];
  /** The `.git` of each repository inside the workspace. */
  gitPaths: string[];
}

interface Setup {
  jail: Jail | undefined;
  path: string;
  toolchains: Toolchains;
}

/** Decides what a command can reach, and with which environment it runs. */
export class Sandbox {
  readonly #options: SandboxOptions;
  readonly #folder: string;
  readonly #identities = new Map<string, Promise<Variables>>();
  /** How many commands rely on each empty `.git`. */
  readonly #placeholders = new Map<string, number>();
  #setup: Promise<Setup> | undefined;

  constructor(options: SandboxOptions) {
    this.#options = options;
    this.#folder = join(realPath(options.home), 'sandbox');
  }

  /** Undefined where none works on this system. */
  async kind(): Promise<Jail['name'] | undefined> {
    return (await this.#ready()).jail?.name;
  }

  async prepare(request: LaunchRequest): Promise<Launch> {
    const { env } = this.#options;
    const { fence, network } = request;
    const { jail, path, toolchains } = await this.#ready();
    // This git runs outside the sandbox, so it must not be one that a seat could have written.
    const outside = path.split(delimiter).filter((folder) => !holds(fence.root, folder));
    const identity =
      this.#identities.get(fence.root) ?? gitIdentity({ ...env, PATH: outside.join(delimiter) }, fence.root);
    this.#identities.set(fence.root, identity);
    const temporary = this.#make('run', 'tmp', request.room);
    // As the commands' home it collects what package managers cache. One project cannot plant files for another.
    const cache = this.#make('cache', hashOf(fence.root).slice(0, 16));
    const variables = {
      ...cleanEnvironment(env, network),
      ...toolchains.variables,
      ...(await identity),
      ...{ PATH: path, HOME: cache, TMPDIR: temporary },
      ...(process.platform === 'win32' && {
        USERPROFILE: cache,
        APPDATA: cache,
        LOCALAPPDATA: cache,
        TEMP: temporary,
        TMP: temporary,
      }),
    };
    const launch = { argv: shellArgv(request.command), cwd: fence.root, env: variables, release() {} };
    if (!jail) return launch;

    const release = request.writable && !request.git ? this.#reserveGit(fence.root) : () => {};
    const rules = [
      ...rulesFor(request, toolchains),
      ...[cache, temporary].map((path): Rule => ({ path, access: 'write' })),
    ];
    const wrapped = jail.wrap({ root: fence.root, rules, temporary, network }, launch.argv);
    return { ...launch, argv: wrapped.argv, env: { ...variables, ...wrapped.variables }, release };
  }

  forget(room: string): Promise<void> {
    return rm(join(this.#folder, 'run', 'tmp', room), { recursive: true, force: true }).catch(() => {});
  }

  #ready(): Promise<Setup> {
    this.#setup ??= (async () => {
      const { env } = this.#options;
      const home = realPath(paths(this.#options).hostHome);
      // A folder that a command made unwritable stays behind, and does no harm.
      await rm(join(this.#folder, 'run'), { recursive: true, force: true }).catch(() => {});
      const [folders, jail] = await Promise.all([searchPath(env, home), this.#findJail()]);
      const all = [...folders, dirname(bundled().rg)];
      return { jail, path: all.join(delimiter), toolchains: findToolchains(all, home) };
    })();
    return this.#setup;
  }

  /** The first that really runs a command: a kernel or a container may forbid namespaces. */
  async #findJail(): Promise<Jail | undefined> {
    const { env, jails = [process.platform === 'linux' ? 'bubblewrap' : 'codex'] } = this.#options;
    const candidates = jails.includes('bubblewrap')
      ? bubblewraps(['/usr/bin/bwrap', bundled().bwrap].filter(existsSync))
      : [];
    if (jails.includes('codex'))
      candidates.push((await import('./codex-sandbox.ts')).codexSandbox(this.#make('run', 'codex')));
    const root = this.#make('run', 'trial');
    for (const jail of candidates) {
      const { argv, variables } = jail.wrap(
        { root, rules: [{ path: root, access: 'read' }], temporary: this.#make('run', 'tmp'), network: false },
        shellArgv('exit 0'),
      );
      const trial = { ...cleanEnvironment(env, false), PATH: env.PATH ?? env.Path, HOME: root, ...variables };
      if ((await start({ argv, cwd: root, env: trial, release() {} }, () => {}).exit) === 0) return jail;
    }
    return undefined;
  }

  /** Only what exists can be made read-only, and a new `.git` could hold hooks that the person's own git would run. */
  #reserveGit(root: string): () => void {
    const path = join(root, '.git');
    const users = this.#placeholders.get(path) ?? 0;
    try {
      if (users === 0) mkdirSync(path);
    } catch {
      return () => {};
    }
    this.#placeholders.set(path, users + 1);
    return () => {
      const left = (this.#placeholders.get(path) ?? 1) - 1;
      if (left > 0) this.#placeholders.set(path, left);
      else if (this.#placeholders.delete(path)) removeIfEmpty(path);
    };
  }

  #make(...names: string[]): string {
    const folder = join(this.#folder, ...names);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return folder;
  }
}

function rulesFor({ fence, writable, git, readPaths, gitPaths }: LaunchRequest, toolchains: Toolchains): Rule[] {
  const { root, home } = fence;
  const rule = (access: Rule['access']) => (path: string) => ({ path, access });
  const repository = findRepository(root);
  // A repository of the whole home holds the person's settings.
  const around = repository && repository.top !== home ? repository.gitPaths : [];
  const gits = [join(root, '.git'), ...around, ...gitPaths].filter((path) => statOf(path) && realPath(path) === path);
  const isInSystem = SYSTEM_FOLDERS.some((folder) => holds(folder, home) && folder !== home) && !holds(root, home);
  const readable = [...toolchains.paths, ...readPaths.filter(existsSync).map(realPath)];
  return [
    ...(isInSystem ? [home] : []).map(rule('none')),
    ...readable.filter((path) => !holds(root, path) || fence.isSecret(path)).map(rule('read')),
    { path: root, access: writable ? 'write' : 'read' },
    ...gits.map(rule(git ? 'write' : 'read')),
    ...fence.secrets().filter(statOf).map(rule('none')),
  ];
}
