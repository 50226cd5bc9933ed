export interface Rule {
  path: string;
  access: 'read' | 'write' | 'none';
}

/** What one command may reach. The rule for the longest path wins, and of two for one path the later. */
export interface Confinement {
  root: string;
  rules: Rule[];
  temporary: string;
  network: boolean;
}

/** A command line, and what it adds to the environment. */
export interface Wrapped {
  argv: string[];
  variables?: Record<string, string>;
}

export interface Jail {
  readonly name: 'bubblewrap' | 'codex';
  wrap(confinement: Confinement, argv: string[]): Wrapped;
}

/** One rule a path, outermost first. */
export const inOrder = (rules: Rule[]): Rule[] =>
  [...new Map(rules.map((rule) => [rule.path, rule])).values()].sort((a, b) => a.path.length - b.path.length);
