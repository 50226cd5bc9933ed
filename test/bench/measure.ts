import { readdirSync, readFileSync } from 'node:fs';

/** A process's proportional set size, in MB. Linux only. */
export const pssOf = (pid: number): number =>
  Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))[1]) / 1_024;

export const handlesOf = (pid: number): number => readdirSync(`/proc/${pid}/fd`).length;
