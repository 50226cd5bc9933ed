export const baseName = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path;

/** The last two parts of a path, which is enough to know a project by. */
export const shortPath = (path: string): string => path.replace(/^.+([\\/][^\\/]+[\\/][^\\/]+)$/, '…$1');

/** `path` as seen from `root`; undefined where it lies outside. */
export function relativeTo(root: string, path: string): string | undefined {
  return path.startsWith(root) && /[\\/]/.test(path.charAt(root.length)) ? path.slice(root.length + 1) : undefined;
}
