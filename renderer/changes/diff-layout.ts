import type { DiffRun } from '../../main/contract/changes.ts';

const CONTEXT = 3;
/** Blocks are drawn and highlighted one at a time, as they come into view. */
const BLOCK_ROWS = 24;
const LOOKAHEAD = 3;

export interface Line {
  kind: DiffRun['kind'];
  text: string;
  oldNumber?: number;
  newNumber?: number;
  /** The part that differs from the line that it replaces, or is replaced by. */
  changed?: [from: number, to: number];
}

/** In the unified view a row is one line; in the split view, the old and the new. */
export type Row = (Line | undefined)[];

export type Block = { type: 'fold'; run: number; count: number } | { type: 'rows'; hunk: number | null; rows: Row[] };

interface Hunk {
  firstBlock: number;
  lines: Line[];
}

export const MARKS = { same: ' ', removed: '-', added: '+' };

/** Numbers the lines of each run, and pairs those that replace each other. */
export function numberLines(runs: DiffRun[]): Line[][] {
  let [oldNumber, newNumber] = [0, 0];
  const numbered = runs.map(({ kind, lines }) =>
    lines.map(
      (text): Line => ({
        kind,
        text,
        oldNumber: kind === 'added' ? undefined : ++oldNumber,
        newNumber: kind === 'removed' ? undefined : ++newNumber,
      }),
    ),
  );
  for (const [index, lines] of numbered.entries()) {
    const next = numbered[index + 1];
    if (lines[0]?.kind === 'removed' && next?.[0]?.kind === 'added') markChanges(lines, next);
  }
  return numbered;
}

function markChanges(removed: Line[], added: Line[]): void {
  let next = 0;
  for (const old of removed) {
    for (const [offset, fresh] of added.slice(next, next + LOOKAHEAD).entries()) {
      const [start, end] = sharedEnds(old.text, fresh.text);
      const shared = (old.text.slice(0, start) + old.text.slice(old.text.length - end)).trim().length;
      if (shared === 0 || shared * 4 < Math.min(old.text.trim().length, fresh.text.trim().length)) continue;
      old.changed = [start, old.text.length - end];
      fresh.changed = [start, fresh.text.length - end];
      next += offset + 1;
      break;
    }
  }
}

const WORDS = /[\p{L}\p{M}\p{N}_]+|./gsu;

/** How many characters two lines share at their start and at their end, in whole words. */
function sharedEnds(a: string, b: string): [number, number] {
  const [left, right] = [a.match(WORDS) ?? [], b.match(WORDS) ?? []];
  const most = Math.min(left.length, right.length);
  let [first, last] = [0, 0];
  while (first < most && left[first] === right[first]) first++;
  while (first + last < most && left.at(-1 - last) === right.at(-1 - last)) last++;
  return [left.slice(0, first).join('').length, left.slice(left.length - last).join('').length];
}

/** Folds the long unchanged runs, but for those that are `opened`. */
export function layOut(
  runs: Line[][],
  split: boolean,
  opened: ReadonlySet<number>,
): { blocks: Block[]; hunks: Hunk[] } {
  const blocks: Block[] = [];
  const hunks: Hunk[] = [];
  let pending: Line[][] = [];
  const addRows = (some: Line[][], hunk: number | null) => {
    const rows = split ? sideBySide(some) : some.flat().map((line) => [line]);
    for (let at = 0; at < rows.length; at += BLOCK_ROWS)
      blocks.push({ type: 'rows', hunk, rows: rows.slice(at, at + BLOCK_ROWS) });
  };
  const endHunk = () => {
    if (pending.some((lines) => lines.length > 0)) {
      hunks.push({ firstBlock: blocks.length, lines: pending.flat() });
      addRows(pending, hunks.length - 1);
    }
    pending = [];
  };
  for (const [run, lines] of runs.entries()) {
    const from = run === 0 ? 0 : CONTEXT;
    const to = lines.length - (run === runs.length - 1 ? 0 : CONTEXT);
    if (lines[0]?.kind !== 'same' || to - from < 2) {
      pending.push(lines);
      continue;
    }
    pending.push(lines.slice(0, from));
    endHunk();
    if (opened.has(run)) addRows([lines.slice(from, to)], null);
    else blocks.push({ type: 'fold', run, count: to - from });
    pending.push(lines.slice(to));
  }
  endHunk();
  return { blocks, hunks };
}

function sideBySide(runs: Line[][]): Row[] {
  const ofKind = (index: number, kind: Line['kind']) => (runs[index]?.[0]?.kind === kind ? runs[index] : []);
  return runs.flatMap((lines, index): Row[] => {
    if (lines[0]?.kind === 'same') return lines.map((line) => [line, line]);
    if (lines[0]?.kind === 'added')
      return ofKind(index - 1, 'removed').length > 0 ? [] : lines.map((line) => [undefined, line]);
    const added = ofKind(index + 1, 'added');
    return Array.from({ length: Math.max(lines.length, added.length) }, (_, at) => [lines[at], added[at]]);
  });
}

const MAX_QUOTED = 80;

/** A hunk as Markdown, in a fence that none of its lines can close. */
export function quote(path: string, { lines }: Hunk): string {
  const body = lines.slice(0, MAX_QUOTED).map(({ kind, text }) => MARKS[kind] + text.slice(0, 400));
  if (lines.length > MAX_QUOTED) body.push(` … ${lines.length - MAX_QUOTED} more lines`);
  const fence = '`'.repeat(Math.max(2, ...(body.join('\n').match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  const start = lines.find((line) => line.newNumber)?.newNumber;
  return `\`${path}${start ? `:${start}` : ''}\`\n${fence}diff\n${body.join('\n')}\n${fence}`;
}
