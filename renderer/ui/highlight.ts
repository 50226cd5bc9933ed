import { useEffect, useState } from 'react';
import type { Answer, Token } from './highlight-worker.ts';

export type { Token };

let worker: Worker | undefined;

/**
 * The tokens of each line of `code`, once they are ready. `language` is a name or a file's extension. Undefined means
 * "show it plain": not yet, an unknown language, or too long to be worth the wait.
 */
export function useHighlight(code: string, language: string | undefined): Token[][] | undefined {
  const [done, setDone] = useState<{ code: string; lines: Answer }>();
  useEffect(() => {
    if (!language) return;
    // Compiling a grammar takes long enough to be felt while typing.
    worker ??= new Worker(new URL('./highlight-worker.ts', import.meta.url), { type: 'module' });
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }: MessageEvent<Answer>) => setDone({ code, lines: data });
    worker.postMessage({ code, language }, [port2]);
    return () => port1.close();
  }, [code, language]);
  return done?.code === code ? done.lines : undefined;
}
