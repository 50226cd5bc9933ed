import { isUtf8 } from 'node:buffer';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { plural } from '../../contract/format.ts';
import { Refusal } from '../../contract/refusal.ts';
import { imageTypeOf } from '../../store/image-type.ts';
import type { Files } from '../files.ts';
import { firstThatFit, MIB, OUTPUT_LINES } from '../limits.ts';
import { statOf } from '../paths.ts';
import { decode } from '../text.ts';
import { defineTool, type ToolResult } from '../tool.ts';

/** As base64 this is the 5 MB that the strictest provider takes; a larger one would fail every later request. */
const IMAGE_BYTES = 3.75 * MIB;

export const readTool = (files: Files) =>
  defineTool({
    name: 'read',
    description:
      'Read a text file, list a folder, or look at a PNG, JPEG, GIF or WebP image. ' +
      'Returns up to 2,000 lines or 50 KiB, and the offset to go on from when there is more.',
    input: z.object({
      path: z.string().describe('Relative to the workspace; "." is its top folder.'),
      offset: z.number().int().min(0).optional().describe('First line to return, counting from 1.'),
      limit: z.number().int().min(1).optional().describe('Most lines to return.'),
    }),
    subject: ({ path }) => path,
    run({ path, offset, limit }) {
      const place = files.fence.locate(path);
      const range = { first: offset || 1, count: Math.min(limit ?? OUTPUT_LINES, OUTPUT_LINES) };
      if (statOf(place.absolute)?.isDirectory()) {
        const entries = readdirSync(place.absolute, { withFileTypes: true })
          .filter(({ name }) => !files.fence.isSecret(join(place.absolute, name)))
          .map((entry) => entry.name + (entry.isDirectory() ? '/' : ''));
        return page(entries.sort().join('\n'), range, ['entry', 'entries']);
      }
      const bytes = files.require(place);
      const result = imageOf(bytes, place.path) ?? page(requireText(bytes, place.path), range, ['line', 'lines']);
      files.markRead(place, bytes);
      if (result.image || !result.text.includes('\uFFFD') || isUtf8(bytes)) return result;
      return {
        ...result,
        text: `${result.text}\n[It is not UTF-8, so some characters show as \uFFFD. Change it only with a command.]`,
      };
    },
  });

function requireText(bytes: Buffer, path: string): string {
  const text = decode(bytes);
  if (text !== undefined) return text;
  throw new Refusal(`${path} is a binary file of ${plural(bytes.length, 'byte')}. Inspect it with a command.`);
}

function imageOf(bytes: Buffer, path: string): ToolResult | undefined {
  const type = imageTypeOf(bytes);
  if (!type) return undefined;
  if (bytes.length > IMAGE_BYTES) {
    throw new Refusal(`${path} is over the ${IMAGE_BYTES / MIB} MiB that an image may have. Read a smaller copy.`);
  }
  return {
    text: `The image ${path}:`,
    image: { mediaType: `image/${type}`, base64: bytes.toString('base64') },
    note: 'image',
  };
}

function page(text: string, { first, count }: { first: number; count: number }, nouns: [string, string]): ToolResult {
  const wanted: string[] = [];
  let total = 0;
  for (let start = 0; start < text.length; ) {
    const end = text.indexOf('\n', start) + 1 || text.length + 1;
    if (++total >= first && wanted.length < count)
      wanted.push(text.slice(start, end - (text[end - 2] === '\r' ? 2 : 1)));
    start = end;
  }
  if (total === 0) return { text: '[Empty.]', note: 'empty' };
  if (first > total) throw new Refusal(`The offset ${first} is past the end: it has ${plural(total, ...nouns)}.`);
  const shown = firstThatFit(wanted);
  const next = first + shown.length;
  const more = next <= total ? `\n\n[${first}-${next - 1} of ${total} ${nouns[1]}. Go on with offset=${next}.]` : '';
  return { text: shown.join('\n') + more, note: plural(shown.length, ...nouns) };
}
