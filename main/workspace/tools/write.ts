import { z } from 'zod';
import { Refusal } from '../../contract/refusal.ts';
import type { Files } from '../files.ts';
import { decode, encode, lineEndingOf } from '../text.ts';
import { defineTool } from '../tool.ts';

export const writeTool = (files: Files) =>
  defineTool({
    name: 'write',
    description:
      'Create a file, with any missing folders, or replace one whole. Read a file before you replace it: ' +
      'the call fails if someone has changed it since. To change part of a file, use edit.',
    input: z.object({
      path: z.string().min(1).describe('Relative to the workspace.'),
      content: z.string(),
    }),
    subject: ({ path }) => path,
    async run({ path, content }, context) {
      const result = await files.rewrite(() => {
        const place = files.fence.locate(path);
        const before = files.load(place);
        if (before && files.isNews(place, before)) {
          throw new Refusal(`${place.path} has changes that you have not read. Read it, then write again.`);
        }
        return [{ place, before, after: before ? savedLike(before, content) : Buffer.from(content) }];
      }, context);
      return { ...result, text: result.text.split('\n', 1).join() };
    },
  });

/** `read` shows neither a byte order mark nor CRLF, so a model cannot know to write them back. */
function savedLike(before: Buffer, content: string): Buffer {
  const old = decode(before);
  if (old === undefined) return Buffer.from(content);
  const text = lineEndingOf(old) === '\r\n' ? content.replace(/\r?\n/g, '\r\n') : content;
  return encode(text.replace(/^\uFEFF/, ''), before);
}
