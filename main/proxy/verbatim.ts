// Most of a long request is text that the proxy only carries: tool output and earlier messages. Decoding, parsing,
// escaping and encoding it again costs more than all else together. So those strings stay the bytes that they came
// as; a short mark stands in for each during translation, and the bytes are put back in the provider's request.
import { isUtf8 } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import { isObject, type Json, objectsIn } from './policy/wire.ts';

/** Encloses the number of a lifted string. No caller can know it. */
const MARK = randomUUID().replaceAll('-', '').slice(-16);
const MIN_BYTES = 200;
const [SPACE, QUOTE, BACKSLASH, LETTER_U] = [0x20, 0x22, 0x5c, 0x75];
const IS_ESCAPE = Uint8Array.from({ length: 128 }, (_, byte) =>
  Number('"\\/bfnrt'.includes(String.fromCharCode(byte))),
);
/** Surrogates are left to the parser, since a lone one has to be repaired. */
const PLAIN_CODE_POINT = /^(?!d[89a-f])[\da-f]{4}$/i;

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

/** The long, valid strings that follow the name `text` or `output`. Every other fault is the parser's to find. */
function findSpans(bytes: Buffer): Span[] {
  const spans: Span[] = [];
  const { length } = bytes;
  let [nameStart, nameEnd] = [0, 0];
  for (let at = 0; at < length; at++) {
    if (bytes[at] !== QUOTE) continue;
    const start = ++at;
    let valid = true;
    for (; at < length; at++) {
      const byte = bytes[at] as number;
      if (byte === QUOTE) break;
      if (byte < SPACE) valid = false;
      else if (byte === BACKSLASH && IS_ESCAPE[bytes[++at] as number] !== 1) {
        valid &&= bytes[at] === LETTER_U && PLAIN_CODE_POINT.test(bytes.toString('latin1', at + 1, at + 5));
      }
    }
    if (valid && at - start >= MIN_BYTES && nameEnd - nameStart <= 6) {
      const name = bytes.toString('latin1', nameStart, nameEnd);
      if ((name === 'text' || name === 'output') && isVisible(bytes, start, at)) spans.push([start, at]);
    }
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
  const marked = Buffer.allocUnsafe(bytes.length);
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
