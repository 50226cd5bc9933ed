import { existsSync, readlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { holds, realPath, statOf } from '../paths.ts';
import { inOrder, type Jail, type Rule } from './confinement.ts';
import { SYSTEM_FOLDERS } from './toolchains.ts';

const ISOLATION = ['--unshare-all', '--die-with-parent', '--new-session', '--cap-drop', 'ALL'];

/** Codex's copy leaves SIGPIPE ignored, which upsets every `| head`. An older `env` has no way to restore it. */
export const bubblewraps = (programs: string[]): Jail[] =>
  programs.flatMap((program) => [
    bubblewrap(program, ['/usr/bin/env', '--default-signal=PIPE']),
    bubblewrap(program, []),
  ]);

function bubblewrap(program: string, prefix: string[]): Jail {
  const folders = SYSTEM_FOLDERS.filter((path) => statOf(path)?.isDirectory());
  const links = SYSTEM_FOLDERS.filter((path) => statOf(path)?.isSymbolicLink());
  const base = [
    ...links.flatMap((path) => ['--symlink', readlinkSync(path), path]),
    '--proc',
    '/proc',
    '--dev',
    '/dev',
  ];
  return {
    name: 'bubblewrap',
    wrap({ root, rules, temporary, network }, argv) {
      // Where systemd or WSL resolves names, this is a link into /run or /mnt.
      const resolver = network && existsSync('/etc/resolv.conf') ? [realPath('/etc/resolv.conf')] : [];
      const system = [...folders, ...resolver].map((path): Rule => ({ path, access: 'read' }));
      const all = inOrder([...system, ...rules.filter(({ path }) => path !== temporary)]);
      const ownsTmp = all.some(({ path }) => holds(path, '/tmp'));
      // What is mounted below /tmp gets a floor of its own, which no command can swap for a link.
      const floors = new Set(all.flatMap(({ path }) => /^\/tmp\/[^/]+(?=\/)/.exec(path) ?? []));
      const tmp = ownsTmp ? [] : ['--bind', temporary, '/tmp', ...[...floors].flatMap((path) => ['--tmpfs', path])];
      return {
        argv: [
          program,
          ...ISOLATION,
          ...(network ? ['--share-net'] : []),
          ...tmp,
          ...mounts(all),
          ...base,
          '--chdir',
          root,
          '--',
          ...prefix,
          ...argv,
        ],
        variables: { TMPDIR: '/tmp' },
      };
    },
  };
}

function mounts(rules: Rule[]): string[] {
  const args: string[] = [];
  const mounted: Rule[] = [];
  for (const rule of rules) {
    const { path, access } = rule;
    const outer = mounted.findLast((other) => holds(other.path, path));
    if (access === (outer?.access ?? 'none')) continue;
    if (outer?.access === 'write') {
      // A mount point cannot be renamed, so no command can move a guarded path out from under its rule.
      for (const folder of foldersBetween(outer.path, path)) {
        args.push('--bind', folder, folder);
        mounted.push({ path: folder, access: 'write' });
      }
    }
    if (access !== 'none') args.push(access === 'write' ? '--bind' : '--ro-bind-try', path, path);
    else args.push(...(statOf(path)?.isDirectory() ? ['--tmpfs', path] : ['--ro-bind', '/dev/null', path]));
    mounted.push(rule);
  }
  return args;
}

function foldersBetween(outer: string, path: string): string[] {
  const folder = dirname(path);
  return folder === outer ? [] : [...foldersBetween(outer, folder), folder];
}
