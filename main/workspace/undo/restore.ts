import { chmodSync, mkdirSync, readdirSync, rmdirSync, symlinkSync, unlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { type Conflict, canOverwrite, type Restoration } from '../../contract/changes.ts';
import { messageOf, Refusal } from '../../contract/refusal.ts';
import { realPath, statOf } from '../paths.ts';
import { type Change, type ChangeLog, type ExchangeKey, isFile } from './change-log.ts';
import { type Contents, folderState, kindOf, partsOf, type State } from './contents.ts';
import { Pace } from './pace.ts';

export interface RestoreRequest extends ExchangeKey {
  root: string;
  direction: 'undo' | 'redo';
  paths?: string[];
  overwrite: string[];
  dryRun: boolean;
}

interface RestoreParts {
  log: ChangeLog;
  contents: Contents;
  /** Called with each path that was changed. */
  onChanged(absolute: string, state: State): void;
}

interface Step {
  change: Change;
  absolute: string;
  current: State;
  target: State;
  /** Why it is left as it is. */
  obstacle?: { conflict: Conflict; cause?: string };
}

const OWNER_RIGHTS = 0o700;

/** Takes an exchange's files back or forward, in slices. It is not cut short at closing, which would leave half done. */
export async function restore(request: RestoreRequest, parts: RestoreParts): Promise<Restoration> {
  const steps = await plan(request, parts);
  if (!request.dryRun) await carryOut(steps, request.direction === 'undo', parts);
  const files = steps.filter(({ change }) => isFile(change));
  return {
    exchange: request.exchange,
    restored: files.flatMap(({ change, obstacle }) => (obstacle ? [] : change.path)),
    conflicts: files.flatMap(({ change, obstacle }) => (obstacle ? { path: change.path, ...obstacle } : [])),
  };
}

/** In order of path, so a folder comes before what it holds. */
async function plan(request: RestoreRequest, { log, contents }: RestoreParts): Promise<Step[]> {
  const undoing = request.direction === 'undo';
  const overwrite = new Set(request.overwrite);
  const pace = new Pace();
  const changes: Change[] = [];
  await pace.each(log.of(request), (change) => changes.push(change));
  const steps: Step[] = [];
  await pace.each(select(changes, request), (change) => {
    const absolute = join(request.root, change.path);
    const target = undoing ? change.before : change.after;
    const step: Step = { change, absolute, current: contents.capture(absolute), target };
    const conflict = conflictOf(step, undoing);
    const overruled = conflict && isFile(change) && canOverwrite(conflict) && overwrite.has(change.path);
    steps.push(conflict && !overruled ? { ...step, obstacle: { conflict } } : step);
  });
  return steps;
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
  const doubt = undoing && isFile(change) ? change.doubt : null;
  const conflict = current === (undoing ? change.after : change.before) ? doubt : 'later';
  // What may be the person's is overwritten only where it can be brought back.
  return conflict && kindOf(current) === 'unkept' ? 'unkept' : (conflict ?? undefined);
}

async function carryOut(steps: Step[], undoing: boolean, { log, contents, onChanged }: RestoreParts): Promise<void> {
  const pace = new Pace();
  const each = (some: Step[], work: (step: Step) => void) =>
    pace.each(some, (step) => !step.obstacle && step.change.undone !== undoing && work(step));

  /** The person may have saved since the plan was made, so the path is looked at again, with nothing awaited after. */
  const alter = (step: Step, state: State, work: () => void) => {
    const { change, absolute, current, target } = step;
    try {
      const found = contents.capture(absolute);
      if (found !== current && found !== target) {
        step.obstacle = { conflict: 'later' };
        return;
      }
      if (found !== target) work();
      step.current = found === target ? target : state;
      onChanged(absolute, step.current);
    } catch (error) {
      step.obstacle = { conflict: 'blocked', cause: messageOf(error) };
    }
    if (step.obstacle || step.current !== target) return;
    step.change = { ...change, undone: undoing };
    log.save(step.change);
  };

  // A damaged copy must be found before anything is removed.
  await each(steps, ({ target }) => target && kindOf(target) === 'file' && contents.read(partsOf(target).content));
  await each(steps, (step) => keepOverwritten(step, undoing, log));

  // A folder's mode may forbid the work inside it. So it is opened first, and gets its own mode last.
  const folders = steps.filter(({ current, target }) => kindOf(current) === 'folder' || kindOf(target) === 'folder');
  await each(folders, (step) => {
    const open = opened(step.current);
    if (open !== step.current) alter(step, open, () => create(step.absolute, open, contents));
  });
  await each(steps.toReversed(), (step) => {
    const [from, to] = [kindOf(step.current), kindOf(step.target)];
    if (from !== null && (from !== to || from === 'link')) alter(step, null, () => remove(step));
  });
  await each(steps, (step) => {
    const state = opened(step.target);
    alter(step, state, () => create(step.absolute, state, contents, step.current === null));
  });
  await each(folders.toReversed(), (step) =>
    alter(step, step.target, () => create(step.absolute, step.target, contents)),
  );
}

/** What is overwritten takes the place of the other side, so that the opposite command brings it back. */
function keepOverwritten(step: Step, undoing: boolean, log: ChangeLog): void {
  const { change, current, target } = step;
  const side = undoing ? 'after' : 'before';
  if (current === target || current === change[side]) return;
  step.change = { ...change, [side]: current, lines: undefined, doubt: undoing ? 'shared' : change.doubt };
  log.save(step.change);
}

/** For a folder, the state in which its owner can work in it. */
function opened(state: State): State {
  return state && kindOf(state) === 'folder' ? folderState(partsOf(state).mode | OWNER_RIGHTS) : state;
}

function remove({ absolute, current }: Step): void {
  if (kindOf(current) !== 'folder') unlinkSync(absolute);
  else if (readdirSync(absolute).length === 0) rmdirSync(absolute);
  else throw new Error('a folder with other files is in its place');
}

function create(absolute: string, state: State, contents: Contents, isNew = false): void {
  if (state === null) return;
  const folder = dirname(absolute);
  if (realPath(folder) !== folder) throw new Error('its folder has become a link');
  // Such as the same name in another case, where the file system ignores case.
  if (isNew && statOf(absolute)) throw new Error('something else is in its place');
  const { kind, mode, content } = partsOf(state);
  mkdirSync(kind === 'folder' ? absolute : folder, { recursive: true });
  if (kind === 'link') {
    symlinkSync(content, absolute);
    return;
  }
  if (kind === 'file') writeFileAtomic.sync(absolute, contents.read(content), { mode, fsync: false });
  chmodSync(absolute, mode);
}
