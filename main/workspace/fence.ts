import { readdirSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { paths } from '../codex/paths.ts';
import { Refusal } from '../contract/refusal.ts';
import { holds, realPath, slashed, statOf } from './paths.ts';

/** The entries of a home in which programs keep their keys. */
const SETTINGS = /^(\.|Library$|AppData$)/;
const WINDOWS_DEVICE = /(^|[\\/])(con|prn|aux|nul|com\d|lpt\d)(\.|$)|..:/i;

export interface Place {
  absolute: string;
  /** From the workspace, with forward slashes. */
  path: string;
}

/** What seats may reach: the workspace, less any folder in it that holds keys. */
export class Fence {
  readonly root: string;
  readonly home: string;
  readonly #keyFolders: string[];

  constructor(root: string, dataFolder: string, env: NodeJS.ProcessEnv) {
    this.root = realPath(root);
    const { hostHome, ownHome } = paths({ home: dataFolder, env });
    this.home = realPath(hostHome);
    this.#keyFolders = [dataFolder, ownHome].map((path) => realPath(resolve(path)));
  }

  /** What stays out of sight even where a folder around it is in reach. */
  secrets(): string[] {
    const settings = holds(this.root, this.home) ? readdirSync(this.home).filter((name) => SETTINGS.test(name)) : [];
    return [...this.#keyFolders, ...settings.map((name) => realPath(join(this.home, name)))];
  }

  isSecret(path: string): boolean {
    if (this.#keyFolders.some((folder) => holds(folder, path) && !this.#isAround(folder))) return true;
    if (!holds(this.root, this.home) || !holds(this.home, path)) return false;
    return SETTINGS.test(slashed(this.home, path).split('/')[0] ?? '');
  }

  /** Where a seat's path really leads. With `follow` off, a link at its end stands for itself. */
  locate(given: string, { follow = true } = {}): Place {
    if (given.includes('\0')) throw new Refusal('A path cannot hold a NUL character.');
    if (process.platform === 'win32' && WINDOWS_DEVICE.test(given)) {
      throw new Refusal(`${given} names a device or a stream on Windows. Choose another name.`);
    }
    if (!statOf(this.root)) throw new Refusal(`The workspace ${this.root} is missing. Ask the person to locate it.`);
    const named = resolve(this.root, given);
    const absolute = follow ? realPath(named) : join(realPath(dirname(named)), basename(named));
    if (!holds(this.root, absolute) || /^~[\\/]/.test(given)) {
      throw new Refusal(`${given} leads outside the workspace. Use a path inside it, such as src/index.ts.`);
    }
    if (
      this.isSecret(absolute) ||
      this.secrets().some((secret) => holds(secret, absolute) && !this.#isAround(secret))
    ) {
      throw new Refusal(`${given} is among the person's keys and settings, which no seat can reach.`);
    }
    return { absolute, path: absolute.slice(this.root.length).split(sep).filter(Boolean).join('/') };
  }

  /** A scratch workspace lies inside the data folder, and is no secret for that. */
  #isAround(folder: string): boolean {
    return folder !== this.root && holds(folder, this.root);
  }
}

/** File systems that ignore case, or Windows' trailing dots and short names, have more spellings of `.git`. */
export const isInGit = (path: string): boolean => /(^|\/)(\.git[. ]*|git~1)(\/|:|$)/i.test(path);
