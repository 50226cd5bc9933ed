/** Cuts a stream of text into lines at LF alone. `readline` also cuts at U+2028 and U+2029, which JSON may hold. */
export function splitLines(onLine: (line: string) => void): (chunk: string) => void {
  let rest = '';
  return (chunk) => {
    const lines = chunk.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    for (const line of lines) onLine(line);
  };
}
