import { lstatSync, readlinkSync, realpathSync, rmdirSync, type Stats } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';

/** True for the folder itself too. Both paths are absolute and real. */
export const holds = (folder: string, path: string): boolean =>
  path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);

export const slashed = (root: string, path: string): string => relative(root, path).replaceAll(sep, '/');

const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

/** Electron passes an `.asar` file off as a folder, for the sake of its own code. In a project it is a file like any. */
export function onDisk<Result>(work: () => Result): Result {
  Object.assign(process, { noAsar: true });
  try {
    return work();
  } finally {
    Object.assign(process, { noAsar: false });
  }
}

/** Undefined where nothing can be seen at the path, whatever the cause. */
export function statOf(path: string): Stats | undefined {
  try {
    return onDisk(() => lstatSync(path, { throwIfNoEntry: false }));
  } catch {
    return undefined;
  }
}

/** Where a path leads, also when its end does not exist yet or is a dangling link. */
export function realPath(path: string): string {
  try {
    return onDisk(() => realpathSync.native(path));
  } catch (error) {
    if (codeOf(error) === 'ELOOP' || dirname(path) === path) throw error;
    const folder = realPath(dirname(path));
    const end = join(folder, basename(path));
    return statOf(end)?.isSymbolicLink() ? realPath(resolve(folder, readlinkSync(end))) : end;
  }
}

export function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // It holds something, or is gone.
  }
}
