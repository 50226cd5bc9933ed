import { Redo2, Undo2 } from 'lucide-react';
import { useState } from 'react';
import type { Changes } from '../../main/contract/changes.ts';
import { Button } from '../ui/button.tsx';
import { RestoreDialog, type RestoreTarget } from './restore-dialog.tsx';

/** Undoes an exchange or, once all of it is undone, redoes it. */
export function RestoreButton({ room, changes, brief }: { room: string; changes: Changes; brief?: boolean }) {
  const [target, setTarget] = useState<RestoreTarget>();
  const undone = changes.files.every((file) => file.undone);
  return (
    <>
      <Button
        small
        variant={brief ? 'ghost' : 'outline'}
        icon={undone ? Redo2 : Undo2}
        onClick={() => setTarget({ room, exchange: changes.exchange, direction: undone ? 'redo' : 'undo' })}
      >
        {`${undone ? 'Redo' : 'Undo'}${brief ? '' : ' exchange'}`}
      </Button>
      {target && <RestoreDialog {...target} onClose={() => setTarget(undefined)} />}
    </>
  );
}
