import { UnfoldVertical } from 'lucide-react';
import { type CSSProperties, useMemo, useRef, useState } from 'react';
import { Virtuoso, type VirtuosoHandle } from 'react-virtuoso';
import type { FileDiff } from '../../main/contract/changes.ts';
import { plural } from '../../main/contract/format.ts';
import { addToDraft } from '../drafts.ts';
import { useKeys } from '../ui/keys.tsx';
import styles from './diff.module.css';
import { type Block, layOut, numberLines, quote } from './diff-layout.ts';
import { DiffRows } from './diff-rows.tsx';

export function DiffView({ room, path, diff, split }: { room: string; path: string; diff: FileDiff; split: boolean }) {
  const [opened, setOpened] = useState<ReadonlySet<number>>(new Set());
  const [picked, setPicked] = useState(0);
  const list = useRef<VirtuosoHandle>(null);
  const lines = useMemo(() => numberLines(diff.runs), [diff]);
  const { blocks, hunks } = useMemo(() => layOut(lines, split, opened), [lines, split, opened]);
  const current = Math.min(picked, hunks.length - 1);
  const hunk = hunks[current];
  const digits = Math.max(3, String(lines.reduce((count, run) => count + run.length, 0)).length);

  function move(by: number) {
    const index = Math.max(0, Math.min(current + by, hunks.length - 1));
    setPicked(index);
    list.current?.scrollToIndex({ index: hunks[index]?.firstBlock ?? 0, offset: -28 });
  }
  useKeys({ j: () => move(1), k: () => move(-1), c: hunk && (() => addToDraft(room, quote(path, hunk))) });

  const draw = (_index: number, block: Block) =>
    block.type === 'fold' ? (
      <button type="button" className={styles.fold} onClick={() => setOpened(new Set(opened).add(block.run))}>
        <UnfoldVertical />
        {plural(block.count, 'unchanged line')}
      </button>
    ) : (
      <div onPointerDown={() => setPicked(block.hunk ?? current)}>
        <DiffRows
          rows={block.rows}
          language={path.split('.').at(-1)}
          current={hunks.length > 1 && block.hunk === current}
        />
      </div>
    );

  return (
    <>
      {diff.notes.length > 0 && <p className={styles.notes}>{diff.notes.join(' ')}</p>}
      <Virtuoso
        ref={list}
        role="region"
        aria-label={`Diff of ${path}`}
        className={styles.diff}
        style={{ '--digits': digits } as CSSProperties}
        data={blocks}
        itemContent={draw}
        defaultItemHeight={200}
      />
    </>
  );
}
