import { Redo2, Undo2 } from 'lucide-react';
import { useState } from 'react';
import type { Changes } from '../../main/contract/changes.ts';
import { Button } from '../ui/button.tsx';
import { RestoreDialog, type RestoreTarget } from './restore-dialog.tsx';

/** Undoes an exchange, and redoes it. One that is partly undone can go either way. */
export function RestoreButton({ room, changes, brief }: { room: string; changes: Changes; brief?: boolean }) {
  const [target, setTarget] = useState<RestoreTarget>();
  const undone = changes.files.filter((file) => file.undone).length;
  const whole = undone === changes.files.length;
  const variant = brief ? 'ghost' : 'outline';
  const ask = (direction: RestoreTarget['direction']) => setTarget({ room, exchange: changes.exchange, direction });
  return (
    <>
      {undone > 0 && !whole && (
        <Button small variant={variant} icon={Redo2} onClick={() => ask('redo')}>
          Redo
        </Button>
      )}
      <Button small variant={variant} icon={whole ? Redo2 : Undo2} onClick={() => ask(whole ? 'redo' : 'undo')}>
        {`${whole ? 'Redo' : 'Undo'}${brief ? '' : ' exchange'}`}
      </Button>
      {target && <RestoreDialog {...target} onClose={() => setTarget(undefined)} />}
    </>
  );
}
