import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { holds, realPath, statOf } from '../paths.ts';
import type { Variables } from './environment.ts';

export const SYSTEM_FOLDERS = [
  '/usr',
  '/bin',
  '/sbin',
  '/lib',
  '/lib32',
  '/lib64',
  '/etc',
  '/opt',
  '/nix',
  '/snap',
  '/sys',
  '/Library/Developer',
  '/Library/Java',
  '/Applications/Xcode.app',
];

/** What an installation or a version manager keeps beside its programs. Its settings and credentials are not among them. */
const BESIDE_PROGRAMS = [
  ...['bin', 'lib', 'lib64', 'libexec', 'include', 'share', 'pyvenv.cfg'],
  ...['versions', 'version', 'installs', 'install', 'plugins', 'pyenv.d', 'rbenv.d', 'tools', 'conf', 'release', 'ssl'],
  ...['Cellar', 'opt'],
];

/** Managers that look for themselves in the home, which commands do not have: the folder on PATH, and how to tell them. */
const MANAGERS = [
  { onPath: '.cargo', variable: 'RUSTUP_HOME', folder: '.rustup', also: '.rustup' },
  { onPath: '.pyenv', variable: 'PYENV_ROOT', folder: '.pyenv' },
  { onPath: '.rbenv', variable: 'RBENV_ROOT', folder: '.rbenv' },
  { onPath: '.volta', variable: 'VOLTA_HOME', folder: '.volta' },
  { onPath: '.asdf', variable: 'ASDF_DATA_DIR', folder: '.asdf' },
  { onPath: '.local/share/mise', variable: 'MISE_DATA_DIR', folder: '.local/share/mise' },
  { onPath: '.local/bin', variable: 'PYTHONUSERBASE', folder: '.local' },
];

const PROGRAMS = /^(s?bin|shims)$/;

export interface Toolchains {
  /** What commands must be able to read for the programs on PATH to run. */
  paths: string[];
  variables: Variables;
}

export function findToolchains(searchPath: string[], home: string): Toolchains {
  const isSystem = (path: string) => SYSTEM_FOLDERS.some((folder) => holds(folder, path) && !holds(folder, home));
  const isNeeded = (path: string) => !isSystem(path) && !holds(path, home) && existsSync(path);

  const installationOf = (programs: string): string[] => {
    const prefix = dirname(programs);
    if (holds(prefix, home) || !PROGRAMS.test(basename(programs))) return [];
    // Programs keep their data, keys included, in ~/.local/share.
    if (prefix === join(home, '.local')) return [join(prefix, 'lib')];
    const isGo = existsSync(join(prefix, 'pkg', 'tool'));
    return isGo ? [prefix] : BESIDE_PROGRAMS.map((name) => join(prefix, name));
  };

  const folders = [...new Set(searchPath.flatMap(bothEnds))].filter(isNeeded);
  // pipx, uv and the like put links on PATH, to programs that are installed elsewhere.
  const linked = folders.flatMap(linkTargets).filter(isNeeded);
  const managers = MANAGERS.filter(({ onPath }) => folders.some((folder) => holds(join(home, onPath), folder)));
  const paths = [
    ...folders.flatMap((folder) => [folder, ...installationOf(folder)]),
    ...linked.flatMap((program) => [program, ...installationOf(dirname(program))]),
    ...managers.flatMap(({ also }) => (also ? join(home, also) : [])),
  ];
  const needed = [...new Set(paths)].filter(isNeeded);
  return {
    paths: needed.filter((path) => !needed.some((other) => other !== path && holds(other, path))),
    variables: Object.fromEntries(managers.map(({ variable, folder }) => [variable, join(home, folder)])),
  };
}

/** A link on PATH may lie in a workspace, where a seat can point it anywhere. So it is followed only to programs. */
function bothEnds(folder: string): string[] {
  if (!existsSync(folder)) return [];
  const [named, real] = [join(folder, '.'), realPath(folder)];
  return named === real || PROGRAMS.test(basename(real)) ? [named, real] : [];
}

function linkTargets(folder: string): string[] {
  const isProgram = (path: string) => statOf(path)?.isFile() && (statSync(path).mode & 0o111) !== 0;
  try {
    const links = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isSymbolicLink());
    return links
      .map(({ name }) => join(folder, name))
      .filter(existsSync)
      .map(realPath)
      .filter(isProgram);
  } catch {
    return [];
  }
}
