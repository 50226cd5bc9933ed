import { Ellipsis, Folder, GitBranch, PanelRight } from 'lucide-react';
import type { RoomView } from '../../main/contract/rooms.ts';
import { toggleInspector, useInspectorShown } from '../navigation.ts';
import { shortPath } from '../paths.ts';
import { IconButton } from '../ui/button.tsx';
import { Tag } from '../ui/marks.tsx';
import { Menu, MenuItem } from '../ui/menu.tsx';
import { ScreenHeader } from '../ui/screen.tsx';
import { roomActions } from './room-actions.tsx';
import styles from './room-screen.module.css';
import { AddSeat } from './seats/add-seat.tsx';

const DEMO = 'Scripted demo';

export function RoomHeader({ room }: { room: RoomView }) {
  const inspectorShown = useInspectorShown();
  return (
    <ScreenHeader
      className={styles.header}
      title={room.name}
      subtitle={
        <div className={styles.place}>
          {room.demo && !room.name.includes(DEMO) && <Tag tone="attention">{DEMO}</Tag>}
          {room.archived && <Tag>Archived</Tag>}
          <span className="row" title={room.workspace}>
            <Folder />
            <span className="truncate">{shortPath(room.workspace)}</span>
          </span>
          {room.branch && (
            <span className="row">
              <GitBranch />
              <span className="truncate">{room.branch}</span>
            </span>
          )}
        </div>
      }
      actions={
        <>
          <AddSeat room={room} />
          <Menu trigger={<IconButton icon={Ellipsis} label="Room actions" />}>
            {roomActions(room).map(({ label, run, ...look }) => (
              <MenuItem key={label} onClick={run} {...look}>
                {label}
              </MenuItem>
            ))}
          </Menu>
          {!inspectorShown && (
            <IconButton icon={PanelRight} label="Show inspector" keys="mod+i" onClick={toggleInspector} />
          )}
        </>
      }
    />
  );
}
