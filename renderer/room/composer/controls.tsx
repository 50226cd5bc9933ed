import { ChevronDown, Pause, Square } from 'lucide-react';
import { EVERYONE } from '../../../main/contract/agent.ts';
import { formatDollars } from '../../../main/contract/format.ts';
import type { RoomView } from '../../../main/contract/rooms.ts';
import { editDraft } from '../../drafts.ts';
import { COMMANDS } from '../../shell/commands.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { Meter, seatColor } from '../../ui/marks.tsx';
import { Menu, MenuItem, MenuSeparator } from '../../ui/menu.tsx';
import { editRoom } from '../room-actions.tsx';
import styles from './composer.module.css';

export const isOpen = ({ exchange }: RoomView): boolean => exchange !== null && exchange.closedAt === undefined;

/** Who gets the message. With no choice made, that is whoever listens to the whole room. */
export function Recipient({ room, to }: { room: RoomView; to: string[] }) {
  const agents = room.seats.map(({ agent }) => agent).filter(({ attention }) => attention !== 'none');
  const listeners = agents.filter(({ attention }) => attention !== 'named').map(({ name }) => name);
  const [first, ...others] = to.length > 0 ? to : listeners;
  const choose = (to: string[]) => () => editDraft(room.id, { to });
  return (
    <Menu
      align="start"
      trigger={
        <Button className={styles.recipient}>
          <span className="muted">To</span>
          {first ? <span style={{ color: seatColor(room, first) }}>@{first}</span> : 'nobody'}
          {others.length > 0 && `+${others.length}`}
          <ChevronDown />
        </Button>
      }
    >
      <MenuItem hint={listeners.join(', ') || 'Nobody listens'} onClick={choose([])}>
        The room
      </MenuItem>
      <MenuItem hint="Every seat" onClick={choose([EVERYONE])}>
        @{EVERYONE}
      </MenuItem>
      <MenuSeparator />
      {agents.map(({ name }) => (
        <MenuItem key={name} onClick={choose([name])}>
          @{name}
        </MenuItem>
      ))}
    </Menu>
  );
}

/** What the open exchange has spent, and the ways to halt it. */
export function WorkControls({ room }: { room: RoomView }) {
  if (!isOpen(room)) return null;
  const share = room.spent / room.budgets.cost;
  const tight = share >= 0.85;
  return (
    <>
      <button type="button" className={styles.budget} title="Edit budget" onClick={() => editRoom(room)}>
        <Meter label="Budget used" value={share} color={tight ? 'var(--attention-dot)' : undefined} />
        <span className="figures">
          <span className={tight ? 'attention' : 'secondary'}>{formatDollars(room.spent)}</span> of{' '}
          {formatDollars(room.budgets.cost)}
        </span>
      </button>
      {!room.exchange?.pause && <IconButton icon={Pause} label="Pause" onClick={COMMANDS.pause.run} />}
      <Button icon={Square} keys={COMMANDS.stop.keys} className={styles.stop} onClick={COMMANDS.stop.run}>
        Stop
      </Button>
    </>
  );
}
