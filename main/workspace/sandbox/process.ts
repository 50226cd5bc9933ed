import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { join } from 'node:path';
import type { Variables } from './environment.ts';

const WINDOWS = process.platform === 'win32';
const LINUX = process.platform === 'linux';
/** After its exit, a process that left the group may still hold the pipe. */
const DRAIN_MS = 3_000;

/**
 * Our end of standard input is a lifeline. When that closes, because the command has exited or because the app has,
 * however it ended, the whole process group is killed.
 */
const WATCH = 'exec <&3 >/dev/null 2>&1; read; kill -KILL 0';
/**
 * Node gives a child a socket for its output, which Linux cannot open as /dev/stdout or /dev/stderr. So a pipe leads
 * to it through `cat`, in a group of its own that outlives the kill and passes on the last of the output.
 */
const TETHER = LINUX
  ? `exec 3<&0 > >(set -m; command -p cat <&0 3<&- & ${WATCH}); exec "$@" 2>&1 3<&-`
  : `exec 3<&0; (${WATCH}) & exec "$@" </dev/null 2>&1 3<&-`;
/** A sandbox that is still being set up does not yet die with its parent, so the command looks at the lifeline first. */
const UNLESS_CUT = 'read -t 0 && exit 137; exec </dev/null; ';
const SPEAK_UTF8 = '[Console]::OutputEncoding = [Text.Encoding]::UTF8; ';

export interface Launch {
  argv: string[];
  cwd: string;
  env: Variables;
  /** Called once the process has ended. */
  release(): void;
}

export interface Process {
  /** Resolves to the exit code, as a shell would give it. */
  exit: Promise<number>;
  kill(): void;
}

/** Windows would look for a bare name in the working folder first, where a seat can write. */
const systemProgram = (name: string) => join(process.env.SystemRoot ?? 'C:/Windows', 'System32', name);

export const shellArgv = (command: string): string[] =>
  WINDOWS
    ? [
        systemProgram('WindowsPowerShell/v1.0/powershell.exe'),
        '-NoProfile',
        '-NonInteractive',
        '-Command',
        SPEAK_UTF8 + command,
      ]
    : ['bash', '--norc', '-c', LINUX ? UNLESS_CUT + command : command];

export function start({ argv, cwd, env, release }: Launch, onOutput: (text: string) => void): Process {
  // The tether runs outside the sandbox, so it takes no program from PATH, which may lead into the workspace.
  const [file = '', ...args] = WINDOWS ? argv : ['/bin/bash', '--norc', '-c', TETHER, 'bash', ...argv];
  const child = spawn(file, args, {
    cwd,
    env,
    detached: !WINDOWS,
    windowsHide: true,
    stdio: ['pipe', 'pipe', WINDOWS ? 'pipe' : 'ignore'],
  });
  const outputs = [child.stdout, child.stderr];
  for (const output of outputs) output?.setEncoding('utf8').on('data', onOutput);
  if (WINDOWS) child.stdin?.end();

  const exit = new Promise<number>((resolve) => {
    let drain: NodeJS.Timeout | undefined;
    child.on('exit', () => {
      drain = setTimeout(() => outputs.map((output) => output?.destroy()), DRAIN_MS);
    });
    child.on('error', (error) => {
      onOutput(`${error.message}\n`);
      resolve(127);
    });
    child.on('close', (code, signal) => {
      clearTimeout(drain);
      resolve(code ?? 128 + constants.signals[signal ?? 'SIGKILL']);
    });
  }).finally(release);

  return {
    exit,
    kill() {
      if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
      child.stdin?.destroy();
      if (WINDOWS)
        spawn(systemProgram('taskkill.exe'), ['/pid', String(child.pid), '/t', '/f'], { windowsHide: true }).on(
          'error',
          () => child.kill(),
        );
      else child.kill('SIGKILL');
    },
  };
}
