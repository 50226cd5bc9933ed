// `npm start [-- FOLDER]`: installs, builds and opens the app, or serves it where no window can open.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { electronFlags, findElectron, hasDisplay } from './machine.mjs';
import { build, install, root } from './prepare.mjs';

/** How Chromium ends where it finds no usable display or sandbox. */
const CRASHES = ['SIGTRAP', 'SIGABRT', 'SIGSEGV'];
const START_UP_MS = 10_000;

/** Gives the signal that ended the program, unless it was asked to end. */
async function run(command, args) {
  // Editors built on Electron leave this set, and it would turn the app into plain Node.
  const { ELECTRON_RUN_AS_NODE, ...env } = process.env;
  const child = spawn(command, args, { cwd: env.INIT_CWD, env, stdio: 'inherit' });
  let isAsked = false;
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.on(signal, () => {
      isAsked = true;
      // The terminal sends Ctrl-C to the child as well.
      if (signal === 'SIGTERM') child.kill();
    });
  }
  const [code, signal] = await once(child, 'exit');
  process.exitCode = code ?? 1;
  return isAsked ? null : signal;
}

/** Runs the desktop app to its end, or gives the reason why it cannot. */
async function openWindow() {
  if (!hasDisplay) return 'There is no display';
  const { path, problem } = findElectron();
  if (problem) return problem;
  const startedAt = Date.now();
  const signal = await run(path, [...electronFlags, root, ...process.argv.slice(2)]);
  if (CRASHES.includes(signal) && Date.now() - startedAt < START_UP_MS) return 'Electron could not open a window';
}

install();
build();
const problem = await openWindow();
if (problem) {
  console.log(`${problem}, so Roundtable is served to your browser instead.`);
  await run(process.execPath, [join(root, 'dist/cli.js'), 'serve']);
}
