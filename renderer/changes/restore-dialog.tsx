import { useState } from 'react';
import { CONFLICT_REASONS, canOverwrite, type Restoration } from '../../main/contract/changes.ts';
import { plural } from '../../main/contract/format.ts';
import { Refusal } from '../../main/contract/refusal.ts';
import { engine, useQuery } from '../engine.ts';
import { Dialog } from '../ui/dialog.tsx';
import { Loaded, Notice } from '../ui/feedback.tsx';
import styles from './changes.module.css';

const MAX_LISTED = 200;
const WORDS = {
  undo: { verb: 'Undo', done: 'Undid', opposite: 'Redo', deletes: 'added' },
  redo: { verb: 'Redo', done: 'Redid', opposite: 'Undo', deletes: 'deleted' },
};

export interface RestoreTarget {
  direction: keyof typeof WORDS;
  room: string;
  exchange: number;
  /** One file, in place of the whole exchange. */
  path?: string;
}

/** Lists the files first, and overwrites another's edit only where the person ticks it. */
export function RestoreDialog({ direction, room, exchange, path, onClose }: RestoreTarget & { onClose(): void }) {
  const { verb, done, opposite, deletes } = WORDS[direction];
  const request = { room, exchange, paths: path === undefined ? undefined : [path] };
  const plan = useQuery(`changes.${direction}`, { ...request, dryRun: true }, ['changes.changed']);
  const files = useQuery('changes.list', { room, exchange }).data?.files ?? [];
  const toDelete = new Set(files.filter(({ status }) => status === deletes).map(({ path }) => path));
  const [overwrite, setOverwrite] = useState<string[]>([]);
  const count = (plan.data?.restored.length ?? 0) + overwrite.length;

  async function run() {
    const { restored, conflicts } = await engine.call(`changes.${direction}`, { ...request, overwrite });
    const expected = plan.data?.conflicts.filter(({ path }) => !overwrite.includes(path)).map(({ path }) => path);
    const surprise = conflicts.find(({ path }) => !expected?.includes(path));
    if (!surprise) return;
    const summary = `${done} ${plural(restored.length, 'file')}.`;
    setOverwrite([]);
    throw new Refusal(
      `${summary} ${surprise.path} ${CONFLICT_REASONS[surprise.conflict]}${surprise.cause ? `: ${surprise.cause}` : ''}.`,
    );
  }

  const toggle = (file: string, on: boolean) =>
    setOverwrite(on ? [...overwrite, file] : overwrite.filter((other) => other !== file));
  const conflictRow = ({ path, conflict }: Restoration['conflicts'][number]) => (
    <li key={path}>
      <label className={styles.conflict}>
        <input
          type="checkbox"
          disabled={!canOverwrite(conflict)}
          checked={overwrite.includes(path)}
          onChange={({ target }) => toggle(path, target.checked)}
        />
        <span>
          <code>{path}</code> <span className="secondary">{CONFLICT_REASONS[conflict]}</span>
        </span>
      </label>
    </li>
  );

  return (
    <Dialog
      title={path === undefined ? `${verb} exchange ${exchange}?` : `${verb} this file?`}
      description={`The seats will be told. ${opposite} takes it back.`}
      action={{ label: `${verb} ${plural(count, 'file')}`, run, disabled: count === 0, danger: overwrite.length > 0 }}
      onClose={onClose}
    >
      <Loaded query={plan}>
        {({ restored, conflicts }) => (
          <div className="stack">
            {conflicts.length > 0 && (
              <>
                <Notice tone="attention">
                  {conflicts.length === 1 ? 'This file stays as it is' : 'These files stay as they are'}, unless you
                  tick to overwrite.
                </Notice>
                <ul aria-label="Conflicts">{conflicts.map(conflictRow)}</ul>
              </>
            )}
            {restored.length > 0 && (
              <section className={styles.affected}>
                <h3 className="small muted">{direction === 'undo' ? 'Back to how they were' : 'Changed again'}</h3>
                <ul aria-label="Affected files" className="mono">
                  {restored.slice(0, MAX_LISTED).map((file) => (
                    <li key={file}>
                      {file}
                      {toDelete.has(file) && <span className="muted"> (will be deleted)</span>}
                    </li>
                  ))}
                  {restored.length > MAX_LISTED && <li className="muted">and {restored.length - MAX_LISTED} more</li>}
                </ul>
              </section>
            )}
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}
