import type { Changes, FileChange, FileDiff } from '../../contract/changes.ts';
import { plural } from '../../contract/format.ts';
import { Refusal } from '../../contract/refusal.ts';
import { countLines, diffRuns } from '../diff.ts';
import { MIB } from '../limits.ts';
import { decode, lineEndingOf } from '../text.ts';
import { type Change, type ChangeLog, type ExchangeKey, isFile } from './change-log.ts';
import { type Contents, partsOf, type State } from './contents.ts';
import { Pace } from './pace.ts';

const DIFF_BYTES = 4 * MIB;

interface Side {
  /** Undefined where there are no lines to show. */
  text?: string;
  /** What it is instead. */
  what?: string;
  mode?: number;
}

export async function listChanges(
  key: ExchangeKey,
  log: ChangeLog,
  contents: Contents,
  signal: AbortSignal,
): Promise<Changes> {
  const files: FileChange[] = [];
  await new Pace(signal).each(log.of(key), (change) => {
    if (!isFile(change)) return;
    const { path, before, after, seats, undone, doubt } = change;
    const lines = change.lines ?? countLines(diffOf(change, contents).runs);
    if (!change.lines) log.saveLines(change, lines);
    const status = before ? (after ? 'modified' : 'deleted') : 'added';
    files.push({ path, status, seats, undone, doubt, ...lines });
  });
  const total = (side: 'added' | 'removed') => files.reduce((sum, file) => sum + file[side], 0);
  return { exchange: key.exchange, files, added: total('added'), removed: total('removed'), gap: log.gapOf(key) };
}

export function diffOf(change: Change, contents: Contents): FileDiff {
  const [before, after] = [sideOf(change.before, contents), sideOf(change.after, contents)];
  const notes = [before.what && `Before: ${before.what}.`, after.what && `After: ${after.what}.`];
  if (before.mode !== undefined && after.mode !== undefined && before.mode !== after.mode) {
    notes.push(`The mode changed from ${before.mode.toString(8)} to ${after.mode.toString(8)}.`);
  }
  if (before.text && after.text) {
    const [from, to] = [before.text, after.text].map((text) => (lineEndingOf(text) === '\n' ? 'LF' : 'CRLF'));
    if (from !== to) notes.push(`Line endings changed from ${from} to ${to}.`);
    if (before.text.endsWith('\n') !== after.text.endsWith('\n')) {
      notes.push(`The last line ${after.text.endsWith('\n') ? 'gained' : 'lost'} its line ending.`);
    }
  }
  const runs = before.text === undefined || after.text === undefined ? [] : diffRuns(before.text, after.text);
  return { runs, notes: notes.filter((note): note is string => Boolean(note)) };
}

function sideOf(state: State, contents: Contents): Side {
  if (state === null) return { text: '' };
  const { kind, mode, size, content } = partsOf(state);
  if (kind === 'folder') return { text: '', what: 'a folder' };
  if (kind === 'link') return { text: '', what: `a link to ${content}` };
  if (kind === 'unkept' || size > DIFF_BYTES) return { mode, what: `${plural(size, 'byte')}, too large to show` };
  try {
    const text = decode(contents.read(content));
    if (text === undefined) return { mode, what: `a binary file of ${plural(size, 'byte')}` };
    return { mode, text, what: size === 0 ? 'an empty file' : undefined };
  } catch (error) {
    if (error instanceof Refusal) return { mode, what: 'unknown, since its copy is damaged' };
    throw error;
  }
}
