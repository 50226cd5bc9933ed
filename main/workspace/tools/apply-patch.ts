import { z } from 'zod';
import { Refusal } from '../../contract/refusal.ts';
import type { Files, Rewrite } from '../files.ts';
import { FILE_BYTES } from '../limits.ts';
import { applyHunks, type FilePatch, parsePatch } from '../patch.ts';
import { statOf } from '../paths.ts';
import { editableText, encode } from '../text.ts';
import { defineTool } from '../tool.ts';

/** OpenAI's models, under whichever provider's name. */
export const knowsPatches = (model: string): boolean =>
  /(^|\.)(gpt-(4\.1|[5-9]|oss)|codex|o[34]\b)/i.test(model.slice(model.lastIndexOf('/') + 1));

const DESCRIPTION = `Add, update, move and delete files with one patch. All of it applies or none does. Paths are relative to the workspace. Give about 3 lines of context around each change:
*** Begin Patch
*** Add File: docs/new.md
+every line starts with a plus
*** Update File: src/app.py
*** Move to: src/main.py
@@ def greet():
     name = "you"
-    print("Hi")
+    print("Hello", name)
*** Delete File: old.txt
*** End Patch`;

export const applyPatchTool = (files: Files) =>
  defineTool({
    name: 'apply_patch',
    description: DESCRIPTION,
    input: z.object({ input: z.string().max(FILE_BYTES).describe('The whole patch.') }),
    subject: ({ input }) => [...input.matchAll(/^\*\*\* \w+ File: (.*\S)/gm)].map(([, path]) => path).join(', '),
    run({ input }, context) {
      const patches = parsePatch(input);
      return files.rewrite(() => plan(patches, files), context);
    },
  });

/** Each part of the patch sees the files as the parts before it leave them. */
function plan(patches: FilePatch[], files: Files): Rewrite[] {
  const rewrites = new Map<string, Rewrite>();
  const open = (path: string, follow = true): Rewrite => {
    const place = files.fence.locate(path, { follow });
    const planned = rewrites.get(place.absolute);
    if (planned) return planned;
    const before = files.load(place);
    const rewrite = { place, before, after: before };
    rewrites.set(place.absolute, rewrite);
    return rewrite;
  };

  for (const patch of patches) {
    const moveTo = patch.kind === 'update' ? patch.moveTo : undefined;
    // Deleting or moving a link must not take what it points to.
    const file = open(patch.path, patch.kind !== 'delete' && !moveTo);
    if (patch.kind === 'add') {
      if (file.after) throw new Refusal(`${patch.path} already exists. Use "*** Update File", or delete it first.`);
      file.after = Buffer.from(patch.lines.map((line) => `${line}\n`).join(''));
      continue;
    }
    const current = file.after;
    if (!current) throw new Refusal(`${patch.path} does not exist. Check the path, or use "*** Add File".`);
    file.after = null;
    if (patch.kind === 'delete') {
      if (file.before && files.isNews(file.place, file.before)) {
        throw new Refusal(`${patch.path} has changes that you have not read. Read it before you delete it.`);
      }
      continue;
    }
    const target = moveTo ? open(moveTo) : file;
    if (target.after) throw new Refusal(`${moveTo} already exists. Delete it first, or move to another path.`);
    if (target !== file) target.mode = file.mode ?? statOf(file.place.absolute)?.mode;
    const { hunks, path } = patch;
    target.after = hunks.length > 0 ? encode(applyHunks(editableText(current, path), hunks, path), current) : current;
  }
  const changed = [...rewrites.values()].filter(({ before, after }) =>
    before && after ? !before.equals(after) : before !== after,
  );
  if (changed.length === 0) throw new Refusal('The patch leaves every file as it is.');
  return changed;
}
