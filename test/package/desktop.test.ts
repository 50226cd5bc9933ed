import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { chromium } from 'playwright';
import { beforeAll, expect, test } from 'vitest';
import { electronFlags } from '../../build/machine.mjs';
import { drop } from '../support/app.ts';
import { cleanUp } from '../support/sandbox.ts';
import { askInWindow, freshClone, mustRun, prepareJob, scratchFolder } from './job.ts';

const installed = scratchFolder();
const executable = join(installed, 'roundtable-desktop');

beforeAll(() => {
  const runtime = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  const ownElectron = runtime
    ? [`-c.electronDist=${runtime}`, `-c.electronVersion=${readFileSync(join(runtime, 'version'), 'utf8').trim()}`]
    : [];
  const options = ['--linux', 'tar.gz', '-c.compression=store', ...ownElectron];
  const clone = freshClone();
  mustRun('npm', ['ci', '--ignore-scripts', '--prefer-offline', '--no-audit'], { cwd: clone });
  mustRun('npm', ['run', 'dist', '--', ...options], { cwd: clone });
  const release = join(clone, 'release');
  const archive = readdirSync(release).find((name) => name.endsWith('.tar.gz'));
  mustRun('tar', ['-xf', join(release, archive), '--strip-components=1'], { cwd: installed });
});

/** The fuses rule out `--inspect`, which Playwright's own launcher needs, so this drives the page alone. */
async function launch(sandbox, { args = [], env = {} } = {}) {
  const child = spawn(executable, [...electronFlags, '--remote-debugging-port=0', ...args], {
    cwd: sandbox.root,
    env: { ...sandbox.env, ...env },
  });
  const ended = once(child, 'exit');
  cleanUp(() => child.kill() && ended);
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  await expect.poll(() => output).toMatch(/DevTools listening on \S+\n/);
  const browser = await chromium.connectOverCDP(/DevTools listening on (\S+)/.exec(output)[1]);
  cleanUp(() => browser.close());
  const [context] = browser.contexts();
  const page = context.pages()[0] ?? (await context.waitForEvent('page'));
  await page.getByRole('navigation').first().waitFor();
  return { page, output: () => output };
}

test('the packaged app does the main job from another folder', async () => {
  const job = await prepareJob();
  const { page } = await launch(job.sandbox);
  await drop(page, [job.sandbox.workspace]);
  await askInWindow(page);
  job.expectDone();
});

test('it opens its window, and runs no other code, whatever the environment and the arguments ask', async () => {
  const { sandbox } = await prepareJob();
  const env = { ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: `--require=${join(sandbox.root, 'missing.js')}` };
  const { output } = await launch(sandbox, { args: ['--inspect=127.0.0.1:0'], env });
  expect(output()).not.toContain('Debugger listening');
});

test("it carries Codex's programs, but neither its voice nor a second SQLite", () => {
  const files = readdirSync(installed, { recursive: true, encoding: 'utf8' });
  const manifest = files.find((path) => path.endsWith('codex-package.json'));
  const vendor = join(installed, dirname(manifest));
  for (const program of ['bin/codex', 'codex-path/rg', 'codex-resources/bwrap']) {
    expect(mustRun(join(vendor, program), ['--version'], {})).not.toBe('');
  }
  expect(existsSync(join(vendor, 'bin/codex-code-mode-host'))).toBe(true);
  expect(files.filter((path) => /voice|@libsql.*musl/.test(path))).toEqual([]);
});
