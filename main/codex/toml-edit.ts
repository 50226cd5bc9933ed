import { isDeepStrictEqual } from 'node:util';
import { parse } from 'smol-toml';
import { hashOf } from '../store/hash.ts';

// Each setting of ours is one marked line that stands alone, with no table header of its own. So taking our lines out
// restores the file exactly, and nothing that the person added near them changes its meaning.

export type TomlValue = string | number | boolean | { [key: string]: TomlValue };
type Table = Record<string, unknown>;

const BOM = '\uFEFF';
const MARKED = /^(.*\S)[ \t]*# roundtable:([0-9a-f]{8})\b[^\r\n]*(\r?\n)?$/s;

const isTable = (value: unknown): value is Table =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);

/** Throws smol-toml's error, which gives the line, for a text that is not TOML. */
export const parseToml = (text: string): Table => parse(text.replace(BOM, ''), { integersAsBigInt: 'asNeeded' });

function tryParse(text: string): Table | undefined {
  try {
    return parseToml(text);
  } catch {
    return undefined;
  }
}

export const valueAt = (table: Table, key: string): unknown =>
  key.split('.').reduce<unknown>((value, part) => (isTable(value) ? value[part] : undefined), table);

/** Whether the file sets this dotted key, or gives one of its parents a value that can hold no keys. */
export function isTaken(table: Table, key: string): boolean {
  const [first = '', ...rest] = key.split('.');
  const value = table[first];
  return isTable(value) && rest.length > 0 ? isTaken(value, rest.join('.')) : value !== undefined;
}

/** A value on one line. JSON's strings are TOML's, but for DEL. */
export function inline(value: TomlValue): string {
  if (typeof value !== 'object') return JSON.stringify(value).replaceAll('\x7f', '\\u007f');
  const pairs = Object.entries(value).map(([key, inner]) => `${key} = ${inline(inner)}`);
  return `{ ${pairs.join(', ')} }`;
}

/** Of what a line means, so that it survives a formatter but not an edit. */
const checksum = (pair: string): string => hashOf(JSON.stringify(tryParse(pair) ?? null)).slice(0, 8);

function linesOf(text: string): { bom: string; lines: string[] } {
  const bom = text.startsWith(BOM) ? BOM : '';
  return { bom, lines: text.slice(bom.length).split(/(?<=\n)/) };
}

/** Takes our lines out. One whose value the person has changed is theirs now, and loses only its mark. */
export function removeMarked(text: string): string {
  const { bom, lines } = linesOf(text);
  let kept = '';
  for (const line of lines) {
    const [, pair, sum, eol] = line.match(MARKED) ?? [];
    if (pair === undefined) kept += line;
    else if (checksum(pair) !== sum) kept += pair + (eol ?? '');
    // A last line with no break was given the one before it.
    else if (!eol) kept = kept.replace(/\r?\n$/, '');
  }
  return bom + kept;
}

/** The dotted name of the table that a line seems to open. */
function headerOf(line: string): string | undefined {
  return line.match(/^\s*\[([^[\]]+)\]\s*(#.*)?\s*$/)?.[1]?.replace(/["'\s]/g, '');
}

/** Adds a key that is not taken. Null where no place for it leaves the rest as it was, as inside an inline table. */
export function addMarked(text: string, key: string, value: TomlValue): string | null {
  const { bom, lines } = linesOf(text);
  const eol = text.match(/\r?\n/)?.[0] ?? '\n';
  const underHeaders = lines.flatMap((line, index) => {
    const header = headerOf(line);
    return header && key.startsWith(`${header}.`) ? { at: index + 1, rest: key.slice(header.length + 1) } : [];
  });
  // Editors look for `#:schema` on the first line.
  const top = { at: lines[0]?.startsWith('#:') ? 1 : 0, rest: key };

  for (const { at, rest } of [...underHeaders.toSorted((a, b) => a.rest.length - b.rest.length), top]) {
    const pair = `${rest} = ${inline(value)}`;
    const line = `${pair} # roundtable:${checksum(pair)} (removed on disconnect)`;
    const before = lines.slice(0, at).join('');
    const added = before === '' || before.endsWith('\n') ? line + eol : eol + line;
    const edited = bom + before + added + lines.slice(at).join('');
    // What looks like a header may be the inside of a string or an array.
    const landed = valueAt(tryParse(edited) ?? {}, key);
    if (isDeepStrictEqual(landed, valueAt(parseToml(pair), rest))) return edited;
  }
  return null;
}
