import { type ReactNode, useEffect, useEffectEvent } from 'react';
import { host } from '../engine.ts';
import styles from './keys.module.css';

const MAC = host.platform === 'mac';
const MAC_SYMBOLS: Record<string, string> = { mod: '⌘', alt: '⌥', shift: '⇧', enter: '↵' };
const WORDS: Record<string, string> = { mod: 'Ctrl', enter: '↵' };

/** `mod+k` as this platform writes it. */
export function spellKeys(keys: string): string {
  const spell = (key: string) => (MAC ? MAC_SYMBOLS : WORDS)[key] ?? key.charAt(0).toUpperCase() + key.slice(1);
  return keys
    .split('+')
    .map(spell)
    .join(MAC ? '' : ' ');
}

/** Whether the key only picks or confirms a candidate of an input method. Safari tells that by its code alone. */
export const isComposing = (event: KeyboardEvent): boolean => event.isComposing || event.keyCode === 229;

const within = (event: KeyboardEvent, selector: string) =>
  event.target instanceof Element && event.target.closest(selector) !== null;

/**
 * Binds keys such as `j`, `/`, `escape` or `mod+k` for as long as the component is shown. Dialogs and popups keep all
 * keys to themselves, and fields keep those that type something.
 */
export function useKeys(bindings: Record<string, (() => void) | false | undefined>): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (event.defaultPrevented || isComposing(event)) return;
    if (within(event, '[role=dialog], [role=alertdialog], [role=menu], [role=listbox]')) return;
    // AltGr, which some layouts need for "[", reads as Ctrl and Alt together.
    const plain = event.getModifierState('AltGraph');
    const mod = !plain && (MAC ? event.metaKey : event.ctrlKey);
    // Ctrl+Shift+I and the like are the browser's, and the other platform's Mod is the system's.
    if (mod ? event.shiftKey && /^[a-z]$/i.test(event.key) : !plain && (event.ctrlKey || event.metaKey)) return;
    const typing = within(event, 'input:not([type=radio], [type=checkbox]), textarea');
    if (typing && !mod && !/^(F\d+|Escape)$/.test(event.key)) return;
    if (event.key === 'Enter' && !mod && within(event, 'button, a, summary')) return;
    const run = bindings[`${mod ? 'mod+' : ''}${event.altKey && !plain ? 'alt+' : ''}${event.key.toLowerCase()}`];
    if (!run) return;
    event.preventDefault();
    run();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKeyDown(event);
    window.addEventListener('keydown', listener);
    return () => window.removeEventListener('keydown', listener);
  }, []);
}

/** A shortcut, written quietly beside the label of its control. */
export const Shortcut = ({ keys }: { keys: string }) => (
  <span className={styles.shortcut} aria-hidden>
    {spellKeys(keys)}
  </span>
);

export const Kbd = ({ children }: { children: ReactNode }) => <kbd className={styles.key}>{children}</kbd>;

/** The foot of a pane: its status, then its keys, as in `{ Move: ['J', 'K'] }`. */
export function KeyHints({ hints, children }: { hints: Record<string, string[]>; children?: ReactNode }) {
  return (
    <div className={styles.hints}>
      <div className={styles.status}>{children}</div>
      {Object.entries(hints).map(([action, keys]) => (
        <span key={action} className={styles.hint}>
          {keys.map((key) => (
            <Kbd key={key}>{key}</Kbd>
          ))}
          {action}
        </span>
      ))}
    </div>
  );
}
