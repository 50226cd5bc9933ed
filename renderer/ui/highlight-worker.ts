import type { CSSProperties } from 'react';
import { createHighlighterCoreSync, type LanguageInput } from 'shiki/core';
import { createJavaScriptRegexEngine } from 'shiki/engine/javascript';

export interface Token {
  text: string;
  /** Where it starts in the whole code. */
  offset: number;
  style: CSSProperties;
}

export type Answer = Token[][] | undefined;

const MAX_CHARACTERS = 100_000;
const BOLD = 2;

/** Each key is a grammar's name, then the other names and extensions that it serves. */
const GRAMMARS: Record<string, LanguageInput> = {
  'tsx ts typescript js javascript jsx mjs cjs mts cts': () => import('shiki/langs/tsx.mjs'),
  'c h cpp cc hpp c++': () => import('shiki/langs/c.mjs'),
  'csharp cs': () => import('shiki/langs/csharp.mjs'),
  'css scss less': () => import('shiki/langs/css.mjs'),
  'diff patch': () => import('shiki/langs/diff.mjs'),
  go: () => import('shiki/langs/go.mjs'),
  java: () => import('shiki/langs/java.mjs'),
  'jsonc json jsonl': () => import('shiki/langs/jsonc.mjs'),
  'kotlin kt kts': () => import('shiki/langs/kotlin.mjs'),
  'python py': () => import('shiki/langs/python.mjs'),
  'rust rs': () => import('shiki/langs/rust.mjs'),
  'shellscript sh bash zsh shell console': () => import('shiki/langs/shellscript.mjs'),
  sql: () => import('shiki/langs/sql.mjs'),
  swift: () => import('shiki/langs/swift.mjs'),
  toml: () => import('shiki/langs/toml.mjs'),
  'xml html svg vue svelte': () => import('shiki/langs/xml.mjs'),
  'yaml yml': () => import('shiki/langs/yaml.mjs'),
};

// Colour means a seat or a state, so code is set apart by weight and shade.
const theme = {
  name: 'quiet',
  fg: 'inherit',
  bg: 'transparent',
  settings: [
    { scope: ['keyword', 'storage', 'entity.name.tag'], settings: { foreground: 'var(--text)', fontStyle: 'bold' } },
    { scope: ['keyword.operator'], settings: { foreground: 'inherit', fontStyle: '' } },
    { scope: ['string', 'constant'], settings: { foreground: 'var(--text)' } },
    { scope: ['comment'], settings: { foreground: 'var(--muted)' } },
    { scope: ['markup.inserted'], settings: { foreground: 'var(--success)' } },
    { scope: ['markup.deleted'], settings: { foreground: 'var(--error)' } },
  ],
};

const shiki = createHighlighterCoreSync({
  themes: [theme],
  langs: [],
  engine: createJavaScriptRegexEngine({ forgiving: true }),
});

async function highlight(code: string, language: string): Promise<Answer> {
  const found = Object.entries(GRAMMARS).find(([names]) => names.split(' ').includes(language.toLowerCase()));
  if (!found || code.length > MAX_CHARACTERS) return undefined;
  const [names, grammar] = found;
  await shiki.loadLanguage(grammar);
  const lines = shiki.codeToTokensBase(code, {
    lang: names.split(' ')[0],
    theme: 'quiet',
    tokenizeMaxLineLength: 500,
    tokenizeTimeLimit: 5_000,
  });
  return lines.map((line) =>
    line.map(({ content, offset, color, fontStyle = 0 }) => ({
      text: content,
      offset,
      style: { color, fontWeight: fontStyle & BOLD ? 650 : undefined },
    })),
  );
}

self.onmessage = async ({ data, ports }) => ports[0]?.postMessage(await highlight(data.code, data.language));
