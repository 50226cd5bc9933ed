import { useState } from 'react';
import type { EngineEvent } from '../../main/contract/api.ts';
import type { Scope, UsageReport } from '../../main/contract/ledger.ts';
import { formatRange, headlineFigures, roomLabel } from '../../main/contract/usage-figures.ts';
import { useQuery } from '../engine.ts';
import { useNavigation } from '../navigation.ts';
import { Button } from '../ui/button.tsx';
import { Empty, Loaded, Notice } from '../ui/feedback.tsx';
import { Screen } from '../ui/screen.tsx';
import { Segmented } from '../ui/segmented.tsx';
import { Select } from '../ui/select.tsx';
import { Breakdown } from './breakdown.tsx';
import { CacheChart } from './cache-chart.tsx';
import { CostChart } from './cost-chart.tsx';
import { ExportButton } from './export-button.tsx';
import { type Palette, paletteOf } from './palette.ts';
import { PlanLimits } from './plan-limits.tsx';
import { type LogFilter, RequestLog } from './request-log.tsx';
import styles from './usage.module.css';

const RANGES = [1, 7, 14, 30].map((days) => ({ value: days, label: days === 1 ? 'Today' : `${days} days` }));

const changesUsage = ({ type }: EngineEvent) => type === 'request' || type === 'room.deleted';

export function UsageScreen() {
  const [days, setDays] = useState(14);
  const [room, setRoom] = useState<{ id: string; label: string }>();
  const [filter, setFilter] = useState<LogFilter>({ text: '' });
  const scope: Scope = { days, room: room?.id };

  const everyRoom = useQuery('usage.report', { days }, changesUsage);
  const oneRoom = useQuery('usage.report', room ? scope : null, changesUsage);
  const report = room ? oneRoom : everyRoom;
  const problem = useQuery('usage.today', {}, changesUsage).data?.problem;

  // Seats keep the colours that they have in the chosen room, else in the one that was open last.
  const lastRoom = useNavigation((state) => state.room);
  const colorRoom = room?.id ?? lastRoom;
  const seats = useQuery('room.get', colorRoom ? { room: colorRoom } : null).data?.seats ?? [];
  const palette = paletteOf(seats, report.data);

  const rooms = (everyRoom.data?.rooms ?? []).flatMap((used) =>
    used.id === null ? [] : [{ id: used.id, label: roomLabel(used) }],
  );
  if (room && !rooms.some(({ id }) => id === room.id)) rooms.push(room);

  const actions = (
    <>
      <Select
        label="Room"
        className={styles.roomChoice}
        value={room?.id ?? null}
        options={[{ value: null, label: 'All rooms' }, ...rooms.map(({ id, label }) => ({ value: id, label }))]}
        onChange={(chosen) => setRoom(rooms.find(({ id }) => id === chosen))}
      />
      <Segmented<number> label="Range" value={days} options={RANGES} onChange={setDays} />
      <ExportButton report={report.data} filter={{ ...scope, ...filter }} />
    </>
  );

  return (
    <Screen flush title="Usage" subtitle={report.data && formatRange(report.data)} actions={actions}>
      {problem && (
        <Notice tone="error" className={styles.problem}>
          {problem}
        </Notice>
      )}
      <Loaded query={report}>
        {(data) =>
          data.total.requests === 0 ? (
            <>
              <PlanLimits />
              <Empty action={days < 30 && <Button onClick={() => setDays(30)}>Show 30 days</Button>}>
                No model was asked anything {days === 1 ? 'today' : `in the last ${days} days`}.
              </Empty>
            </>
          ) : (
            <>
              <Summary report={data} palette={palette} />
              <RequestLog scope={scope} filter={filter} onFilter={setFilter} palette={palette} />
            </>
          )
        }
      </Loaded>
    </Screen>
  );
}

const Summary = ({ report, palette }: { report: UsageReport; palette: Palette }) => (
  <>
    <dl className={styles.figures}>
      {headlineFigures(report).map(({ label, value, note }) => (
        <div key={label}>
          <dt className="small muted">{label}</dt>
          <dd>
            <strong>{value}</strong> <span className="small muted">{note}</span>
          </dd>
        </div>
      ))}
    </dl>
    <PlanLimits />
    <div className={styles.charts}>
      <CostChart report={report} palette={palette} />
      <CacheChart report={report} />
    </div>
    <div className={styles.breakdowns}>
      <Breakdown of="room" shares={report.rooms.map((room) => ({ ...room, name: roomLabel(room) }))} />
      <Breakdown of="seat" shares={report.seats} colorOf={palette.seat} />
      <Breakdown of="model" shares={report.models} colorOf={palette.model} />
    </div>
  </>
);
