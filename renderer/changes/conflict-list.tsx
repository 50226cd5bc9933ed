import { type ReactNode, useState } from 'react';
import { Virtuoso } from 'react-virtuoso';
import { CONFLICT_REASONS, canOverwrite, type Restoration } from '../../main/contract/changes.ts';
import { Notice } from '../ui/feedback.tsx';
import styles from './changes.module.css';
import { nameOf } from './file-list.tsx';

type Conflicts = Restoration['conflicts'];

/** A folder with more changed files than this is most likely a generator's. */
const CROWD = 20;

/** So that a file of the person's own is not buried under what a script wrote. */
function crowdsLast(conflicts: Conflicts): Conflicts {
  const folderOf = (path: string) => path.slice(0, -nameOf(path).length);
  const sizes = new Map<string, number>();
  for (const { path } of conflicts) sizes.set(folderOf(path), (sizes.get(folderOf(path)) ?? 0) + 1);
  const rank = (path: string) => Number((sizes.get(folderOf(path)) ?? 0) > CROWD);
  return conflicts.toSorted((one, other) => rank(one.path) - rank(other.path));
}

interface ConflictListProps {
  label: string;
  conflicts: Conflicts;
  ticked: ReadonlySet<string>;
  onTick(paths: string[], on: boolean): void;
  toDelete: ReadonlySet<string>;
  /** Why they stay. */
  children: ReactNode;
}

/** Files that stay as they are unless the person ticks them. However many there are, each has its own tick. */
export function ConflictList({ label, conflicts, ticked, onTick, toDelete, children }: ConflictListProps) {
  const [height, setHeight] = useState(1);
  if (conflicts.length === 0) return null;
  const tickable = conflicts.filter(({ conflict }) => canOverwrite(conflict)).map(({ path }) => path);
  const row = (paths: string[], text: ReactNode) => (
    <label className={styles.conflict}>
      <input
        type="checkbox"
        disabled={paths.length === 0}
        checked={paths.length > 0 && paths.every((path) => ticked.has(path))}
        onChange={({ target }) => onTick(paths, target.checked)}
      />
      {text}
    </label>
  );
  return (
    <>
      <Notice tone="attention">{children}</Notice>
      <section aria-label={label}>
        {tickable.length > 1 && row(tickable, <b>All {tickable.length}</b>)}
        <Virtuoso
          tabIndex={-1}
          className={styles.conflicts}
          style={{ height }}
          totalListHeightChanged={setHeight}
          increaseViewportBy={200}
          data={crowdsLast(conflicts)}
          computeItemKey={(_index, { path }) => path}
          itemContent={(_index, { path, conflict }) =>
            row(
              canOverwrite(conflict) ? [path] : [],
              <span>
                <code>{path}</code>{' '}
                {conflict !== 'unsure' && <span className="secondary">{CONFLICT_REASONS[conflict]}</span>}
                {ticked.has(path) && toDelete.has(path) && <span className="muted"> (will be deleted)</span>}
              </span>,
            )
          }
        />
      </section>
    </>
  );
}
