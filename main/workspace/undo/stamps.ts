import { once } from 'node:events';
import type { Stats } from 'node:fs';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { statOf } from '../paths.ts';
import type { Pace } from './pace.ts';

/** Two writes within one tick of a file system's clock get one stamp. This is the coarsest tick, FAT's. */
const TICK_MS = 2_000;
/** A thread takes as long to start as it does to look at this many. */
const PATHS_PER_THREAD = 10_000;
const MAX_THREADS = 4;

const mix = (ctimeMs = 0, mtimeMs = 0, size = 0, ino = 0) =>
  Math.round((ctimeMs + mtimeMs) * 1_000) + (size % 2 ** 32) * 7_919 + (ino % 2 ** 32) * 1_021;

/** A whole number that changes whenever the file does. 0 for one that is missing. */
export const stampOf = (stats: Stats | undefined): number =>
  mix(stats?.ctimeMs, stats?.mtimeMs, stats?.size, stats?.ino);

/** 0 also for a file so young that its next write could leave the stamp as it is. */
export const trustedStamp = (stats: Stats | undefined): number =>
  stats && Date.now() - stats.ctimeMs > TICK_MS ? stampOf(stats) : 0;

/** Takes the stamps of many paths at once, on other threads where that pays. One call at a time. */
export class Stamper {
  readonly #threads: Worker[] = [];

  async stampsOf(paths: string[], pace: Pace): Promise<number[]> {
    const stamps: number[] = [];
    const count = Math.min(Math.floor(paths.length / PATHS_PER_THREAD), availableParallelism(), MAX_THREADS);
    if (count === 0) {
      await pace.each(paths, (path) => stamps.push(stampOf(statOf(path))));
      return stamps;
    }
    const share = Math.ceil(paths.length / count);
    const shares = Array.from({ length: count }, (_, n) => this.#ask(n, paths.slice(n * share, (n + 1) * share)));
    return stamps.concat(...(await Promise.all(shares)));
  }

  close(): void {
    for (const thread of this.#threads.splice(0)) void thread.terminate();
  }

  async #ask(index: number, paths: string[]): Promise<number[]> {
    this.#threads[index] ??= new Worker(new URL('./stamps-worker.js', import.meta.url), { env: {}, execArgv: [] });
    this.#threads[index].postMessage(paths.join('\0'));
    const [facts] = await once(this.#threads[index], 'message');
    return paths.map((_, n) => mix(facts[4 * n], facts[4 * n + 1], facts[4 * n + 2], facts[4 * n + 3]));
  }
}
