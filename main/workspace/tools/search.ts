import { z } from 'zod';
import { plural } from '../../contract/format.ts';
import type { Fence } from '../fence.ts';
import { firstThatFit, OUTPUT_BYTES } from '../limits.ts';
import { ripgrep } from '../ripgrep.ts';
import { defineTool } from '../tool.ts';

const MATCH_FLAGS = ['--line-number', '--no-heading', '--crlf', '--max-columns=300', '--max-columns-preview'];

export const searchTool = (fence: Fence) =>
  defineTool({
    name: 'search',
    description:
      'Search the workspace with ripgrep, skipping what .gitignore lists. With a pattern it returns matching lines ' +
      'as path:line:text; without one, file paths. Returns up to 2,000 lines or 50 KiB.',
    input: z.object({
      pattern: z
        .string()
        .optional()
        .describe('A case-sensitive regular expression; start it with (?i) to ignore case.'),
      glob: z.string().optional().describe('Only files that match, such as "*.ts" or "src/**/*.{js,jsx}".'),
    }),
    subject: ({ pattern, glob }) => [pattern, glob].filter(Boolean).join(' in ') || 'all files',
    async run({ pattern, glob }, { signal }) {
      const args = pattern ? [...MATCH_FLAGS, `--regexp=${pattern}`] : ['--files'];
      // Ripgrep lets a glob override .gitignore, so one that matches everything would bring node_modules in.
      const filter = glob?.replace(/^\.\//, '').replace(/\/$/, '/**');
      if (filter && !/^[*/.]+$/.test(filter)) args.push(`--glob=${filter}`);
      const { lines, complete } = await ripgrep(fence, args, { maxCharacters: 2 * OUTPUT_BYTES, signal });
      const shown = firstThatFit(byPath(lines));
      const nouns: [string, string] = pattern ? ['match', 'matches'] : ['file', 'files'];
      const cut = !complete || shown.length < lines.length;
      if (shown.length === 0 && !cut) return { text: `No ${nouns[1]} found.`, note: `no ${nouns[1]}` };
      return {
        text: shown.join('\n') + (cut ? '\n\n[Not all are shown. Narrow the pattern or the glob.]' : ''),
        note: `${cut ? 'over ' : ''}${plural(shown.length, ...nouns)}`,
      };
    },
  });

/** Ripgrep's own sorting would make it search on one thread. */
function byPath(lines: string[]): string[] {
  const keyed = lines.map((line) => ({ line, path: line.split(':', 1)[0] ?? '' }));
  return keyed.sort((a, b) => (a.path < b.path ? -1 : a.path > b.path ? 1 : 0)).map(({ line }) => line);
}
