import { chmodSync, mkdirSync, readdirSync, rmdirSync, symlinkSync, unlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { type Conflict, canOverwrite, type Restoration } from '../../contract/changes.ts';
import { messageOf, Refusal } from '../../contract/refusal.ts';
import { realPath } from '../paths.ts';
import { type Change, type ChangeLog, type ExchangeKey, isFile } from './change-log.ts';
import { type Contents, kindOf, partsOf, type State } from './contents.ts';

export interface RestoreRequest extends ExchangeKey {
  root: string;
  direction: 'undo' | 'redo';
  paths?: string[];
  overwrite: string[];
  dryRun: boolean;
}

interface Step {
  change: Change;
  absolute: string;
  current: State;
  target: State;
}

export interface RestoreParts {
  log: ChangeLog;
  contents: Contents;
  /** Called with each path that was put back. */
  onRestored(absolute: string, state: State): void;
}

/** Takes an exchange's files back or forward. It awaits nothing, so no seat can write between its check and its work. */
export function restore(request: RestoreRequest, { log, contents, onRestored }: RestoreParts): Restoration {
  const undoing = request.direction === 'undo';
  const overwrite = new Set(request.overwrite);
  const result: Restoration = { exchange: request.exchange, restored: [], conflicts: [] };
  const steps: Step[] = [];
  for (const change of select(log.of(request), request)) {
    const absolute = join(request.root, change.path);
    const step = {
      change,
      absolute,
      current: contents.capture(absolute),
      target: undoing ? change.before : change.after,
    };
    const conflict = conflictOf(step, undoing);
    if (!conflict || (isFile(change) && canOverwrite(conflict) && overwrite.has(change.path))) steps.push(step);
    else if (isFile(change)) result.conflicts.push({ path: change.path, conflict });
  }
  if (request.dryRun)
    return { ...result, restored: steps.filter(({ change }) => isFile(change)).map(({ change }) => change.path) };

  // A damaged copy must be found before anything is removed.
  for (const { target } of steps) if (target && kindOf(target) === 'file') contents.read(partsOf(target).content);
  const failures = new Map<Step, string>();
  const attempt = (step: Step, work: () => void) => {
    try {
      if (!failures.has(step) && step.current !== step.target) work();
    } catch (error) {
      failures.set(step, messageOf(error));
    }
  };
  for (const step of steps.toReversed()) attempt(step, () => clear(step));
  for (const step of steps) attempt(step, () => create(step, contents));

  for (const step of steps.filter((step) => !failures.has(step))) {
    const { change, current, target } = step;
    // What was overwritten takes the place of the other side, so that the opposite command brings it back.
    const overwritten = current !== target && current !== (undoing ? change.after : change.before);
    const kept = overwritten ? { [undoing ? 'after' : 'before']: current, lines: undefined } : {};
    log.save({ ...change, ...kept, shared: change.shared || (overwritten && undoing), undone: undoing });
    onRestored(step.absolute, target);
    if (isFile(change)) result.restored.push(change.path);
  }
  for (const [{ change }, cause] of failures) {
    if (isFile(change)) result.conflicts.push({ path: change.path, conflict: 'blocked', cause });
  }
  return result;
}

/** The files that were asked for and are not yet restored, with their folders. */
function select(changes: Change[], { paths, direction, exchange }: RestoreRequest): Change[] {
  const pending = changes.filter(({ undone }) => undone === (direction === 'redo'));
  if (!paths) return pending;
  const known = new Set(changes.map(({ path }) => path));
  const unknown = paths.find((path) => !known.has(path));
  if (unknown !== undefined)
    throw new Refusal(`Exchange ${exchange} did not change ${unknown}. Name a file that it changed.`);
  const named = new Set(paths);
  const folders = new Set(paths.flatMap((path) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index))));
  return pending.filter((change) => named.has(change.path) || (!isFile(change) && folders.has(change.path)));
}

function conflictOf({ change, current, target }: Step, undoing: boolean): Conflict | undefined {
  if (current === target) return undefined;
  if (kindOf(target) === 'unkept') return 'unkept';
  if (current !== (undoing ? change.after : change.before)) return kindOf(current) === 'unkept' ? 'unkept' : 'later';
  return undoing && change.shared && isFile(change) ? 'shared' : undefined;
}

function clear({ absolute, current, target }: Step): void {
  const [from, to] = [kindOf(current), kindOf(target)];
  if (from === null || (from === to && from !== 'link')) return;
  if (from !== 'folder') unlinkSync(absolute);
  else if (readdirSync(absolute).length === 0) rmdirSync(absolute);
  else throw new Error('a folder with other files is in its place');
}

function create({ absolute, target }: Step, contents: Contents): void {
  if (target === null) return;
  const folder = dirname(absolute);
  if (realPath(folder) !== folder) throw new Error('its folder has become a link');
  const { kind, mode, content } = partsOf(target);
  mkdirSync(kind === 'folder' ? absolute : folder, { recursive: true });
  if (kind === 'link') {
    symlinkSync(content, absolute);
    return;
  }
  if (kind === 'file') writeFileAtomic.sync(absolute, contents.read(content), { fsync: false });
  chmodSync(absolute, mode);
}
