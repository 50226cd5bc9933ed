import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'vitest';
import { root } from '../../build/prepare.mjs';
import { provide } from '../support/main-job.ts';
import { cleanUp, makeSandbox } from '../support/sandbox.ts';
import { partsOf } from '../support/window.ts';

export const TASK = 'Fix the greeting.';
export const ANSWER = 'The greeting is fixed and reviewed.';

/** A folder outside the checkout, with a space in its name. */
export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'roundtable package ')));
  cleanUp(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Gives the program's output, or throws with all of it. */
export function mustRun(command: string, args: string[], options: object): string {
  try {
    return execFileSync(command, args, { encoding: 'utf8', stdio: 'pipe', ...options });
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`);
  }
}

/** A repository that holds the working tree as a clone would: nothing built, nothing installed. */
export function freshClone(): string {
  const folder = scratchFolder();
  const files = mustRun('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: root });
  for (const file of files.split('\0')) {
    if (file && existsSync(join(root, file))) cpSync(join(root, file), join(folder, file));
  }
  const git = (...args) => mustRun('git', args, { cwd: folder });
  git('init');
  git('add', '.');
  git('-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', 'commit', '--no-gpg-sign', '-m', 'Test');
  return folder;
}

/** The main job, with a call for each part that a package must carry: Codex, ripgrep, the sandbox and QuickJS. */
export async function prepareJob(env: object = {}) {
  const calls = () => [
    { name: 'search', input: { pattern: 'Helo' } },
    { name: 'edit', input: { path: 'greeting.txt', edits: [{ oldText: 'Helo', newText: 'Hello' }] } },
    { name: 'bash', input: { command: `cp greeting.txt copy.txt; cat "${canary}" || echo sealed-$((6 * 7))` } },
    { name: 'compose', input: { uses: ['read'], code: 'return "composed-" + 6 * 7' } },
    { name: 'say', input: { to: 'reviewer', text: 'Please review the greeting.' } },
  ];
  const resultsOf = ({ messages }) => messages.filter(({ role }) => role === 'tool').map(({ text }) => text);
  const lead = await provide('openai-chat', (request) => {
    const call = calls()[resultsOf(request).length];
    if (call) return { calls: [call] };
    return { text: request.raw.includes('It reads well.') ? ANSWER : '' };
  });
  const reviewer = await provide('anthropic', () => ({ text: 'It reads well.' }));

  const agents = [
    { name: 'lead', model: 'chat/m' },
    { name: 'reviewer', model: 'claude/m' },
  ];
  const sandbox = makeSandbox({
    config: {
      providers: { chat: lead.config, claude: reviewer.config },
      defaultProvider: 'chat',
      teams: [{ name: 'Pair', agents }],
      defaultTeam: 'Pair',
    },
    files: { 'greeting.txt': 'Helo\n' },
    env,
  });
  const canary = join(sandbox.userHome, 'canary');
  writeFileSync(canary, 'private words');

  function expectDone(): void {
    const [searched, , ran, composed] = resultsOf(lead.requests.at(-1));
    expect(searched).toContain('greeting.txt');
    expect(ran).toContain('sealed-42');
    expect(ran).not.toContain('private words');
    expect(composed).toContain('composed-42');
    expect(readFileSync(join(sandbox.workspace, 'copy.txt'), 'utf8')).toBe('Hello\n');
    expect(reviewer.requests[0].raw).toContain('Please review the greeting.');
  }
  return { sandbox, lead, reviewer, expectDone };
}

/** Sends the task from the open room's composer, and waits for the answer. */
export async function askInWindow(page): Promise<void> {
  const { send, log } = partsOf(page);
  await send(TASK);
  await log.getByText(ANSWER).first().waitFor({ timeout: 60_000 });
}
