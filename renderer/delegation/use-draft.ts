import { type ChangeEvent, useEffect, useEffectEvent, useState } from 'react';

const PAUSE_MS = 400;

/**
 * A text that is saved when typing pauses, and when its field loses the focus or goes away. The draft stays until it
 * is saved, so a refused save loses nothing. `field` holds the props of its text area.
 */
export function useDraft(saved: string, save: (text: string) => Promise<boolean>) {
  const [draft, setDraft] = useState<string>();
  async function flush() {
    if (draft !== undefined && (await save(draft))) setDraft((latest) => (latest === draft ? undefined : latest));
  }
  const flushLatest = useEffectEvent(flush);
  useEffect(() => {
    if (draft === undefined) return;
    const timer = setTimeout(() => flushLatest(), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft]);
  useEffect(() => () => void flushLatest(), []);

  const onChange = (event: ChangeEvent<HTMLTextAreaElement>) => setDraft(event.target.value);
  return { field: { value: draft ?? saved, onChange, onBlur: flush }, setDraft };
}
