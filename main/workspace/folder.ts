import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { FolderListing } from '../contract/changes.ts';
import { messageOf, Refusal } from '../contract/refusal.ts';
import { holds, realPath, statOf } from './paths.ts';
import { findRepository } from './repository.ts';
import { decode } from './text.ts';

const MAX_NOTES_CHARACTERS = 32_000;

export function requireFolder(path: string): string {
  if (!path.trim()) throw new Refusal('No folder was named. Choose one.');
  const real = realPath(resolve(path.replace(/^~(?=$|[\\/])/, homedir)));
  const stats = statOf(real);
  if (!stats) throw new Refusal(`The folder ${path} does not exist. Check the path, or choose another folder.`);
  if (!stats.isDirectory()) throw new Refusal(`${path} is a file, not a folder. Choose the folder that holds it.`);
  return real;
}

/** The branch that is checked out, or the start of a detached commit's id. */
export function branchOf(root: string): string | null {
  const head = findRepository(root)?.head;
  if (!head) return null;
  return head.startsWith('ref:') ? head.replace(/^ref:\s*(refs\/heads\/)?/, '') : head.slice(0, 7);
}

export function projectNotes(root: string): string {
  const file = realPath(join(root, 'AGENTS.md'));
  // A link must not put a file from elsewhere into every prompt.
  if (!holds(realPath(root), file) || !statOf(file)?.isFile()) return '';
  const notes = decode(readFileSync(file))?.replaceAll('\r\n', '\n').trim() ?? '';
  if (notes.length <= MAX_NOTES_CHARACTERS) return notes;
  return `${notes.slice(0, MAX_NOTES_CHARACTERS)}\n[AGENTS.md goes on: read the file for the rest.]`;
}

export function listFolders(path: string): FolderListing {
  const folder = requireFolder(path);
  const leadsToFolder = (link: string) => existsSync(link) && statSync(link).isDirectory();
  try {
    const folders = readdirSync(folder, { withFileTypes: true })
      .filter((entry) => !entry.name.startsWith('.'))
      .filter((entry) => entry.isDirectory() || (entry.isSymbolicLink() && leadsToFolder(join(folder, entry.name))))
      .map(({ name }) => ({ name, path: join(folder, name) }))
      .sort((a, b) => a.name.localeCompare(b.name));
    return { path: folder, parent: dirname(folder) === folder ? null : dirname(folder), folders };
  } catch (error) {
    throw new Refusal(`${path} cannot be listed (${messageOf(error)}). Choose another folder.`);
  }
}
