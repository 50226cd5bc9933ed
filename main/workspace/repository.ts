import { readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { realPath, statOf } from './paths.ts';

interface Repository {
  /** The top of the working tree. */
  top: string;
  /** Its `.git`, and the folders that it leads to in a worktree or a submodule. */
  gitPaths: string[];
  /** The folder that all worktrees share. */
  common: string;
  head: string;
}

/** The text of a small plain file, or ''. */
export function smallFile(path: string): string {
  const stats = statOf(path);
  try {
    return stats?.isFile() && stats.size < 1024 * 1024 ? readFileSync(path, 'utf8') : '';
  } catch {
    return '';
  }
}

/** The repository that holds a folder, as gitrepository-layout describes it. Starts no process. */
export function findRepository(folder: string): Repository | undefined {
  const dotGit = join(folder, '.git');
  const pointer = /^gitdir: (.+)/.exec(smallFile(dotGit))?.[1];
  const own = pointer ? realPath(resolve(folder, pointer.trim())) : dotGit;
  const head = smallFile(join(own, 'HEAD')).trim();
  const common = head && realPath(resolve(own, smallFile(join(own, 'commondir')).trim()));
  if (head && statOf(join(common, 'objects'))) {
    return { top: folder, gitPaths: [...new Set([dotGit, own, common])], common, head };
  }
  return dirname(folder) === folder ? undefined : findRepository(dirname(folder));
}
