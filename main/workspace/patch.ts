import { Refusal } from '../contract/refusal.ts';
import { lineEndingOf, linesOf, withoutEnding } from './text.ts';

export interface Hunk {
  /** Lines to pass on the way to it, from its `@@` headings. */
  anchors: string[];
  lines: { mark: ' ' | '+' | '-'; text: string }[];
  atEnd: boolean;
}

export type FilePatch =
  | { kind: 'add'; path: string; lines: string[] }
  | { kind: 'delete'; path: string }
  | { kind: 'update'; path: string; moveTo?: string; hunks: Hunk[] };

const HEADER = /^\*\*\* (Add|Delete|Update) File: (.*\S)/;
const MOVE = /^\*\*\* Move to: (.*\S)/;

/** Reads Codex's patch format. */
export function parsePatch(input: string): FilePatch[] {
  // Models that learned it as a shell command sometimes keep the here-document around it.
  const lines = input
    .trim()
    .replace(/^(?:apply_patch )?<<-?['"]?(\w+)['"]?\r?\n(.*)\n\1$/s, '$2')
    .split(/\r?\n/);
  if (lines[0]?.trim() !== '*** Begin Patch') throw new Refusal('The first line of a patch must be "*** Begin Patch".');
  if (lines.at(-1)?.trim() !== '*** End Patch') throw new Refusal('The last line of a patch must be "*** End Patch".');

  const patches: FilePatch[] = [];
  for (const [index, line] of lines.slice(1, -1).entries()) {
    const file = patches.at(-1);
    // In an update, a line that starts with a space is context, whatever follows.
    const [, action, path = ''] = HEADER.exec(file?.kind === 'update' ? line : line.trimStart()) ?? [];
    if (action === 'Add') patches.push({ kind: 'add', path: path.trim(), lines: [] });
    else if (action === 'Delete') patches.push({ kind: 'delete', path: path.trim() });
    else if (action === 'Update') patches.push({ kind: 'update', path: path.trim(), hunks: [] });
    else if (file?.kind === 'add' && line.startsWith('+')) file.lines.push(line.slice(1));
    else if (file?.kind === 'add' && line === '' && lines[index + 2]?.startsWith('+')) file.lines.push('');
    else if (!(file?.kind === 'update' ? extend(file, line) : line.trim() === '')) {
      throw new Refusal(`Line ${index + 2} of the patch, "${line.slice(0, 80)}", should start with ${expected(file)}.`);
    }
  }
  if (patches.length === 0) throw new Refusal('The patch changes no file.');
  for (const file of patches) {
    if (file.kind !== 'update') continue;
    if (file.hunks.some(({ lines }) => lines.length === 0) || (file.hunks.length === 0 && !file.moveTo)) {
      throw new Refusal(`The update of ${file.path} has a hunk with no lines.`);
    }
  }
  return patches;
}

function expected(file: FilePatch | undefined): string {
  if (file?.kind === 'update') return '" ", "+", "-" or "@@"';
  return file?.kind === 'add' ? '"+"' : '"*** Add File: ", "*** Update File: " or "*** Delete File: "';
}

/** False for a line that has no place in an update. */
function extend(file: Extract<FilePatch, { kind: 'update' }>, line: string): boolean {
  const last = file.hunks.at(-1);
  const open = () => {
    const hunk: Hunk = { anchors: [], lines: [], atEnd: false };
    file.hunks.push(hunk);
    return hunk;
  };
  const mark = line[0] ?? ' ';
  const moveTo = MOVE.exec(line)?.[1];
  if (moveTo && !last && !file.moveTo) file.moveTo = moveTo.trim();
  else if (line.trimEnd() === '*** End of File' && last) last.atEnd = true;
  else if (line.startsWith('@@')) {
    const hunk = last?.lines.length === 0 ? last : open();
    // The line numbers of a unified diff say nothing here.
    const anchor = line.replace(/^@@( -\d+(,\d+)? \+\d+(,\d+)? @@)?/, '').trim();
    if (anchor) hunk.anchors.push(anchor);
  } else if (line === '' && (!last || last.atEnd)) return true;
  else if (mark === ' ' || mark === '+' || mark === '-') (last ?? open()).lines.push({ mark, text: line.slice(1) });
  else return false;
  return true;
}

const plainPunctuation = (line: string) =>
  line
    .trim()
    .replace(/[\u2010-\u2015\u2212]/g, '-')
    .replace(/[\u2018-\u201b]/g, "'")
    .replace(/[\u201c-\u201f]/g, '"')
    .replace(/\s/g, ' ');

/** From strict to lenient. */
const LIKENESSES = [
  (line: string) => line,
  (line: string) => line.trimEnd(),
  (line: string) => line.trim(),
  plainPunctuation,
];

/** Context lines stay as the file has them, with their own endings. */
export function applyHunks(text: string, hunks: Hunk[], path: string): string {
  const ending = lineEndingOf(text);
  const unended = text !== '' && !text.endsWith('\n');
  const source = linesOf(unended ? text + ending : text);
  const forms: string[][] = [];
  const seek = (wanted: string[], from: number): number => {
    for (const [level, like] of LIKENESSES.entries()) {
      forms[level] ??= source.map((line) => like(withoutEnding(line)));
      const [lines, pattern] = [forms[level], wanted.map(like)];
      for (let at = from; at + pattern.length <= lines.length; at++) {
        if (pattern.every((line, offset) => lines[at + offset] === line)) return at;
      }
    }
    return -1;
  };
  const missing = (lines: string[]) =>
    new Refusal(
      `These lines are not in ${path}, or not in this order. Read it again and copy them exactly:\n${lines.slice(0, 12).join('\n')}`,
    );

  let [result, copied] = ['', 0];
  for (const hunk of hunks) {
    let from = copied;
    for (const anchor of hunk.anchors) {
      from = seek([anchor], from) + 1;
      if (from === 0) throw missing([anchor]);
    }
    const locate = (lines: Hunk['lines']) => {
      const old = lines.filter(({ mark }) => mark !== '+').map(({ text }) => text);
      if (old.length === 0) return hunk.anchors.length > 0 && !hunk.atEnd ? from : source.length;
      const start = hunk.atEnd ? Math.max(from, source.length - old.length) : from;
      const found = seek(old, start);
      // The heading may be the hunk's own first line.
      return found < 0 && from > copied && !hunk.atEnd ? seek(old, from - 1) : found;
    };
    let { lines } = hunk;
    let at = locate(lines);
    // A blank line after a hunk is often only a separator.
    if (at < 0 && lines.at(-1)?.mark === ' ' && lines.at(-1)?.text === '') {
      lines = lines.slice(0, -1);
      at = locate(lines);
    }
    if (at < 0) throw missing(hunk.lines.filter(({ mark }) => mark !== '+').map(({ text }) => text));
    result += source.slice(copied, at).join('');
    for (const { mark, text } of lines) {
      if (mark !== '-') result += mark === '+' ? text + ending : source[at];
      if (mark !== '+') at++;
    }
    copied = at;
  }
  result += source.slice(copied).join('');
  return unended ? withoutEnding(result) : result;
}
