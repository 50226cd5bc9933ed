import { accessSync, chmodSync, constants, mkdirSync, readFileSync, rmdirSync, unlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { messageOf, Refusal } from '../contract/refusal.ts';
import { hashOf } from '../store/hash.ts';
import { type Fence, isInGit, type Place } from './fence.ts';
import { FILE_BYTES, firstThatFit, MIB, TRACE_BYTES } from './limits.ts';
import { onDisk, statOf } from './paths.ts';
import { decode } from './text.ts';
import type { ToolContext, ToolResult } from './tool.ts';
import type { Author, Checkpoints } from './undo/checkpoints.ts';

export interface Rewrite {
  place: Place;
  before: Buffer | null;
  /** Null deletes the file. */
  after: Buffer | null;
  /** For a file that is moved here. */
  mode?: number;
}

interface FilesOptions {
  fence: Fence;
  /** The `Files` that last wrote each path, shared by all seats. */
  lastWriters: Map<string, symbol>;
  author: Omit<Author, 'exchange'>;
  checkpoints(): Promise<Checkpoints>;
}

/** One seat's way to the workspace's files. It knows what the seat has read. */
export class Files {
  readonly fence: Fence;
  readonly #options: FilesOptions;
  readonly #self = Symbol();
  /** The hash of each file as this seat knows it. */
  readonly #known = new Map<string, string>();

  constructor(options: FilesOptions) {
    this.fence = options.fence;
    this.#options = options;
  }

  /** Null where there is no such file. */
  load({ absolute, path }: Place): Buffer | null {
    const stats = statOf(absolute);
    if (!stats) return null;
    if (!stats.isFile()) throw new Refusal(`${path || '.'} is not a plain file. Name a file, or use a command.`);
    if (stats.size > FILE_BYTES) {
      throw new Refusal(`${path} is over the limit of ${FILE_BYTES / MIB} MiB. Use search or a command on it.`);
    }
    return onDisk(() => readFileSync(absolute));
  }

  require(place: Place): Buffer {
    const bytes = this.load(place);
    if (!bytes) throw new Refusal(`${place.path} does not exist. Find the file with search, or read its folder.`);
    return bytes;
  }

  markRead({ absolute }: Place, bytes: Buffer): void {
    this.#known.set(absolute, hashOf(bytes));
  }

  /** Whether the file holds a change that this seat has not seen. */
  isNews({ absolute }: Place, bytes: Buffer): boolean {
    const known = this.#known.get(absolute);
    if (known !== undefined) return known !== hashOf(bytes);
    return (this.#options.lastWriters.get(absolute) ?? this.#self) !== this.#self;
  }

  /**
   * Makes all of a plan's rewrites or none. Nothing is awaited between reading the files and writing them,
   * so no other seat's edit can fall between the two.
   */
  async rewrite(plan: () => Rewrite[], context: ToolContext): Promise<ToolResult> {
    const checkpoints = await this.#options.checkpoints();
    let rewrites = plan();
    const inGit = rewrites.map(({ place }) => place.path).filter(isInGit);
    if (inGit.length > 0) {
      const subject = inGit.join(', ');
      if (!(await context.approve({ grant: 'git', subject, reason: 'To change a file in .git' }))) {
        throw new Refusal(`Writing ${subject} needs the person's approval, which was not given. Go on without it.`);
      }
      rewrites = plan();
    }
    context.signal.throwIfAborted();
    const large = rewrites.find(({ after }) => after && after.length > FILE_BYTES);
    if (large) throw new Refusal(`${large.place.path} would be over the limit of ${FILE_BYTES / MIB} MiB. Split it.`);
    const paths = rewrites.flatMap(({ place }) => [...missingFolders(place.absolute), place.absolute]);
    checkpoints.undoably({ ...this.#options.author, exchange: context.exchange }, paths, () => writeAll(rewrites));
    for (const { place, before, after } of rewrites) {
      // An edit on top of another's change does not mean that the seat has read that change.
      this.#known.set(place.absolute, after && !(before && this.isNews(place, before)) ? hashOf(after) : '');
      this.#options.lastWriters.set(place.absolute, this.#self);
    }
    return describe(rewrites);
  }
}

/** Outermost first. */
function missingFolders(path: string): string[] {
  const folder = dirname(path);
  return statOf(folder) ? [] : [...missingFolders(folder), folder];
}

function writeAll(rewrites: Rewrite[]): void {
  const rollback: (() => void)[] = [];
  for (const { place, before, after, mode } of rewrites) {
    const { absolute } = place;
    try {
      const oldMode = statOf(absolute)?.mode;
      if (before) accessSync(absolute, constants.W_OK);
      for (const folder of missingFolders(absolute)) {
        mkdirSync(folder);
        rollback.unshift(() => rmdirSync(folder));
      }
      if (after) writeFileAtomic.sync(absolute, after, { fsync: false });
      else unlinkSync(absolute);
      rollback.unshift(() =>
        before ? writeFileAtomic.sync(absolute, before, { mode: oldMode }) : unlinkSync(absolute),
      );
      if (after && mode !== undefined) chmodSync(absolute, mode);
    } catch (error) {
      for (const step of rollback) step();
      throw new Refusal(`${place.path} could not be written (${messageOf(error)}). Nothing was changed.`);
    }
  }
}

async function describe(rewrites: Rewrite[]): Promise<ToolResult> {
  const { countLines, diffRuns, unifiedLines } = await import('./diff.ts');
  const textOf = (bytes: Buffer | null) => (bytes && decode(bytes)) ?? '';
  const files = rewrites.map(({ place, before, after }) => {
    const runs = diffRuns(textOf(before), textOf(after));
    const heading = `${before ? (after ? 'Changed' : 'Deleted') : 'Created'} ${place.path}`;
    return { runs, heading, lines: [heading, ...unifiedLines(runs)], partial: before && after };
  });
  // The model has no need to read again a file that it has just written whole.
  const brief = files.flatMap(({ heading, lines, partial }) => (partial ? lines : [heading]));
  const shown = firstThatFit(brief);
  return {
    text: [...shown, ...(shown.length < brief.length ? ['[The rest of the diff is left out.]'] : [])].join('\n'),
    detail: files
      .flatMap(({ lines }) => lines)
      .join('\n')
      .slice(0, TRACE_BYTES),
    ...countLines(files.flatMap(({ runs }) => runs)),
  };
}
