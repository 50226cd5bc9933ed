import { type Dirent, readdirSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import type { Fence } from '../fence.ts';
import { FILE_BYTES, MIB } from '../limits.ts';
import { statOf } from '../paths.ts';
import type { Contents, State } from './contents.ts';
import { FolderWatch, type Stirrings } from './folder-watch.ts';
import { IgnoreRules } from './ignore-rules.ts';
import { Pace } from './pace.ts';
import type { Entry, SnapshotStore } from './snapshot-store.ts';
import { Stamper, stampOf, trustedStamp } from './stamps.ts';

export interface SnapshotLimits {
  entries: number;
  bytes: number;
}
export const SNAPSHOT_LIMITS: SnapshotLimits = { entries: 250_000, bytes: 2_048 * MIB };

export class TooLarge extends Error {}

interface Listing {
  stamp: number;
  rules?: IgnoreRules;
  /** The paths of what it holds and the snapshot covers, and of those that are folders. */
  paths: string[];
  folders: string[];
  ignored: Set<string>;
}

interface Scan {
  pace: Pace;
  stirred: Stirrings | undefined;
  /** What is in the folders that may have changed. */
  listed: string[];
  /** Those of them that were there before, but ignored. */
  unveiled: Set<string>;
  /** What is in no listing: it has gone, or is covered though ignored. */
  unlisted: Set<string>;
}

export interface SnapshotOptions {
  fence: Fence;
  contents: Contents;
  store: SnapshotStore;
  limits: SnapshotLimits;
  signal: AbortSignal;
  onChange(path: string, before: State, after: State): void;
}

const isCurrent = (known: { stamp: number } | undefined, stamp = 0) => stamp !== 0 && known?.stamp === stamp;
const emptyListing = (): Listing => ({ stamp: 0, paths: [], folders: [], ignored: new Set() });

/** A workspace as it was last seen, by absolute path. A scan brings it up to date and reports each difference. */
export class Snapshot {
  /** Every `.git` in the workspace. */
  readonly gitPaths = new Set<string>();
  readonly #options: SnapshotOptions;
  readonly #entries = new Map<string, Entry>();
  readonly #listings = new Map<string, Listing>();
  /** Paths that are covered, though ignored, because a file tool wrote them. */
  readonly #followed = new Set<string>();
  readonly #watch = new FolderWatch();
  readonly #stamper = new Stamper();
  #around: IgnoreRules | undefined;

  constructor(options: SnapshotOptions) {
    this.#options = options;
  }

  async load(): Promise<void> {
    const { fence, store, signal } = this.#options;
    this.#listings.set(fence.root, emptyListing());
    await new Pace(signal).each(store.entries(), ([path, stamp, state]) => {
      if (!this.#entries.has(path)) this.#entries.set(path, { stamp, state });
      if (state.startsWith('folder')) this.#listings.set(path, emptyListing());
      const listing = this.#listings.get(dirname(path));
      if (listing) listing.paths.push(path);
      else this.#set(path, undefined);
    });
  }

  stateOf(path: string): State | undefined {
    return this.#entries.get(path)?.state;
  }

  *states(): Generator<string> {
    for (const { state } of this.#entries.values()) yield state;
  }

  /** Takes in a change whose author is known, so that no scan reports it. */
  adopt(path: string, state: State): void {
    this.#set(path, state === null ? undefined : { stamp: 0, state });
    this.#followed.add(path);
    this.#options.store.flush();
  }

  /** A `thorough` scan does not take the system's word that a folder was quiet. One at a time, and none after one fails. */
  async scan(thorough: boolean): Promise<void> {
    const { fence, signal, store } = this.#options;
    const stirred = await this.#watch.turn();
    const known = thorough ? undefined : this.#around;
    const around = known ?? IgnoreRules.around(fence.root);
    const pace = new Pace(signal);
    const scan: Scan = { pace, stirred: known && stirred, listed: [], unveiled: new Set(), unlisted: new Set() };
    await this.#visit(fence.root, around, false, scan);
    await this.#addFollowed(scan);
    for (const path of [...scan.unlisted, ...(await this.#suspects(scan))]) {
      this.#examine(path, scan);
      if (!pace.due) continue;
      store.flush();
      await pace.rest();
    }
    store.flush();
    this.#around = around;
  }

  close(): void {
    this.#watch.close();
    this.#stamper.close();
  }

  async #visit(folder: string, outer: IgnoreRules, unveiled: boolean, scan: Scan, outerChanged = false): Promise<void> {
    const old = this.#listings.get(folder) ?? emptyListing();
    const stirred = old.rules && !outerChanged ? scan.stirred : undefined;
    if (stirred && !stirred.trail.has(folder)) return;
    const quiet = stirred && !stirred.folders.has(folder);
    const listing = quiet ? old : this.#list(folder, old, outer, scan);
    const rules = listing.rules ?? outer;
    const wasIgnored = (path: string) =>
      unveiled || (old.ignored.size > 0 && old.ignored.has(path) && !this.#entries.has(path));
    for (const path of quiet ? [] : listing.paths) {
      scan.listed.push(path);
      if (wasIgnored(path)) scan.unveiled.add(path);
    }
    if (scan.listed.length > this.#options.limits.entries) throw new TooLarge();
    if (scan.pace.due) await scan.pace.rest();
    const rulesChanged = !quiet && rules.text !== old.rules?.text;
    for (const inner of listing.folders) {
      // A folder that was replaced has a watch on the one that went.
      const replaced = scan.stirred && !quiet && !isCurrent(this.#listings.get(inner), stampOf(statOf(inner)));
      await this.#visit(inner, rules, wasIgnored(inner), scan, rulesChanged || replaced);
    }
  }

  async #addFollowed(scan: Scan): Promise<void> {
    const covered = new Map<string, Set<string>>();
    await scan.pace.each(this.#followed, (path) => {
      const folder = dirname(path);
      if (!covered.has(folder)) covered.set(folder, new Set(this.#listings.get(folder)?.paths));
      if (covered.get(folder)?.has(path)) this.#followed.delete(path);
      else scan.unlisted.add(path);
    });
  }

  /** The listed paths that may differ from their entry. */
  async #suspects({ listed, pace }: Scan): Promise<string[]> {
    const stamps = await this.#stamper.stampsOf(listed, pace);
    const suspects: string[] = [];
    let [index, bytes] = [0, 0];
    await pace.each(listed, (path) => {
      if (isCurrent(this.#entries.get(path), stamps[index++])) return;
      suspects.push(path);
      const stats = statOf(path);
      if (stats?.isFile() && stats.size <= FILE_BYTES) bytes += stats.size;
      if (bytes > this.#options.limits.bytes) throw new TooLarge();
    });
    return suspects;
  }

  #list(folder: string, old: Listing, outer: IgnoreRules, scan: Scan): Listing {
    const stats = statOf(folder);
    const unchanged = isCurrent(old, stampOf(stats));
    const hasOwnRules = !unchanged || old.ignored.size > 0 || this.#entries.has(join(folder, '.gitignore'));
    const rules = hasOwnRules ? outer.within(folder) : outer;
    if (unchanged && rules.text === old.rules?.text) return old;

    this.#watch.add(folder);
    const listing: Listing = { ...emptyListing(), stamp: trustedStamp(stats), rules };
    for (const entry of stats?.isDirectory() ? entriesIn(folder) : []) {
      const path = folder.endsWith(sep) ? folder + entry.name : folder + sep + entry.name;
      if (entry.name === '.git') this.gitPaths.add(path);
      else if (this.#options.fence.isSecret(path) || rules.ignores(path, entry.isDirectory()))
        listing.ignored.add(path);
      else {
        listing.paths.push(path);
        if (entry.isDirectory()) listing.folders.push(path);
      }
    }
    const [paths, folders] = [new Set(listing.paths), new Set(listing.folders)];
    for (const path of old.paths) {
      const noLongerCovered = listing.ignored.has(path);
      if (!folders.has(path)) this.#leave(path, noLongerCovered, scan);
      if (!paths.has(path)) this.#drop(path, noLongerCovered, scan);
    }
    this.#listings.set(folder, listing);
    return listing;
  }

  /** For a path that is no longer a folder that the snapshot covers. */
  #leave(folder: string, silently: boolean, scan: Scan): void {
    for (const path of this.#listings.get(folder)?.paths ?? []) {
      this.#leave(path, silently, scan);
      this.#drop(path, silently, scan);
    }
    this.#listings.delete(folder);
    this.#watch.remove(folder);
  }

  #drop(path: string, silently: boolean, scan: Scan): void {
    if (!silently) scan.unlisted.add(path);
    else if (!this.#followed.has(path)) this.#set(path, undefined);
  }

  #examine(path: string, { unlisted, unveiled }: Scan): void {
    const { contents, onChange } = this.#options;
    const old = this.#entries.get(path);
    const stats = statOf(path);
    if (this.#followed.has(path) && isCurrent(old, stampOf(stats))) return;
    const state = stats && !unlisted.has(path) ? contents.captureListed(path, stats) : contents.capture(path);
    if (!unveiled.has(path) && state !== (old?.state ?? null)) onChange(path, old?.state ?? null, state);
    const entry = stats && state ? { stamp: trustedStamp(stats), state } : undefined;
    if (entry?.stamp !== old?.stamp || entry?.state !== old?.state) this.#set(path, entry);
  }

  #set(path: string, entry: Entry | undefined): void {
    if (entry) this.#entries.set(path, entry);
    else this.#entries.delete(path);
    this.#options.store.set(path, entry);
  }
}

function entriesIn(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
