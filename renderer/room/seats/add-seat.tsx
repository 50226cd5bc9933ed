import { Plus } from 'lucide-react';
import { type Agent, type AgentDraft, sameName } from '../../../main/contract/agent.ts';
import type { RoomView } from '../../../main/contract/rooms.ts';
import { showDialog } from '../../dialogs.tsx';
import { engine, useQuery } from '../../engine.ts';
import { Button } from '../../ui/button.tsx';
import { lazy } from '../../ui/lazy.ts';
import { Menu, MenuItem } from '../../ui/menu.tsx';
import { attempt } from '../../ui/toast.tsx';

const SeatEditor = lazy(async () => (await import('./seat-editor.tsx')).SeatEditor);

/** With no agent it makes a new one. */
export const editSeat = (room: RoomView, agent?: Agent): void => showDialog(SeatEditor, { room, agent });

export const AddSeat = ({ room }: { room: RoomView }) => (
  <Menu
    trigger={
      <Button variant="ghost" icon={Plus} aria-label="Add a seat">
        Seat
      </Button>
    }
  >
    <Candidates room={room} />
  </Menu>
);

function Candidates({ room }: { room: RoomView }) {
  const present = [...room.seats.map(({ agent }) => agent), ...room.reserve];
  const saved = useQuery('teams.list', {}).data?.agents ?? [];
  const seat = (agent: AgentDraft) => attempt(engine.call('seat.save', { room: room.id, agent, seated: true }));
  return (
    <>
      <MenuItem onClick={() => editSeat(room)}>New agent…</MenuItem>
      {room.reserve.map((agent) => (
        <MenuItem key={agent.name} hint="In reserve" onClick={() => editSeat(room, agent)}>
          {agent.name}
        </MenuItem>
      ))}
      {saved
        .filter((agent) => !present.some(({ name }) => sameName(name, agent.name)))
        .map((agent) => (
          <MenuItem key={agent.name} hint="Saved" onClick={() => seat(agent)}>
            {agent.name}
          </MenuItem>
        ))}
    </>
  );
}
