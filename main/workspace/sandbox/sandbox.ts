import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { bundled } from '../../codex/binary.ts';
import { paths } from '../../codex/paths.ts';
import type { Fence } from '../fence.ts';
import { holds, realPath, removeIfEmpty, statOf } from '../paths.ts';
import { findRepository } from '../repository.ts';
import { bubblewraps } from './bubblewrap.ts';
import type { Jail, Rule } from './confinement.ts';
import { cleanEnvironment, gitIdentity, searchPath, type Variables } from './environment.ts';
import { type Launch, shellArgv, start } from './process.ts';
import { Storage } from './storage.ts';
import { findToolchains, SYSTEM_FOLDERS, type Toolchains } from './toolchains.ts';

/** Codex's sandbox for Windows either refuses to limit what is read, or has been reported not to. */
const JAILS: Partial<Record<NodeJS.Platform, Jail['name'][]>> = { linux: ['bubblewrap'], darwin: ['codex'] };

export interface SandboxOptions {
  /** The data folder. */
  home: string;
  env: NodeJS.ProcessEnv;
  /** The kinds of sandbox to try, in place of this system's. */
  jails?: Jail['name'][];
}

interface LaunchRequest {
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
  readonly #storage: Storage;
  readonly #identities = new Map<string, Promise<Variables>>();
  /** How many commands rely on each empty `.git`. */
  readonly #placeholders = new Map<string, number>();
  #setup: Promise<Setup> | undefined;

  constructor(options: SandboxOptions) {
    this.#options = options;
    this.#storage = new Storage(join(realPath(options.home), 'sandbox'));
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
    const temporary = this.#storage.temporary(request.room);
    const cache = this.#storage.cache(fence.root);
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
    return this.#storage.forget(room);
  }

  #ready(): Promise<Setup> {
    this.#setup ??= (async () => {
      const { env } = this.#options;
      const home = realPath(paths(this.#options).hostHome);
      await this.#storage.tidy();
      const [folders, jail] = await Promise.all([searchPath(env, home), this.#findJail()]);
      const all = [...folders, dirname(bundled().rg)];
      return { jail, path: all.join(delimiter), toolchains: findToolchains(all, home) };
    })();
    return this.#setup;
  }

  /** The first that really runs a command and hides a file from it: a kernel or a container may forbid namespaces. */
  async #findJail(): Promise<Jail | undefined> {
    const { env, jails = JAILS[process.platform] ?? [] } = this.#options;
    const candidates = jails.includes('bubblewrap')
      ? bubblewraps(['/usr/bin/bwrap', bundled().bwrap].filter(existsSync))
      : [];
    if (jails.includes('codex'))
      candidates.push((await import('./codex-sandbox.ts')).codexSandbox(this.#storage.passing('codex')));
    const [root, temporary] = [this.#storage.passing('trial'), this.#storage.passing('trial-tmp')];
    writeFileSync(join(root, '..', 'hidden'), '');
    for (const jail of candidates) {
      const { argv, variables } = jail.wrap(
        { root, rules: [{ path: root, access: 'read' }], temporary, network: false },
        shellArgv('! (: < ../hidden)'),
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
