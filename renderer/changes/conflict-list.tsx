import type { ReactNode } from 'react';
import { CONFLICT_REASONS, canOverwrite, type Restoration } from '../../main/contract/changes.ts';
import { Notice } from '../ui/feedback.tsx';
import styles from './changes.module.css';

export const MAX_LISTED = 200;

export const More = ({ of }: { of: unknown[] }) =>
  of.length > MAX_LISTED && <li className="muted">and {of.length - MAX_LISTED} more</li>;

interface ConflictListProps {
  label: string;
  conflicts: Restoration['conflicts'];
  ticked: ReadonlySet<string>;
  onTick(paths: string[], on: boolean): void;
  toDelete: ReadonlySet<string>;
  /** Why they stay. */
  children: ReactNode;
}

/** Files that stay as they are unless the person ticks them. */
export function ConflictList({ label, conflicts, ticked, onTick, toDelete, children }: ConflictListProps) {
  if (conflicts.length === 0) return null;
  const tickable = conflicts.filter(({ conflict }) => canOverwrite(conflict)).map(({ path }) => path);
  const row = (key: string, paths: string[], text: ReactNode) => (
    <li key={key}>
      <label className={styles.conflict}>
        <input
          type="checkbox"
          disabled={paths.length === 0}
          checked={paths.length > 0 && paths.every((path) => ticked.has(path))}
          onChange={({ target }) => onTick(paths, target.checked)}
        />
        {text}
      </label>
    </li>
  );
  return (
    <>
      <Notice tone="attention">{children}</Notice>
      <ul aria-label={label}>
        {tickable.length > 1 && row('', tickable, <b>All {tickable.length}</b>)}
        {conflicts.slice(0, MAX_LISTED).map(({ path, conflict }) =>
          row(
            path,
            canOverwrite(conflict) ? [path] : [],
            <span>
              <code>{path}</code>{' '}
              {conflict !== 'unsure' && <span className="secondary">{CONFLICT_REASONS[conflict]}</span>}
              {ticked.has(path) && toDelete.has(path) && <span className="muted"> (will be deleted)</span>}
            </span>,
          ),
        )}
        <More of={conflicts} />
      </ul>
    </>
  );
}
