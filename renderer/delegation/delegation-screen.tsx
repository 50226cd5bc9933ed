import { Check } from 'lucide-react';
import { useState } from 'react';
import { useNavigation } from '../navigation.ts';
import { baseName } from '../paths.ts';
import { useRooms } from '../rooms.ts';
import { Button } from '../ui/button.tsx';
import { Loaded, Notice } from '../ui/feedback.tsx';
import { Screen } from '../ui/screen.tsx';
import { Select } from '../ui/select.tsx';
import { AdvancedSection } from './advanced-section.tsx';
import { BehaviourSection } from './behaviour-section.tsx';
import styles from './delegation.module.css';
import { EffortSection } from './effort-section.tsx';
import { SubagentsSection } from './subagents-section.tsx';
import { useDelegation } from './use-delegation.ts';
import { WhatWouldHappen } from './what-would-happen.tsx';

function RoomNote({ own, onFollow }: { own: boolean; onFollow(): void }) {
  return (
    <Notice className={styles.warning} actions={own && <Button onClick={onFollow}>Follow all rooms</Button>}>
      {own ? 'This room has its own settings.' : 'This room follows all rooms, until you change something here.'} The
      caps of all rooms still bind it.
    </Notice>
  );
}

export function DelegationScreen() {
  const rooms = useRooms((state) => state.list)?.filter(({ archived }) => !archived) ?? [];
  const [chosen, setChosen] = useState(useNavigation.getState().delegating);
  const room = rooms.find(({ id }) => id === chosen)?.id;
  const { query, save, saveInRoom, outcome } = useDelegation(room);
  const hasOwn = (id: string) => query.data?.settings.delegationByRoom?.[id] !== undefined;
  const actions = (
    <>
      <span role="status" className="row small muted">
        {outcome && !outcome.error && (
          <>
            <Check /> Saved
          </>
        )}
      </span>
      <Select
        label="Room"
        className={styles.room}
        value={room ?? null}
        options={[
          { value: null, label: 'All rooms' },
          ...rooms.map(({ id, name, workspace }) => ({
            value: id,
            label: name,
            hint: `${baseName(workspace)}${hasOwn(id) ? ' · Own settings' : ''}`,
          })),
        ]}
        onChange={setChosen}
      />
    </>
  );
  return (
    <Screen
      title="Delegation"
      subtitle="How seats spawn sub-agents, and how hard they may think"
      actions={actions}
      aside={<WhatWouldHappen preferred={query.data?.settings.injectionModel} room={room} />}
    >
      {outcome?.error && (
        <Notice tone="error" title="Not saved" className={styles.refused}>
          {outcome.error}
        </Notice>
      )}
      <Loaded query={query}>
        {(delegation) => {
          const props = { delegation, save, room };
          return (
            <>
              {room && <RoomNote own={hasOwn(room)} onFollow={() => saveInRoom(room, null)} />}
              <SubagentsSection {...props} />
              <EffortSection {...props} />
              <BehaviourSection {...props} />
              {!room && <AdvancedSection {...props} />}
            </>
          );
        }}
      </Loaded>
    </Screen>
  );
}
