import { ExternalLink, RotateCcw, RotateCw } from 'lucide-react';
import { useState } from 'react';
import type { FileChange } from '../../main/contract/changes.ts';
import type { RoomView } from '../../main/contract/rooms.ts';
import { host, useQuery } from '../engine.ts';
import { IconButton } from '../ui/button.tsx';
import { Loaded } from '../ui/feedback.tsx';
import { useKeys } from '../ui/keys.tsx';
import { DiffStat } from '../ui/marks.tsx';
import { Segmented } from '../ui/segmented.tsx';
import { attempt } from '../ui/toast.tsx';
import styles from './changes.module.css';
import { DiffView } from './diff-view.tsx';
import { nameOf } from './file-list.tsx';
import { RestoreDialog, type RestoreTarget } from './restore-dialog.tsx';
import { concerns } from './use-changes.ts';

const LAYOUTS = [
  { value: 'unified', label: 'Unified' },
  { value: 'split', label: 'Split' },
];
const LAYOUT_KEY = 'diff-layout';

export function FilePane({ room, exchange, file }: { room: RoomView; exchange: number; file: FileChange }) {
  const { path, undone, status } = file;
  const diff = useQuery('changes.diff', { room: room.id, exchange, path }, concerns(room.id, exchange));
  const [layout, setLayout] = useState(() => localStorage.getItem(LAYOUT_KEY) ?? 'unified');
  const [target, setTarget] = useState<RestoreTarget>();
  const { desktop } = host;
  const exists = status !== (undone ? 'added' : 'deleted');
  const open = desktop && exists ? () => void attempt(desktop.openPath(`${room.workspace}/${path}`)) : undefined;
  useKeys({ o: open });

  function chooseLayout(value: string) {
    localStorage.setItem(LAYOUT_KEY, value);
    setLayout(value);
  }

  return (
    <>
      <div className={styles.fileHeader}>
        <b className="truncate" title={path}>
          {nameOf(path)}
        </b>
        <DiffStat added={file.added} removed={file.removed} />
        <span className="grow" />
        <Segmented label="Layout" value={layout} options={LAYOUTS} onChange={chooseLayout} />
        <IconButton
          small
          icon={undone ? RotateCw : RotateCcw}
          label={undone ? 'Redo file' : 'Undo file'}
          onClick={() => setTarget({ room: room.id, exchange, path, direction: undone ? 'redo' : 'undo' })}
        />
        {desktop && <IconButton small icon={ExternalLink} label="Open file" keys="o" disabled={!open} onClick={open} />}
      </div>
      <div className={styles.pane}>
        <Loaded query={diff}>
          {(data) =>
            !diff.stale && (
              <DiffView key={`${exchange} ${path}`} room={room.id} path={path} diff={data} split={layout === 'split'} />
            )
          }
        </Loaded>
      </div>
      {target && <RestoreDialog {...target} onClose={() => setTarget(undefined)} />}
    </>
  );
}
