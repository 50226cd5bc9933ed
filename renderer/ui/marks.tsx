import { User } from 'lucide-react';
import type { ReactNode } from 'react';
import { PERSON, sameName } from '../../main/contract/agent.ts';
import type { RoomView } from '../../main/contract/rooms.ts';
import styles from './marks.module.css';

/** The CSS colour of the seat at this place of the table. */
export const colorAt = (place: number): string => (place < 0 ? 'var(--muted)' : `var(--seat-${(place % 5) + 1})`);

export const seatColor = ({ seats }: Pick<RoomView, 'seats'>, name: string): string =>
  colorAt(seats.findIndex(({ agent }) => sameName(agent.name, name)));

/** `color` is a CSS colour, such as `var(--success-dot)` or a seat's. Always put a label beside it. */
export const Dot = ({ color = 'var(--muted)', hollow }: { color?: string; hollow?: boolean }) => (
  <span className={styles.dot} data-hollow={hollow} style={{ color }} />
);

export const Tag = ({ tone, children }: { tone?: 'success' | 'attention' | 'error'; children: ReactNode }) => (
  <span className={styles.tag} data-tone={tone}>
    {children}
  </span>
);

/** A thin bar that fills its container's width. `value` runs from 0 to 1. */
export const Meter = ({ label, value, color }: { label: string; value: number; color?: string }) => (
  <meter className={styles.meter} aria-label={label} value={value} style={{ color }} />
);

/** All spinners turn in step, which is calmer, and makes a dozen of them cost as few frames as one. */
const inStep = ({ currentTarget }: { currentTarget: Element }) => {
  for (const animation of currentTarget.getAnimations()) animation.startTime = 0;
};

export const Spinner = () => <span className={styles.spinner} onAnimationStart={inStep} aria-hidden />;

export const initialOf = (name: string): string => [...name][0]?.toUpperCase() ?? '';

export const Avatar = ({ name, color }: { name: string; color?: string }) => (
  <span className={styles.avatar} style={{ color }} aria-hidden>
    {name === PERSON ? <User /> : initialOf(name)}
  </span>
);

export const DiffStat = ({ added = 0, removed = 0 }: { added?: number; removed?: number }) => (
  <span className={styles.stat}>
    {added > 0 && <span className="success">+{added}</span>} {removed > 0 && <span className="error">−{removed}</span>}
  </span>
);
