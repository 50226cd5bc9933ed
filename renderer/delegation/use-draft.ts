import { useEffect, useEffectEvent, useState } from 'react';

const PAUSE_MS = 400;

/**
 * A text that is saved when typing pauses, and when its field goes away. The draft stays until it is saved, so a
 * refused save loses nothing.
 */
export function useDraft(saved: string, save: (text: string) => Promise<boolean>): [string, (text: string) => void] {
  const [draft, setDraft] = useState<string>();
  const flush = useEffectEvent(async () => {
    if (draft !== undefined && (await save(draft))) setDraft((latest) => (latest === draft ? undefined : latest));
  });
  useEffect(() => {
    if (draft === undefined) return;
    const timer = setTimeout(() => flush(), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft]);
  useEffect(() => () => void flush(), []);
  return [draft ?? saved, setDraft];
}
