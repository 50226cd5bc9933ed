import { diffArrays } from 'diff';
import type { DiffRun } from '../contract/changes.ts';
import { linesOf, withoutEnding } from './text.ts';

/** Beyond this many moved lines the search for a shortest diff would hold up the engine. */
const MAX_MOVES = 1_000;
const CONTEXT_LINES = 3;

/** Both texts whole, as runs of lines. */
export function diffRuns(before: string, after: string): DiffRun[] {
  const [old, fresh] = [linesOf(before), linesOf(after)];
  const runs: DiffRun[] = [];
  const push = (kind: DiffRun['kind'], lines: string[], from: number, to: number) => {
    if (from >= to) return;
    if (runs.at(-1)?.kind !== kind) runs.push({ kind, lines: [] });
    for (const line of lines.slice(from, to)) runs.at(-1)?.lines.push(withoutEnding(line));
  };
  let [oldAt, freshAt] = [0, 0];
  for (const [oldIndex, freshIndex] of [...commonLines(old, fresh), [old.length, fresh.length] as const]) {
    push('removed', old, oldAt, oldIndex);
    push('added', fresh, freshAt, freshIndex);
    push('same', old, oldIndex, Math.min(oldIndex + 1, old.length));
    [oldAt, freshAt] = [oldIndex + 1, freshIndex + 1];
  }
  return runs;
}

/** Pairs of indexes. Lines that only one side has are set aside first, which makes even a rewrite quick. */
function commonLines(old: string[], fresh: string[]): (readonly [number, number])[] {
  const alsoIn = (lines: string[], others: Set<string>) =>
    [...lines.keys()].filter((at) => others.has(lines[at] ?? ''));
  const [left, right] = [alsoIn(old, new Set(fresh)), alsoIn(fresh, new Set(old))];
  const comparator = (a: number, b: number) => old[a] === fresh[b];
  const parts = diffArrays(left, right, { comparator, maxEditLength: MAX_MOVES });
  if (!parts) return greedyPairs(old, fresh);
  const pairs: [number, number][] = [];
  let [leftAt, rightAt] = [0, 0];
  for (const { added, removed, count } of parts) {
    if (added) rightAt += count;
    else if (removed) leftAt += count;
    else for (let n = 0; n < count; n++) pairs.push([left[leftAt++] ?? 0, right[rightAt++] ?? 0]);
  }
  return pairs;
}

/** A right but longer diff in linear time: where the sides differ, skips to the nearest place where they agree. */
function greedyPairs(old: string[], fresh: string[]): [number, number][] {
  const pairs: [number, number][] = [];
  const [oldSeen, freshSeen] = [new Map<string | undefined, number>(), new Map<string | undefined, number>()];
  for (let a = 0, b = 0; a < old.length || b < fresh.length; a++, b++) {
    if (a < old.length && !oldSeen.has(old[a])) oldSeen.set(old[a], a);
    if (b < fresh.length && !freshSeen.has(fresh[b])) freshSeen.set(fresh[b], b);
    const [inFresh, inOld] = [freshSeen.get(old[a]), oldSeen.get(fresh[b])];
    if (inFresh !== undefined) b = inFresh;
    else if (inOld !== undefined) a = inOld;
    else continue;
    pairs.push([a, b]);
    oldSeen.clear();
    freshSeen.clear();
  }
  return pairs;
}

export function countLines(runs: DiffRun[]): { added: number; removed: number } {
  const count = (kind: DiffRun['kind']) =>
    runs.reduce((sum, run) => sum + (run.kind === kind ? run.lines.length : 0), 0);
  return { added: count('added'), removed: count('removed') };
}

/** The lines of a unified diff, each hunk headed by its first line's number in the new text. */
export function unifiedLines(runs: DiffRun[]): string[] {
  let line = 1;
  return runs.flatMap(({ kind, lines }, index) => {
    const [first, last] = [index === 0, index === runs.length - 1];
    const marked = (mark: string, some: string[]) => some.map((text) => mark + text);
    if (kind !== 'removed') line += lines.length;
    if (kind !== 'same') return [...(first ? ['@@ line 1'] : []), ...marked(kind === 'added' ? '+' : '-', lines)];
    if (!first && !last && lines.length <= 2 * CONTEXT_LINES) return marked(' ', lines);
    const leading = lines.slice(-CONTEXT_LINES);
    return [
      ...(first ? [] : marked(' ', lines.slice(0, CONTEXT_LINES))),
      ...(last ? [] : [`@@ line ${line - leading.length}`, ...marked(' ', leading)]),
    ];
  });
}
