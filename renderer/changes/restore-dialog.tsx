import { useState } from 'react';
import { CONFLICT_REASONS } from '../../main/contract/changes.ts';
import { plural } from '../../main/contract/format.ts';
import { Refusal } from '../../main/contract/refusal.ts';
import { engine, useQuery } from '../engine.ts';
import { Dialog } from '../ui/dialog.tsx';
import { Loaded } from '../ui/feedback.tsx';
import styles from './changes.module.css';
import { ConflictList } from './conflict-list.tsx';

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

/** Lists the files first, and overwrites what may be another's edit only where the person ticks it. */
export function RestoreDialog({ direction, room, exchange, path, onClose }: RestoreTarget & { onClose(): void }) {
  const { verb, done, opposite, deletes } = WORDS[direction];
  const request = { room, exchange, paths: path === undefined ? undefined : [path] };
  const plan = useQuery(`changes.${direction}`, { ...request, dryRun: true }, ['changes.changed']);
  const files = useQuery('changes.list', { room, exchange }).data?.files ?? [];
  const toDelete = new Set(files.filter(({ status }) => status === deletes).map(({ path }) => path));
  const [ticked, setTicked] = useState<ReadonlySet<string>>(new Set());
  const overwrite = plan.data?.conflicts.map(({ path }) => path).filter((path) => ticked.has(path)) ?? [];
  const danger = plan.data?.conflicts.some(({ path, conflict }) => conflict !== 'unsure' && ticked.has(path));
  const count = (plan.data?.restored.length ?? 0) + overwrite.length;

  async function run() {
    const { restored, conflicts } = await engine.call(`changes.${direction}`, { ...request, overwrite });
    const expected = new Set(plan.data?.conflicts.map(({ path }) => path).filter((path) => !ticked.has(path)));
    const surprise = conflicts.find(({ path }) => !expected.has(path));
    if (!surprise) return;
    const summary = `${done} ${plural(restored.length, 'file')}.`;
    setTicked(new Set());
    throw new Refusal(
      `${summary} ${surprise.path} ${CONFLICT_REASONS[surprise.conflict]}${surprise.cause ? `: ${surprise.cause}` : ''}.`,
    );
  }

  function tick(paths: string[], on: boolean) {
    const next = new Set(ticked);
    for (const path of paths) next[on ? 'add' : 'delete'](path);
    setTicked(next);
  }

  return (
    <Dialog
      title={path === undefined ? `${verb} exchange ${exchange}?` : `${verb} this file?`}
      description={`The seats will be told. ${opposite} takes it back.`}
      action={{ label: `${verb} ${plural(count, 'file')}`, run, disabled: count === 0, danger }}
      onClose={onClose}
    >
      <Loaded query={plan}>
        {({ restored, conflicts }) => (
          <div className="stack">
            <ConflictList
              label="Changed while a command ran"
              conflicts={conflicts.filter(({ conflict }) => conflict === 'unsure')}
              ticked={ticked}
              onTick={tick}
              toDelete={toDelete}
            >
              May be yours: what you save while a command runs looks like the command's work. Tick what to undo; the
              rest stays as it is.
            </ConflictList>
            <ConflictList
              label="Conflicts"
              conflicts={conflicts.filter(({ conflict }) => conflict !== 'unsure')}
              ticked={ticked}
              onTick={tick}
              toDelete={toDelete}
            >
              Left as it is, unless you tick to overwrite:
            </ConflictList>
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
