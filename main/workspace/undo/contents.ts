import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  type Stats,
  writeFileSync,
} from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { Refusal } from '../../contract/refusal.ts';
import { hashOf } from '../../store/hash.ts';
import { FILE_BYTES } from '../limits.ts';
import { onDisk, realPath, statOf } from '../paths.ts';
import type { Pace } from './pace.ts';

/** What is at a path, as text that is equal where the content is: `kind mode size content`. Null for nothing. */
export type State = string | null;

interface Parts {
  /** `unkept` is a file that is too large, or that cannot be read. */
  kind: 'file' | 'link' | 'folder' | 'unkept';
  mode: number;
  size: number;
  /** A file's hash, or a link's target. */
  content: string;
}

export function partsOf(state: string): Parts {
  const [kind, mode = '', size, ...content] = state.split(' ');
  return {
    kind: kind as Parts['kind'],
    mode: Number.parseInt(mode, 8),
    size: Number(size),
    content: content.join(' '),
  };
}

export const folderState = (mode: number): string => `folder ${mode.toString(8)} 0`;

export const kindOf = (state: State): Parts['kind'] | null => (state === null ? null : partsOf(state).kind);

/** The bytes of every file that a checkpoint holds, each stored once under its hash. */
export class Contents {
  readonly #folder: string;
  /** While a sweep runs, what has been kept since it began. */
  #spared: Set<string> | undefined;
  /** Bytes stored since the last sweep. */
  growth = 0;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** The state of a path, with its content kept. A path that only a link or another spelling leads to has none. */
  capture(path: string): State {
    const stats = statOf(path);
    const exact = stats?.isSymbolicLink() ? dirname(path) : path;
    return stats && realPath(exact) === exact ? this.captureListed(path, stats) : null;
  }

  /** For a path that was just found in its folder. */
  captureListed(path: string, stats: Stats): State {
    const mode = (stats.mode & 0o7777).toString(8);
    if (stats.isDirectory()) return folderState(stats.mode & 0o7777);
    if (stats.isSymbolicLink()) return `link 0 0 ${readlinkSync(path)}`;
    if (!stats.isFile()) return null;
    const bytes = stats.size > FILE_BYTES ? undefined : readIfAllowed(path);
    return bytes
      ? `file ${mode} ${bytes.length} ${this.#keep(bytes)}`
      : `unkept ${mode} ${stats.size} ${stats.mtimeMs}`;
  }

  read(hash: string): Buffer {
    const bytes = readIfAllowed(this.#pathOf(hash));
    if (bytes && hashOf(bytes) === hash) return bytes;
    throw new Refusal(`The checkpoint's copy is missing or damaged in ${this.#folder}.`);
  }

  get sweptAt(): number {
    return statOf(join(this.#folder, 'swept'))?.mtimeMs ?? 0;
  }

  /** Deletes every content that none of the states names. One sweep at a time. */
  async sweep(states: Iterable<State>, pace: Pace): Promise<void> {
    if (!existsSync(this.#folder)) return;
    const spared = new Set<string>();
    this.#spared = spared;
    this.growth = 0;
    try {
      await pace.each(states, (state) => state && spared.add(partsOf(state).content));
      for (const shelf of readdirSync(this.#folder, { withFileTypes: true }).filter((entry) => entry.isDirectory())) {
        const folder = join(this.#folder, shelf.name);
        await pace.each(readdirSync(folder), (hash) => spared.has(hash) || rmSync(join(folder, hash), { force: true }));
      }
      writeFileSync(join(this.#folder, 'swept'), new Date().toISOString());
    } finally {
      this.#spared = undefined;
    }
  }

  #keep(bytes: Buffer): string {
    const hash = hashOf(bytes);
    const path = this.#pathOf(hash);
    this.#spared?.add(hash);
    // A copy that a crash left short is written again.
    if (statOf(path)?.size === bytes.length) return hash;
    if (!existsSync(dirname(path))) mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(path, bytes);
    this.growth += bytes.length;
    return hash;
  }

  #pathOf(hash: string): string {
    return [this.#folder, hash.slice(0, 2), hash].join(sep);
  }
}

function readIfAllowed(path: string): Buffer | undefined {
  try {
    return onDisk(() => readFileSync(path));
  } catch {
    return undefined;
  }
}
