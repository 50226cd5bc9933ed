import { useEffect, useState } from 'react';
import type { Token } from './highlighter.ts';

export type { Token };

/**
 * The tokens of each line of `code`, once the highlighter has loaded. `language` is a name or a file's extension.
 * Undefined means "show it plain": not yet, an unknown language, or too long to be worth the wait.
 */
export function useHighlight(code: string, language: string | undefined): Token[][] | undefined {
  const [done, setDone] = useState<{ code: string; lines: Token[][] | undefined }>();
  useEffect(() => {
    if (!language) return;
    let wanted = true;
    void import('./highlighter.ts')
      .then(({ highlight }) => highlight(code, language))
      .then((lines) => wanted && setDone({ code, lines }));
    return () => {
      wanted = false;
    };
  }, [code, language]);
  return done?.code === code ? done.lines : undefined;
}
