import { AtSign, File } from 'lucide-react';
import { type KeyboardEvent, useId, useState } from 'react';
import { EVERYONE } from '../../../main/contract/agent.ts';
import type { RoomView } from '../../../main/contract/rooms.ts';
import { useQuery } from '../../engine.ts';
import { classes } from '../../ui/classes.ts';
import { Dot, seatColor } from '../../ui/marks.tsx';
import popup from '../../ui/popup.module.css';
import styles from './composer.module.css';

const MOST_FILES = 8;

/**
 * Offers seats and files for the `@word` that ends `before`, the text up to the caret. `replace` gets the number of
 * characters to take back, and what to put in their place.
 */
export function useCompletion(room: RoomView, before: string, replace: (length: number, text: string) => void) {
  const id = useId();
  const [dismissedAt, dismiss] = useState<string>();
  const [moved, setMoved] = useState({ before, place: 0 });
  const query = before === dismissedAt ? undefined : /(?:^|[\s(])@([^\s@]*)$/.exec(before.slice(-200))?.[1];
  const found = useQuery('files.find', query === undefined ? null : { room: room.id, query }).data ?? [];
  // The list lags behind the keys, and Enter must not take a file that only the earlier ones matched.
  const files = found.filter((path) => path.toLowerCase().includes(query?.toLowerCase() ?? ''));

  const seats = room.seats.map(({ agent }) => ({
    label: agent.name,
    hint: agent.identity,
    icon: <Dot color={seatColor(room, agent.name)} />,
  }));
  const options = [
    ...[...seats, { label: EVERYONE, hint: 'Every seat', icon: <AtSign /> }]
      .filter(({ label }) => query !== undefined && label.toLowerCase().startsWith(query.toLowerCase()))
      .map((seat) => ({ ...seat, insert: `@${seat.label} ` })),
    ...files.slice(0, MOST_FILES).map((path) => ({ label: path, hint: '', icon: <File />, insert: `\`${path}\` ` })),
  ];
  const open = options.length > 0;
  const active = moved.before === before ? Math.min(moved.place, options.length - 1) : 0;
  const accept = (place: number) => replace(`@${query}`.length, options[place]?.insert ?? '');
  const move = (by: number) => setMoved({ before, place: (active + by + options.length) % options.length });

  const keys: Record<string, () => void> = {
    ArrowDown: () => move(1),
    ArrowUp: () => move(-1),
    Enter: () => accept(active),
    Tab: () => accept(active),
    Escape: () => dismiss(before),
  };

  return {
    /** Whether the key was for the list. */
    takes(event: KeyboardEvent): boolean {
      const run = open && !event.shiftKey && keys[event.key];
      if (run) run();
      return Boolean(run);
    },
    fieldProps: open ? { 'aria-controls': id, 'aria-activedescendant': `${id}-${active}` } : {},
    list: open && (
      <div id={id} role="listbox" aria-label="Seats and files" className={classes(popup.popup, styles.completion)}>
        {options.map(({ label, hint, icon, insert }, place) => (
          <div
            key={insert}
            id={`${id}-${place}`}
            ref={(option) => void (place === active && option?.scrollIntoView({ block: 'nearest' }))}
            role="option"
            tabIndex={-1}
            aria-selected={place === active}
            data-active={place === active}
            className={popup.item}
            onMouseDown={(event) => {
              event.preventDefault();
              accept(place);
            }}
          >
            <span className={styles.mark}>{icon}</span>
            <span className="truncate">{label}</span>
            <span className="grow truncate muted">{hint}</span>
          </div>
        ))}
      </div>
    ),
  };
}
