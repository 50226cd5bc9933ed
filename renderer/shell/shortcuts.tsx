import type { Closable } from '../dialogs.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Kbd, spellKeys } from '../ui/keys.tsx';
import { COMMANDS } from './commands.ts';
import styles from './palette.module.css';

const OTHERS = {
  'Next pane': 'F6',
  Send: 'Enter',
  'New line': 'Shift Enter',
  'Name a seat or a file': '@',
  Close: 'Esc',
  'Next, previous step or hunk': 'J  K',
  'Expand a step': 'Enter',
  Filter: '/',
  'Previous, next file': '[  ]',
  'Quote a hunk': 'C',
  'Open a file': 'O',
};

export function Shortcuts({ onClose }: Closable) {
  const commands = Object.values(COMMANDS).flatMap(({ label, keys }) => (keys ? [[label, spellKeys(keys)]] : []));
  return (
    <Dialog wide title="Keyboard shortcuts" description="Single letters work outside text fields." onClose={onClose}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls in a small window */}
      <ul className={styles.shortcuts} tabIndex={0}>
        {[...commands, ...Object.entries(OTHERS)].map(([label, keys]) => (
          <li key={label}>
            {label} <Kbd>{keys}</Kbd>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
