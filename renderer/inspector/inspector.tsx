import { Tabs } from '@base-ui/react/tabs';
import { PanelRight } from 'lucide-react';
import { useState } from 'react';
import { formatCost } from '../../main/contract/format.ts';
import type { ExchangeView, RoomView } from '../../main/contract/rooms.ts';
import { useChanges } from '../changes/use-changes.ts';
import { useQuery } from '../engine.ts';
import { type InspectorTab, inspect, toggleInspector, useNavigation } from '../navigation.ts';
import { formatClock } from '../time.ts';
import { Boundary } from '../ui/boundary.tsx';
import { IconButton } from '../ui/button.tsx';
import { Empty } from '../ui/feedback.tsx';
import { lazy } from '../ui/lazy.ts';
import { Select } from '../ui/select.tsx';
import styles from './inspector.module.css';
import { TraceTab } from './trace-tab.tsx';

const ChangesTab = lazy(async () => (await import('../changes/changes-tab.tsx')).ChangesTab);
const RoomUsage = lazy(async () => (await import('../usage/room-usage.tsx')).RoomUsage);

export function Inspector({ room }: { room: RoomView }) {
  const tab = useNavigation(({ tab }) => tab);
  const picked = useNavigation(({ exchange }) => exchange) ?? room.exchange?.number;
  const files = useChanges(room.id, picked ?? 0).data?.files.length;
  return (
    <Tabs.Root
      render={<aside aria-label="Inspector" />}
      className={styles.inspector}
      data-tab={tab}
      value={tab}
      onValueChange={(next: InspectorTab) => inspect(next)}
    >
      <div className={styles.top}>
        <Tabs.List className={styles.tabs} activateOnFocus>
          <Tabs.Tab value="trace">Trace</Tabs.Tab>
          <Tabs.Tab value="changes">Changes {Boolean(files) && <span className="small muted">{files}</span>}</Tabs.Tab>
          <Tabs.Tab value="usage">Usage</Tabs.Tab>
        </Tabs.List>
        <IconButton icon={PanelRight} label="Hide inspector" keys="mod+i" onClick={toggleInspector} />
      </div>
      <Tabs.Panel key={tab} value={tab} className={styles.panel} data-pane={tab !== 'trace' || undefined}>
        <Boundary>
          {!room.exchange || picked === undefined ? (
            <Empty>Every step, change and request shows here once you send a message.</Empty>
          ) : tab === 'usage' ? (
            <RoomUsage room={room} />
          ) : (
            <ExchangeTab room={room} tab={tab} latest={room.exchange} picked={picked} />
          )}
        </Boundary>
      </Tabs.Panel>
    </Tabs.Root>
  );
}

const PAGE = 50;
const EARLIER = 0;

function ExchangeTab(props: { room: RoomView; tab: InspectorTab; latest: ExchangeView; picked: number }) {
  const { room, tab, latest, picked } = props;
  const [limit, setLimit] = useState(PAGE);
  const earlier = useQuery('room.exchanges', { room: room.id, before: latest.number, limit }).data ?? [];
  const listed = [latest, ...earlier.filter(({ number }) => number < latest.number)];
  const unlisted = picked < latest.number - earlier.length;
  const far = useQuery('room.exchanges', unlisted ? { room: room.id, before: picked + 1, limit: 1 } : null).data ?? [];
  const options = [...listed, ...far].map(({ number, openedAt, usage }) => ({
    value: number,
    label: `Exchange ${number}`,
    hint: `${formatClock(openedAt)} · ${formatCost(usage)}`,
  }));
  const picker = (
    <Select
      bare
      label="Exchange"
      value={picked}
      options={earlier.length === limit ? [...options, { value: EARLIER, label: 'Earlier exchanges…' }] : options}
      onChange={(number) => {
        if (number === EARLIER) setLimit(limit + PAGE);
        const exchange = number === EARLIER ? latest.number - limit - 1 || 1 : number;
        inspect(tab, { exchange: exchange === latest.number ? null : exchange });
      }}
    />
  );
  if (tab === 'changes') return <ChangesTab room={room} exchange={picked} picker={picker} />;
  const exchange = [...listed, ...far].find(({ number }) => number === picked);
  return exchange && <TraceTab key={picked} exchange={exchange} picker={picker} />;
}
