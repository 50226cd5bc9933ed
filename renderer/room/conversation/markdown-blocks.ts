/** A fence, or the blank lines before a line that is not indented. */
const MARK = /^ {0,3}(`{3,}|~{3,})|\n\n+(?=\S)/gm;

/** Cuts markdown between its top-level blocks, so that as it grows only the last one is parsed and laid out again. */
export function splitBlocks(markdown: string): { start: number; text: string }[] {
  const starts = [0];
  let open: string | undefined;
  for (const { 0: mark, 1: fence, index } of markdown.matchAll(MARK)) {
    if (open) open = fence?.startsWith(open) ? undefined : open;
    else if (fence) open = fence;
    else starts.push(index + mark.length);
  }
  return starts.map((start, place) => ({ start, text: markdown.slice(start, starts[place + 1]) }));
}
