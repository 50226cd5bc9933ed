import { Refusal } from '../contract/refusal.ts';

const isUtf16 = (bytes: Buffer) => bytes[0] === 0xff && bytes[1] === 0xfe;

/** A file's text without its byte order mark, or undefined for a binary file. */
export function decode(bytes: Buffer): string | undefined {
  const text = bytes.toString(isUtf16(bytes) ? 'utf16le' : 'utf8');
  return text.includes('\0') ? undefined : text.replace(/^\uFEFF/, '');
}

/** Text as bytes, in the encoding and with the byte order mark of `like`. */
export function encode(text: string, like: Buffer): Buffer {
  if (isUtf16(like)) return Buffer.from(`\uFEFF${text}`, 'utf16le');
  return Buffer.from(like.toString('utf8', 0, 3) === '\uFEFF' ? `\uFEFF${text}` : text);
}

/** The text of a file that can be written back byte for byte. */
export function editableText(bytes: Buffer, path: string): string {
  const text = decode(bytes);
  if (text !== undefined && encode(text, bytes).equals(bytes)) return text;
  throw new Refusal(`${path} is not UTF-8 text, so an edit would damage it. Change it with a command instead.`);
}

/** Each with its line ending. */
export const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

export const withoutEnding = (line: string): string => line.replace(/\r?\n$/, '');

/** The ending that most lines have. */
export function lineEndingOf(text: string): string {
  return (text.match(/\r\n/g)?.length ?? 0) * 2 > (text.match(/\n/g)?.length ?? 0) ? '\r\n' : '\n';
}
