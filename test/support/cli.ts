import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { root } from '../../build/prepare.mjs';
import { cleanUp, type Sandbox } from './sandbox.ts';

export const CLI = join(root, 'dist/cli.js');

/** Starts the built `roundtable` in the sandbox's project. It is ended with the test. */
export function startCli(
  sandbox: Sandbox,
  args: string[],
  { input = '', cwd = sandbox.workspace, node = process.execPath, cli = CLI } = {},
) {
  const child = spawn(node, [cli, ...args], { cwd, env: sandbox.env });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  child.stdin.on('error', () => {}).end(input);
  const ended = once(child, 'close').then(([code, signal]) => ({
    code,
    signal,
    ...output,
    /** The standard output, as an object a line. */
    get objects() {
      return output.stdout.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []));
    },
  }));
  cleanUp(() => {
    child.kill('SIGKILL');
    return ended;
  });

  /** The first match in what it has printed, or will. */
  const printed = (pattern: RegExp) =>
    new Promise<RegExpExecArray>((resolve, reject) => {
      const look = () => {
        const match = pattern.exec(output.stdout) ?? pattern.exec(output.stderr);
        if (match) resolve(match);
      };
      child.stdout.on('data', look);
      child.stderr.on('data', look);
      look();
      ended.then(() => reject(new Error(`It ended without printing ${pattern}:\n${output.stdout}${output.stderr}`)));
    });
  return { child, ended, printed };
}

/** Runs it to its end: `{code, stdout, stderr, objects}`. */
export const runCli = (...args: Parameters<typeof startCli>) => startCli(...args).ended;
