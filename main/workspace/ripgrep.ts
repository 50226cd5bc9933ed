import { spawn } from 'node:child_process';
import { bundled } from '../codex/binary.ts';
import { Refusal } from '../contract/refusal.ts';
import type { Fence } from './fence.ts';
import { holds, slashed } from './paths.ts';

const TIMEOUT_MS = 60_000;
const FLAGS = ['--no-config', '--no-messages', '--no-require-git', '--hidden', '--path-separator=/'];

/** Ripgrep's lines over a workspace. It is stopped once it has written `maxCharacters`. */
export function ripgrep(
  fence: Fence,
  args: string[],
  { maxCharacters, signal }: { maxCharacters: number; signal?: AbortSignal },
): Promise<{ lines: string[]; complete: boolean }> {
  fence.locate('.');
  // The last glob that matches wins, so no glob in `args` can bring these back.
  const secrets = fence.secrets().filter((path) => holds(fence.root, path));
  const hidden = secrets.map((path) => `/${slashed(fence.root, path).replace(/[\\*?[\]{}! ]/g, '\\$&')}`);
  const child = spawn(bundled().rg, [...FLAGS, ...args, ...['.git', ...hidden].map((glob) => `--glob=!${glob}`)], {
    cwd: fence.root,
    env: {},
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: TIMEOUT_MS,
    windowsHide: true,
    signal,
  });
  let [output, complaint] = ['', ''];
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    output += text;
    if (output.length > maxCharacters) child.kill();
  });
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    complaint += text;
  });
  return new Promise((resolve, reject) => {
    child.on('error', reject).on('close', (code) => {
      if (code === 2 && complaint && !output) reject(new Refusal(`${complaint.trim()}\nCorrect it and search again.`));
      else resolve({ lines: output.split(/\r?\n/).slice(0, -1), complete: !child.killed });
    });
  });
}

const MAX_FOUND = 20;

/** Paths that hold the query, those whose name starts with it first. */
export async function findFiles(fence: Fence, query: string): Promise<string[]> {
  const { lines } = await ripgrep(fence, ['--files'], { maxCharacters: 16_000_000 });
  const wanted = query.trim().toLowerCase();
  return lines
    .flatMap((path) => {
      const lower = path.toLowerCase();
      if (!lower.includes(wanted)) return [];
      const inName = lower.slice(lower.lastIndexOf('/') + 1).indexOf(wanted);
      return { path, rank: inName < 0 ? 2 : Math.min(inName, 1) };
    })
    .sort((a, b) => a.rank - b.rank || a.path.length - b.path.length || (a.path < b.path ? -1 : 1))
    .slice(0, MAX_FOUND)
    .map(({ path }) => path);
}
