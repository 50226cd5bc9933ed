import { formatCost, formatDollars, formatTokens } from '../../main/contract/format.ts';
import type { RoomView } from '../../main/contract/rooms.ts';
import { cacheHitRate, inputTokens, type Usage } from '../../main/contract/usage.ts';
import { formatCount, formatPercent } from '../../main/contract/usage-figures.ts';
import { useQuery } from '../engine.ts';
import { showScreen } from '../navigation.ts';
import { Button } from '../ui/button.tsx';
import { Empty, Loaded } from '../ui/feedback.tsx';
import { Meter } from '../ui/marks.tsx';
import { Breakdown } from './breakdown.tsx';
import { paletteOf } from './palette.ts';
import styles from './usage.module.css';

/** The inspector's Usage tab. */
export function RoomUsage({ room }: { room: RoomView }) {
  const { id, exchange, spent, budgets } = room;
  const query = useQuery(
    'usage.report',
    { room: id },
    (event) => event.type === 'request' && event.request.room === id,
  );
  const palette = paletteOf(room.seats, query.data);
  return (
    <Loaded query={{ ...query, data: query.stale ? undefined : query.data }}>
      {(report) =>
        report.total.requests === 0 ? (
          <Empty>Tokens and cost appear here once a seat has asked its model.</Empty>
        ) : (
          <div className={styles.room}>
            {exchange && (
              <section className="stack" aria-label="Latest exchange">
                <Facts title="Latest exchange" usage={exchange.usage} />
                <Meter label="Budget used" value={spent / budgets.cost} />
                <span className="small muted">
                  {formatDollars(spent)} of the {formatDollars(budgets.cost)} budget
                </span>
              </section>
            )}
            <section className="stack" aria-label="Whole room">
              <Facts title="Whole room" usage={report.total} />
            </section>
            <Breakdown of="seat" shares={report.seats} colorOf={palette.seat} />
            <Breakdown of="model" shares={report.models} colorOf={palette.model} />
            <div>
              <Button onClick={() => showScreen('usage')}>Show every request</Button>
            </div>
          </div>
        )
      }
    </Loaded>
  );
}

function Facts({ title, usage }: { title: string; usage: Usage }) {
  const facts = {
    Requests: formatCount(usage.requests),
    'Tokens in': formatTokens(inputTokens(usage)),
    'Tokens out': formatTokens(usage.output),
    'Read from cache': formatTokens(usage.cacheRead),
    'Written to cache': formatTokens(usage.cacheWrite),
    'Cache hit rate': formatPercent(cacheHitRate(usage)),
  };
  return (
    <>
      <div className="row">
        <h2 className="grow">{title}</h2>
        <strong>{formatCost(usage)}</strong>
      </div>
      <dl className={styles.facts}>
        {Object.entries(facts).map(([name, value]) => (
          <div key={name}>
            <dt className="small muted">{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}
