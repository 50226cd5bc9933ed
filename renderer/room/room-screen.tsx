import { type ReactNode, useMemo } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { RoomView } from '../../main/contract/rooms.ts';
import { Inspector } from '../inspector/inspector.tsx';
import { useInspectorShown } from '../navigation.ts';
import { loadRooms, useRooms } from '../rooms.ts';
import { Failed, Skeleton } from '../ui/feedback.tsx';
import { Banners } from './banners.tsx';
import { Composer } from './composer/composer.tsx';
import { Conversation } from './conversation/conversation.tsx';
import { RoomHeader } from './room-header.tsx';
import styles from './room-screen.module.css';
import { SeatChips } from './seats/seat-chips.tsx';
import { isWorking } from './seats/seat-state.tsx';
import { Table } from './table.ts';

/** With more seats at work than this, the room's spinners give way to dots. */
const CROWD = 3;

export function RoomScreen() {
  const room = useRooms(({ view }) => view);
  const error = useRooms(({ error }) => error);
  const inspectorShown = useInspectorShown();
  if (!room) return error ? <Failed error={error} retry={loadRooms} /> : <Skeleton />;
  return (
    <TableOf key={room.id} room={room}>
      <div className={styles.screen} data-crowded={room.seats.filter(isWorking).length > CROWD}>
        <div className={styles.room}>
          <RoomHeader room={room} />
          <SeatChips room={room} />
          <Conversation room={room} />
          <div className={styles.foot}>
            <Banners room={room} />
            <Composer room={room} />
          </div>
        </div>
        {inspectorShown && <Inspector room={room} />}
      </div>
    </TableOf>
  );
}

function TableOf({ room: { id, workspace }, children }: { room: RoomView; children: ReactNode }) {
  const seats = useRooms(useShallow(({ view }) => view?.seats.map(({ agent }) => agent.name) ?? []));
  const table = useMemo(() => ({ room: id, workspace, seats }), [id, workspace, seats]);
  return <Table value={table}>{children}</Table>;
}
