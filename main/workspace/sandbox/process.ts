import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import type { Variables } from './environment.ts';

const WINDOWS = process.platform === 'win32';
/** After its exit, a process that left the group may still hold the pipe. */
const DRAIN_MS = 500;

/**
 * Keeps our end of standard input as a lifeline. When that closes, because the command has exited or because the app
 * has, however it ended, the whole process group is killed. It also joins both outputs, which keeps their order.
 */
const TETHER = 'exec 3<&0 </dev/null 2>&1; (read _ <&3; kill -KILL 0) >/dev/null 2>&1 & exec "$@" 3<&-';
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

export const shellArgv = (command: string): string[] =>
  WINDOWS
    ? ['powershell.exe', '-NoProfile', '-NonInteractive', '-Command', SPEAK_UTF8 + command]
    : ['bash', '--norc', '-c', command];

export function start({ argv, cwd, env, release }: Launch, onOutput: (text: string) => void): Process {
  const [file = '', ...args] = WINDOWS ? argv : ['/bin/sh', '-c', TETHER, 'sh', ...argv];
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
      if (WINDOWS)
        spawn('taskkill', ['/pid', String(child.pid), '/t', '/f'], { windowsHide: true }).on('error', () =>
          child.kill(),
        );
      else child.kill('SIGKILL');
    },
  };
}
