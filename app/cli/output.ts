import { stripVTControlCharacters } from 'node:util';

/** Text that a terminal only shows: no escape sequence, control character or change of direction is left in it. */
export const plain = (text: string): string =>
  stripVTControlCharacters(text).replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '');

export function print(text: string): void {
  process.stdout.write(`${plain(text)}\n`);
}

/** One line of JSON. The controls that JSON leaves bare are escaped too, for terminals and line readers. */
export function printJson(value: unknown): void {
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  process.stdout.write(`${JSON.stringify(value).replace(/[\p{Cc}\u2028\u2029]/gu, escaped)}\n`);
}

/** For the person rather than the pipe. */
export function note(text: string): void {
  process.stderr.write(`${plain(text)}\n`);
}

/** Rows in aligned columns. */
export function printTable(rows: string[][]): void {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), 0),
  );
  for (const row of rows) {
    const cells = row.map((cell, column) => cell.padEnd(widths[column] ?? 0));
    print(cells.join('  ').trimEnd());
  }
}
