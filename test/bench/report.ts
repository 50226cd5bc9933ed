/** Prints a benchmark's figures as a Markdown table, to three significant digits. */
export function report(title: string, rows: object[]): void {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const cell = (value) => String(typeof value === 'number' && value % 1 ? Number(value.toPrecision(3)) : (value ?? ''));
  const table = [columns, columns.map(() => '---'), ...rows.map((row) => columns.map((name) => cell(row[name])))];
  const widths = columns.map((_, column) => Math.max(...table.map((cells) => cells[column].length)));
  const lines = table.map((cells) => `| ${cells.map((text, column) => text.padEnd(widths[column])).join(' | ')} |`);
  process.stdout.write(`\n${title}\n\n${lines.join('\n')}\n\n`);
}

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];
