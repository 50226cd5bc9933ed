// biome-ignore lint/suspicious/noControlCharactersInRegex: these are a terminal's colour codes
const ESCAPES = /\u001b\[[\d;?]*[a-z]/gi;
const PIECE = /(?=.)(?:[^\n]*\n?){1,200}/gs;

/** What a terminal would leave on the screen: no colour codes, and of a line that was redrawn only its last state. */
export const asPrinted = (output: string): string =>
  output
    .replace(ESCAPES, '')
    .split('\n')
    .map((line) => line.split('\r').findLast(Boolean) ?? '')
    .join('\n');

/** A long text in pieces of whole lines, of which the browser lays out only those in view. */
export const piecesOf = (text: string): { start: number; text: string }[] =>
  [...text.matchAll(PIECE)].map(({ 0: text, index: start }) => ({ start, text }));
