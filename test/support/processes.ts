import { execFileSync } from 'node:child_process';

function processes() {
  return execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat=,command='], { encoding: 'utf8' })
    .split('\n')
    .map((line) => /^\s*(\d+)\s+(\d+)\s+([^Z]\S*)\s+(.*)/.exec(line))
    .flatMap((match) => (match ? [{ pid: Number(match[1]), parent: Number(match[2]), command: match[4] }] : []));
}

/** The running processes that `pid` started, and theirs. */
export function descendantsOf(pid: number, all = processes()) {
  return all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...descendantsOf(child.pid, all)]);
}

export const stillRunning = (earlier) =>
  processes().filter((now) => earlier.some(({ pid, command }) => pid === now.pid && command === now.command));

export const isCodex = ({ command }) => command.includes('app-server');
