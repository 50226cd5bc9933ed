// Most of a long request is text that the proxy only carries: tool output and earlier messages. Decoding, parsing,
// escaping and encoding it again costs more than all else together. So those strings stay the bytes that they came
// as; a short mark stands in for each during translation, and the bytes are put back in the provider's request.

import { isUtf8 } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import { isObject } from '../contract/objects.ts';
import { type Json, objectsIn } from './policy/wire.ts';

/** Encloses the number of a lifted string. No caller can know it. */
const MARK = randomUUID().replaceAll('-', '').slice(-16);
const MIN_BYTES = 200;
const SPACE = 0x20;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const LETTER_U = 0x75;
const tableOf = (test: (byte: number) => boolean) => Uint8Array.from({ length: 256 }, (_, byte) => Number(test(byte)));
const NEEDS_A_LOOK = tableOf((byte) => byte < SPACE || byte === QUOTE || byte === BACKSLASH);
const IS_ESCAPE = tableOf((byte) => '"\\/bfnrt'.includes(String.fromCharCode(byte)));
/** Surrogates are left to the parser, since a lone one has to be repaired. */
const PLAIN_CODE_POINT = /^u(?![dD][89a-fA-F])[\da-fA-F]{4}$/;

/** Where the content of a string starts and ends. */
type Span = [start: number, end: number];

/** Whether the string has a visible character. A blank one must be seen to be blank, so it is never lifted. */
function isVisible(bytes: Buffer, start: number, end: number): boolean {
  for (let at = start; at < end; at++) {
    const byte = bytes[at] as number;
    if (byte === BACKSLASH) at += bytes[at + 1] === LETTER_U ? 5 : 1;
    else if (byte > SPACE && byte < 0x7f) return true;
  }
  return false;
}

/** Where the string's closing quote is: negated if the string holds anything that must be left to the parser. */
function endOfString(bytes: Buffer, start: number): number {
  let sign = 1;
  for (let at = start; at < bytes.length; at++) {
    const byte = bytes[at] as number;
    if (NEEDS_A_LOOK[byte] === 0) continue;
    if (byte === QUOTE) return sign * at;
    if (byte !== BACKSLASH) sign = -1;
    else if (IS_ESCAPE[bytes[++at] as number] !== 1 && !PLAIN_CODE_POINT.test(bytes.toString('latin1', at, at + 5)))
      sign = -1;
  }
  return -bytes.length;
}

/** The long, valid strings that follow the name `text` or `output`. */
function findSpans(bytes: Buffer): Span[] {
  const spans: Span[] = [];
  let nameStart = 0;
  let nameEnd = 0;
  for (let at = 0; at < bytes.length; at++) {
    if (bytes[at] !== QUOTE) continue;
    const start = at + 1;
    const end = endOfString(bytes, start);
    if (end - start >= MIN_BYTES && nameEnd - nameStart <= 6) {
      const name = bytes.toString('latin1', nameStart, nameEnd);
      if ((name === 'text' || name === 'output') && isVisible(bytes, start, end)) spans.push([start, end]);
    }
    at = Math.abs(end);
    nameStart = start;
    nameEnd = at;
  }
  return spans;
}

/** A request's JSON, and the way to write a body that was made from it. */
export interface Parsed {
  value: unknown;
  encode(body: object): Buffer;
}

const parse = (bytes: Buffer): unknown => JSON.parse(bytes.toString().replace(/^\uFEFF/, ''));

function withMarks(bytes: Buffer, spans: Span[]): Buffer {
  const saved = spans.reduce((sum, [start, end]) => sum + end - start - 3 * MARK.length, 0);
  const marked = Buffer.allocUnsafe(bytes.length - saved);
  let [from, size] = [0, 0];
  spans.forEach(([start, end], index) => {
    size += bytes.copy(marked, size, from, start);
    size += marked.write(MARK + index + MARK, size, 'latin1');
    from = end;
  });
  return marked.subarray(0, size + bytes.copy(marked, size, from));
}

/** Gives their text back to the items that are read on the way. Returns how many marks the input's items hold. */
function settleMarks(value: unknown, textOf: (mark: string) => string): number {
  let found = 0;
  const settle = (holder: Json, field: string, onlyCarried: boolean) => {
    const text = holder[field];
    if (typeof text !== 'string' || !text.startsWith(MARK)) return;
    found++;
    if (!onlyCarried) holder[field] = textOf(text);
  };
  for (const item of objectsIn(isObject(value) && value.input)) {
    const onlyCarried = item.role === 'user' || item.role === 'assistant' || item.output !== undefined;
    settle(item, 'output', true);
    for (const parts of [item.content, item.output, item.summary]) {
      if (Array.isArray(parts)) for (const part of parts) if (isObject(part)) settle(part, 'text', onlyCarried);
    }
  }
  return found;
}

/** Throws what `JSON.parse` would. */
export function parseVerbatim(bytes: Buffer): Parsed {
  const spans = isUtf8(bytes) ? findSpans(bytes) : [];
  const spanOf = (number: string) => spans[Number(number)] as Span;
  const plainly = () => ({ value: parse(bytes), encode: (body: object) => Buffer.from(JSON.stringify(body)) });
  if (spans.length === 0) return plainly();

  let value: unknown;
  try {
    value = parse(withMarks(bytes, spans));
  } catch {
    // The error must quote the caller's own text.
    return plainly();
  }
  const textOf = (mark: string) =>
    JSON.parse(`"${bytes.toString('utf8', ...spanOf(mark.slice(MARK.length, -MARK.length)))}"`);
  // A mark anywhere else, say in a tool's arguments, might be read or escaped twice.
  if (settleMarks(value, textOf) !== spans.length) return plainly();

  function encode(body: object): Buffer {
    const pieces = JSON.stringify(body).split(MARK);
    const sizeOf = (piece: string, index: number) =>
      index % 2 ? spanOf(piece)[1] - spanOf(piece)[0] : Buffer.byteLength(piece);
    const encoded = Buffer.allocUnsafe(pieces.reduce((sum, piece, index) => sum + sizeOf(piece, index), 0));
    let size = 0;
    pieces.forEach((piece, index) => {
      size += index % 2 ? bytes.copy(encoded, size, ...spanOf(piece)) : encoded.write(piece, size);
    });
    return encoded;
  }
  return { value, encode };
}
