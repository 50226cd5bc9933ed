import { mkdirSync, utimesSync } from 'node:fs';
import { chmod, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { DAY_MS } from '../../contract/usage.ts';
import { hashOf } from '../../store/hash.ts';
import { statOf } from '../paths.ts';

const CACHE_LIFE_MS = 30 * DAY_MS;

/** The folders that commands have beside the workspace. */
export class Storage {
  readonly #passing: string;
  readonly #caches: string;

  constructor(folder: string) {
    this.#passing = join(folder, 'run');
    this.#caches = join(folder, 'cache');
  }

  /** A folder that lasts until the next start. */
  passing(...names: string[]): string {
    return make(join(this.#passing, ...names));
  }

  temporary(room: string): string {
    return this.passing('tmp', room);
  }

  /** As the commands' home it collects what package managers cache. One project cannot plant files for another. */
  cache(root: string): string {
    const folder = make(join(this.#caches, hashOf(root).slice(0, 16)));
    utimesSync(folder, new Date(), new Date());
    return folder;
  }

  forget(room: string): Promise<void> {
    return remove(join(this.#passing, 'tmp', room));
  }

  /** Deletes what the last run left, and the caches that have fallen out of use. No command may be running. */
  async tidy(): Promise<void> {
    const caches = (await readdir(make(this.#caches))).map((name) => join(this.#caches, name));
    const unused = caches.filter((folder) => Date.now() - (statOf(folder)?.mtimeMs ?? 0) > CACHE_LIFE_MS);
    await Promise.all([this.#passing, ...unused].map(remove));
  }
}

function make(folder: string): string {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}

/** What cannot be deleted stays until the next start, and does no harm. */
async function remove(folder: string): Promise<void> {
  await unlock(folder).catch(() => {});
  await rm(folder, { recursive: true, force: true }).catch(() => {});
}

/** Go, for one, makes the folders of its cache read-only. */
async function unlock(folder: string): Promise<void> {
  if (!statOf(folder)?.isDirectory()) return;
  await chmod(folder, 0o700);
  const inner = (await readdir(folder, { withFileTypes: true })).filter((entry) => entry.isDirectory());
  await Promise.all(inner.map(({ name }) => unlock(join(folder, name))));
}
