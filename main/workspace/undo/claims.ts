import { basename, join, resolve, sep } from 'node:path';
import { statOf } from '../paths.ts';
import { type Invocation, invocationsOf } from '../shell-syntax.ts';
import { kindOf, type State } from './contents.ts';

/** A write this near to a command's start or end is taken to be the one that its line spells out. */
const MOMENT_MS = 2_000;

/** Whether a change that was just found is one that the command's line spells out. */
export type Claims = (path: string, before: State, after: State) => boolean;

/** Absolute paths, which may hold `*`. */
interface Targets {
  written: string[];
  /** These two stand also for everything below. */
  filled?: string[];
  removed?: string[];
}

/**
 * No system tells an ordinary program which process wrote a file. What can be known is that a command said that it
 * would write a path, and that the path was last written just then. Call this as the command starts.
 */
export function claimsOf(line: string, root: string): Claims {
  const startedAt = Date.now();
  let folder = root;
  const targets = invocationsOf(line).map((invocation) => {
    if (invocation.program === 'cd') folder = resolve(folder, invocation.args[0] ?? '~');
    return targetsOf(invocation, folder);
  });
  const all = (kind: keyof Targets) => targets.flatMap((each) => each[kind] ?? []).map((path) => path.split(sep));
  const [written, filled, removed] = [all('written'), all('filled'), all('removed')];
  return (path, before, after) => {
    const names = path.split(sep);
    const isWithin = (target: string[]) =>
      target.length <= names.length && target.every((pattern, at) => matches(pattern, names[at] ?? ''));
    if (after === null || kindOf(after) === 'folder') return removed.some(isWithin);
    const isNamed = (target: string[]) => target.length === names.length && isWithin(target);
    const isCopy = filled.some(isWithin);
    if (!isCopy && !written.some(isNamed)) return false;
    const writtenAt = statOf(path)?.ctimeMs ?? Number.NaN;
    // A late write may build on what the person saved in the meantime, unless it starts from nothing.
    return writtenAt - startedAt < MOMENT_MS || (before === null && !isCopy && Date.now() - writtenAt < MOMENT_MS);
  };
}

function targetsOf({ program, args, outputs }: Invocation, folder: string): Targets {
  const [name, ...rest] = program === 'git' ? args : [program, ...args];
  const operands = rest.filter((word) => !word.startsWith('-')).map((word) => resolve(folder, word));
  const written = outputs.map((word) => resolve(folder, word));
  const inPlace = rest.some((word) => /^(-[Enprs0]*i|--in-place)/.test(word));
  if (name === 'rm' || name === 'rmdir') return { written, removed: operands };
  if (name === 'tee' || name === 'touch' || name === 'chmod' || ((name === 'sed' || name === 'perl') && inPlace)) {
    return { written: [...written, ...operands] };
  }
  const destination = operands.pop();
  if (!destination || (name !== 'cp' && name !== 'mv' && name !== 'ln')) return { written };
  const isFolder = statOf(destination)?.isDirectory();
  return {
    written: [...written, destination],
    filled: isFolder ? operands.map((source) => join(destination, basename(source))) : [destination],
    removed: name === 'mv' ? operands : [],
  };
}

/** One name against a shell pattern. As a regular expression, one with many stars could run for hours. */
function matches(pattern: string, name: string): boolean {
  const [first = '', ...parts] = pattern.split('*');
  const last = parts.pop();
  if (last === undefined) return pattern === name;
  if (!name.startsWith(first) || (first === '' && name.startsWith('.'))) return false;
  let at = first.length;
  for (const part of parts) {
    const found = name.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return name.slice(at).endsWith(last);
}
