import { z } from 'zod';
import { Refusal } from '../../contract/refusal.ts';
import type { Files } from '../files.ts';
import { editableText, encode, lineEndingOf } from '../text.ts';
import { defineTool } from '../tool.ts';

const Edit = z.object({
  oldText: z.string().min(1).describe('Text that occurs exactly once in the file, copied with its indentation.'),
  newText: z.string().describe('What replaces it; empty to delete it.'),
});
type Edit = z.output<typeof Edit>;

export const editTool = (files: Files) =>
  defineTool({
    name: 'edit',
    description:
      'Replace exact text in one file. Put all your changes to the file in one call: each oldText is matched against ' +
      'the file as it is now, and they must not overlap. All edits apply or none does. Returns the diff.',
    input: z.object({ path: z.string().min(1).describe('Relative to the workspace.'), edits: z.array(Edit).min(1) }),
    subject: ({ path }) => path,
    run: ({ path, edits }, context) =>
      files.rewrite(() => {
        const place = files.fence.locate(path);
        const before = files.require(place);
        const after = encode(applyEdits(editableText(before, place.path), edits), before);
        if (after.equals(before)) throw new Refusal('newText is the same as oldText, so there is nothing to change.');
        return [{ place, before, after }];
      }, context),
  });

const withLf = (text: string) => text.replaceAll('\r\n', '\n');

/** Matches regardless of line endings, and leaves those of untouched lines as they are. */
function applyEdits(text: string, edits: Edit[]): string {
  const plain = withLf(text);
  const ending = lineEndingOf(text);
  const spans = edits
    .map(({ oldText, newText }, index) => {
      const name = edits.length > 1 ? `edits[${index}].oldText` : 'oldText';
      const start = findOnce(plain, withLf(oldText), name);
      return { name, start, end: start + withLf(oldText).length, newText: newText.replace(/\r?\n/g, ending) };
    })
    .sort((a, b) => a.start - b.start);

  let [result, plainAt, textAt] = ['', 0, 0];
  const advance = (to: number) => {
    const from = textAt;
    for (; plainAt < to; plainAt++) textAt += text.startsWith('\r\n', textAt) ? 2 : 1;
    return text.slice(from, textAt);
  };
  for (const { name, start, end, newText } of spans) {
    if (start < plainAt) throw new Refusal(`${name} overlaps another edit. Merge the two into one.`);
    result += advance(start) + newText;
    advance(end);
  }
  return result + text.slice(textAt);
}

function findOnce(text: string, wanted: string, name: string): number {
  const lineAt = (index: number) => text.slice(0, index).split('\n').length;
  const first = text.indexOf(wanted);
  if (first < 0) {
    const opening = text.indexOf(wanted.trim().split('\n', 1).join().trim());
    const hint =
      opening < 0 ? '' : ` Its first line is at line ${lineAt(opening)}, but spacing or a later line differs.`;
    throw new Refusal(`${name} is not in the file.${hint} Read the file again and copy the text exactly.`);
  }
  const second = text.indexOf(wanted, first + 1);
  if (second < 0) return first;
  throw new Refusal(
    `${name} occurs more than once, first at lines ${lineAt(first)} and ${lineAt(second)}. Add the lines around it.`,
  );
}
