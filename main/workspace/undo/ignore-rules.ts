import { dirname, join } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { slashed } from '../paths.ts';
import { findRepository, smallFile } from '../repository.ts';

/** The ignore files that apply in a folder: its own, then those of the folders around it. */
export class IgnoreRules {
  /** Differs wherever the rules do. */
  readonly text: string;
  readonly #folder: string;
  readonly #own: string;
  readonly #outer: IgnoreRules | undefined;
  #matcher: Ignore | undefined;

  private constructor(folder: string, own: string, outer?: IgnoreRules) {
    this.#folder = folder;
    this.#own = own;
    this.#outer = outer;
    this.text = `${outer?.text ?? ''}\0${own}`;
  }

  /** The rules that a repository lays on a folder from outside it. */
  static around(folder: string): IgnoreRules {
    const repository = findRepository(folder);
    if (!repository) return new IgnoreRules(folder, '');
    const above = (inner: string): IgnoreRules =>
      inner === repository.top
        ? new IgnoreRules(inner, smallFile(join(repository.common, 'info', 'exclude')))
        : above(dirname(inner)).within(dirname(inner));
    const rules = above(folder);
    // A workspace in an ignored folder is a project of its own.
    return folder !== repository.top && rules.ignores(folder, true) ? new IgnoreRules(folder, '') : rules;
  }

  within(folder: string): IgnoreRules {
    const own = smallFile(join(folder, '.gitignore'));
    return own ? new IgnoreRules(folder, own, this) : this;
  }

  ignores(path: string, isFolder: boolean): boolean {
    if (!this.#own) return false;
    this.#matcher ??= ignore({ ignorecase: process.platform !== 'linux', allowRelativePaths: true }).add(this.#own);
    const { ignored, unignored } = this.#matcher.test(slashed(this.#folder, path) + (isFolder ? '/' : ''));
    return ignored || (!unignored && (this.#outer?.ignores(path, isFolder) ?? false));
  }
}
