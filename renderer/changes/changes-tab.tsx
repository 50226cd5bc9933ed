import { type ReactNode, useState } from 'react';
import type { Changes } from '../../main/contract/changes.ts';
import type { RoomView } from '../../main/contract/rooms.ts';
import { host } from '../engine.ts';
import { Empty, Loaded, Notice } from '../ui/feedback.tsx';
import { KeyHints, useKeys } from '../ui/keys.tsx';
import styles from './changes.module.css';
import { Totals } from './exchange-changes.tsx';
import { FileList } from './file-list.tsx';
import { FilePane } from './file-pane.tsx';
import { RestoreButton } from './restore-button.tsx';
import { useChanges } from './use-changes.ts';

const HINTS = { Hunk: ['J', 'K'], File: ['[', ']'], 'Quote in chat': ['C'], ...(host.desktop && { Open: ['O'] }) };

interface ChangesTabProps {
  room: RoomView;
  exchange: number;
  /** The inspector's exchange picker, for the start of the tab's first row. */
  picker: ReactNode;
}

export function ChangesTab({ room, exchange, picker }: ChangesTabProps) {
  const query = useChanges(room.id, exchange);
  const changes = query.stale ? undefined : query.data;
  return (
    <div className={styles.tab}>
      <div className={styles.summary}>
        {picker}
        {changes && changes.files.length > 0 && (
          <>
            <Totals changes={changes} />
            <span className="grow" />
            <RestoreButton room={room.id} changes={changes} />
          </>
        )}
      </div>
      <Loaded query={{ ...query, data: changes }}>{(data) => <Review room={room} changes={data} />}</Loaded>
    </div>
  );
}

function Review({ room, changes: { exchange, files, gap } }: { room: RoomView; changes: Changes }) {
  // By path, so that the choice stays while seats change more files.
  const [chosen, setChosen] = useState<string>();
  const index = Math.max(
    0,
    files.findIndex(({ path }) => path === chosen),
  );
  const file = files[index];
  const select = (at: number) => setChosen(files[at]?.path ?? chosen);
  useKeys({ '[': () => select(index - 1), ']': () => select(index + 1) });

  if (!file) return <Empty>{gap ?? 'This exchange has changed no files.'}</Empty>;
  if (chosen === undefined) setChosen(file.path);
  return (
    <>
      {gap && (
        <Notice tone="attention" className={styles.gap}>
          {gap}
        </Notice>
      )}
      <FileList room={room} files={files} selected={index} onSelect={select} />
      <FilePane room={room} exchange={exchange} file={file} />
      <KeyHints hints={HINTS}>
        File {index + 1} of {files.length}
      </KeyHints>
    </>
  );
}
