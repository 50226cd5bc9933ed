/** Fenced code, to its closing fence or to the end of the text. */
const FENCED = /^ {0,3}(`{3,}(?![^`\n]*`)|~{3,}).*?(?:^ {0,3}\1[`~]*[ \t]*$|(?!.))/gms;
/** That, or the blank lines before a line that is not indented. */
const FENCED_OR_GAP = new RegExp(`${FENCED.source}|(?<!\\n)\\n\\n+(?=\\S)`, FENCED.flags);

/** Cuts markdown between its top-level blocks, so that as it grows only the last one is parsed and laid out again. */
export function splitBlocks(markdown: string): { start: number; text: string }[] {
  const starts = [0];
  for (const { 0: match, 1: fence, index } of markdown.matchAll(FENCED_OR_GAP)) {
    if (!fence) starts.push(index + match.length);
  }
  return starts.map((start, place) => ({ start, text: markdown.slice(start, starts[place + 1]) }));
}

/** What can open or close a link, an emphasis, a quote or a list item. */
const MARK = /[[\]*_~>]|[-+.)]\s/g;
const MOST = { characters: 64_000, marks: 4_000 };

/** The parser's time grows with the square of the marks outside fences: pasted JSON can take it minutes. */
export function isSlowToParse(markdown: string): boolean {
  const prose = markdown.replace(FENCED, '');
  return prose.length > MOST.characters || (prose.match(MARK)?.length ?? 0) > MOST.marks;
}
