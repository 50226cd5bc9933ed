import { z } from 'zod';
import { takes } from './command.ts';

/**
 * Why a change may not be the seats' alone. An `unsure` one was seen while a seat waited for a command that did not
 * name the file, so it is most likely the command's. For a `shared` one there is more reason to doubt that.
 */
export type Doubt = 'unsure' | 'shared';

/** Why a file is not restored. */
export type Conflict = Doubt | 'later' | 'unkept' | 'blocked';

export const CONFLICT_REASONS: Record<Conflict, string> = {
  later: 'has changed again since',
  unsure: 'changed while a command ran, by it or by you',
  shared: 'may also hold an edit by you or another room',
  unkept: 'is too large for a checkpoint',
  blocked: 'could not be written',
};

export const canOverwrite = (conflict: Conflict): boolean => conflict !== 'unkept' && conflict !== 'blocked';

export interface FileChange {
  /** From the workspace, with forward slashes. */
  path: string;
  status: 'added' | 'modified' | 'deleted';
  seats: string[];
  added: number;
  removed: number;
  undone: boolean;
  doubt: Doubt | null;
}

export interface Changes {
  exchange: number;
  files: FileChange[];
  added: number;
  removed: number;
  /** What this list lacks, and why. */
  gap: string | null;
}

export interface DiffRun {
  kind: 'same' | 'removed' | 'added';
  lines: string[];
}

export interface FileDiff {
  /** The whole of both versions; empty where they are not text. */
  runs: DiffRun[];
  /** What the lines do not show: a mode, a link, line endings, binary content. */
  notes: string[];
}

export interface Restoration {
  exchange: number;
  restored: string[];
  /** Left as they are. */
  conflicts: { path: string; conflict: Conflict; cause?: string }[];
}

export interface FolderListing {
  path: string;
  parent: string | null;
  folders: { name: string; path: string }[];
}

export type ChangesEvent = { type: 'changes.changed'; room: string; exchange: number };

const room = z.string();
const exchange = z.number().int();
const restoring = takes(
  z.object({
    room,
    /** By default the latest that changed files; for a redo, the latest that was undone. */
    exchange: exchange.optional(),
    /** By default all of the exchange's files. */
    paths: z.array(z.string()).optional(),
    /** Files to restore in spite of a conflict. What they hold now is kept, and the opposite command brings it back. */
    overwrite: z.array(z.string()).default([]),
    /** Only says what would happen. */
    dryRun: z.boolean().default(false),
  }),
).returns<Restoration>();

export const changesCommands = {
  /** The exchanges that changed files, newest first. */
  'changes.exchanges': takes(z.object({ room })).returns<number[]>(),
  'changes.list': takes(z.object({ room, exchange })).returns<Changes>(),
  'changes.diff': takes(z.object({ room, exchange, path: z.string() })).returns<FileDiff>(),
  'changes.undo': restoring,
  'changes.redo': restoring,
  /** The best matches among the workspace's paths. */
  'files.find': takes(z.object({ room, query: z.string() })).returns<string[]>(),
  /** The subfolders of a folder, by default the person's home. */
  'folders.list': takes(z.object({ path: z.string().optional() })).returns<FolderListing>(),
};
