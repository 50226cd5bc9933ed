import { useEffect, useRef } from 'react';
import { Virtuoso, type VirtuosoHandle } from 'react-virtuoso';
import type { FileChange } from '../../main/contract/changes.ts';
import type { RoomView } from '../../main/contract/rooms.ts';
import { DiffStat, Dot, seatColor, Tag } from '../ui/marks.tsx';
import styles from './changes.module.css';

const ROW_PX = 28;
/** Half a row shows that there are more. */
const MAX_ROWS = 6.5;

export const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

interface FileListProps {
  room: RoomView;
  files: FileChange[];
  selected: number;
  onSelect(index: number): void;
}

export function FileList({ room, files, selected, onSelect }: FileListProps) {
  const list = useRef<VirtuosoHandle>(null);
  useEffect(() => {
    list.current?.scrollIntoView({ index: selected });
  }, [selected]);

  const draw = (index: number, { path, status, seats, undone, doubt, added, removed }: FileChange) => (
    <button
      type="button"
      title={path}
      className={styles.file}
      aria-current={index === selected}
      onClick={() => onSelect(index)}
    >
      <span role="img" aria-label={status} className={styles.status}>
        {status.charAt(0).toUpperCase()}
      </span>
      <span className={styles.path}>
        <span className="truncate secondary">{path.slice(0, -nameOf(path).length)}</span>
        <b className="truncate">{nameOf(path)}</b>
      </span>
      {undone ? <Tag>Undone</Tag> : doubt && <Tag>May be yours</Tag>}
      <span className={styles.seats}>
        {seats.map((seat) => (
          <Dot key={seat} color={seatColor(room, seat)} />
        ))}
        <span className="truncate">{seats.join(', ')}</span>
      </span>
      <span className={styles.counts}>
        <DiffStat added={added} removed={removed} />
      </span>
    </button>
  );

  return (
    <section aria-label="Changed files" className={styles.files}>
      <Virtuoso
        ref={list}
        tabIndex={-1}
        style={{ height: Math.min(files.length, MAX_ROWS) * ROW_PX }}
        fixedItemHeight={ROW_PX}
        data={files}
        itemContent={draw}
      />
    </section>
  );
}
