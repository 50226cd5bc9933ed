import type { Changes } from '../../main/contract/changes.ts';
import { plural } from '../../main/contract/format.ts';
import { inspect } from '../navigation.ts';
import { Button } from '../ui/button.tsx';
import { DiffStat, Tag } from '../ui/marks.tsx';
import styles from './changes.module.css';
import { RestoreButton } from './restore-button.tsx';
import { useChanges } from './use-changes.ts';

export function Totals({ changes: { files, added, removed } }: { changes: Changes }) {
  const undone = files.filter((file) => file.undone).length;
  return (
    <span className="row figures">
      {plural(files.length, 'file')}
      <DiffStat added={added} removed={removed} />
      {undone > 0 && <Tag>{undone < files.length ? `${undone} undone` : 'Undone'}</Tag>}
    </span>
  );
}

/** The end of a closed exchange's bar in the conversation. */
export function ExchangeChanges({ room, exchange }: { room: string; exchange: number }) {
  const { data: changes, stale } = useChanges(room, exchange);
  if (stale || !changes?.files.length) return null;
  return (
    <>
      <Totals changes={changes} />
      <span className={styles.actions}>
        <Button small onClick={() => inspect('changes', { exchange })}>
          Review
        </Button>
        <RestoreButton brief room={room} changes={changes} />
      </span>
    </>
  );
}
