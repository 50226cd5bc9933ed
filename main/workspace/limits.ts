export const KIB = 1024;
export const MIB = 1024 * KIB;

/** What one tool result gives the model. */
export const OUTPUT_LINES = 2_000;
export const OUTPUT_BYTES = 50 * KIB;
/** What the trace keeps of it. */
export const TRACE_BYTES = MIB;
/** The largest file that the file tools open. */
export const FILE_BYTES = 32 * MIB;

/** The first lines that fit one tool result. A first line that is too long by itself is cut. */
export function firstThatFit(lines: readonly string[]): string[] {
  const fitting: string[] = [];
  let bytes = 0;
  for (const line of lines) {
    bytes += Buffer.byteLength(line) + 1;
    if (bytes > OUTPUT_BYTES || fitting.length === OUTPUT_LINES) break;
    fitting.push(line);
  }
  if (fitting.length > 0 || lines[0] === undefined) return fitting;
  return [`${Buffer.from(lines[0].slice(0, OUTPUT_BYTES)).toString('utf8', 0, OUTPUT_BYTES)} [line cut at 50 KiB]`];
}

/** The end of a text that fits so many bytes, from a whole character on. */
export function lastBytes(text: string, bytes: number): string {
  if (text.length * 3 <= bytes) return text;
  return Buffer.from(text.slice(-bytes))
    .subarray(-bytes)
    .toString()
    .replace(/^\uFFFD+/, '');
}
