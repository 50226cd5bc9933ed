import { memo, use, useMemo } from 'react';
import { formatDuration } from '../../main/contract/format.ts';
import type { Step } from '../../main/contract/trace.ts';
import { inspect } from '../navigation.ts';
import { Table, useSeatColor } from '../room/table.ts';
import { useNow } from '../time.ts';
import { Dot } from '../ui/marks.tsx';
import type { Clock } from './clock.ts';
import styles from './swimlanes.module.css';

type Bar = Step<'request' | 'tool_call'>;

/** In seconds. */
const TICKS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1_800, 3_600, 7_200, 21_600, 86_400, 604_800];
const MOST_TICKS = 5;

const tickLabel = (seconds: number) =>
  seconds < 60 ? `${seconds}s` : formatDuration(seconds * 1_000).replace(/ 0[sm]$/, '');

/** A lane for each seat, in the table's order, with its sub-agents' lanes after it. */
function lanesOf(steps: Step[], seats: string[]) {
  const lanes = new Map<string, { seat: string; subagent?: string; bars: Bar[] }>();
  for (const step of steps) {
    if (step.kind !== 'request' && step.kind !== 'tool_call') continue;
    const { seat, subagent } = step;
    const key = `${seat}/${subagent ?? ''}`;
    if (!lanes.has(key)) lanes.set(key, { seat, subagent, bars: [] });
    lanes.get(key)?.bars.push(step);
  }
  const rank = ({ seat, subagent }: { seat: string; subagent?: string }) => seats.indexOf(seat) + (subagent ? 0.5 : 0);
  return [...lanes].sort(([, a], [, b]) => rank(a) - rank(b));
}

export const Legend = () => (
  <div className={styles.legend} aria-hidden>
    <span data-kind="request" /> Model <span data-kind="tool_call" /> Tool
  </div>
);

interface SwimlanesProps {
  steps: Step[];
  exchange: number;
  clock: Clock;
  live: boolean;
  /** The seat that the trace is filtered to. */
  seat: string | null;
  onSeat(seat: string | null): void;
}

export function Swimlanes({ steps, exchange, clock, live, seat: only, onSeat }: SwimlanesProps) {
  const { seats } = use(Table);
  const colorOf = useSeatColor();
  const lanes = useMemo(() => lanesOf(steps, seats), [steps, seats]);
  const now = Math.ceil(useNow(live && 1_000) / 1_000) * 1_000;
  const last = useMemo(() => steps.reduce((end, step) => Math.max(end, step.endedAt ?? step.at), 0), [steps]);
  if (lanes.length === 0) return <div className={styles.swimlanes} />;

  // All in seconds on the exchange's clock.
  const start = Math.floor(Math.max(0, clock(steps[0]?.at ?? 0)) / 1_000);
  const end = Math.max(start + 1, clock(live ? now : last) / 1_000);
  const tick = TICKS.find((size) => (end - start) / size <= MOST_TICKS) ?? end;
  const ticks = Array.from({ length: MOST_TICKS }, (_, place) => (Math.ceil(start / tick) + place) * tick);

  return (
    <div className={styles.swimlanes} style={{ '--start': start, '--end': end } as object}>
      <div className={styles.lanes}>
        <div className={styles.axis} aria-hidden>
          {ticks
            .filter((second) => second < end - (end - start) * 0.14)
            .map((second) => (
              <span key={second} style={{ '--from': second } as object}>
                {tickLabel(second)}
              </span>
            ))}
          <strong data-live={live}>
            {end < 10 && !live ? formatDuration(end * 1_000) : tickLabel(Math.round(end))}
          </strong>
        </div>
        {lanes.map(([key, { seat, subagent, bars }]) => (
          <div key={key} className={styles.lane} style={{ color: colorOf(seat) }}>
            <button
              type="button"
              className={styles.name}
              title={`Show only ${seat}`}
              aria-pressed={only === seat}
              onClick={() => onSeat(only === seat ? null : seat)}
            >
              {subagent ? <span className={styles.branch} /> : <Dot color="inherit" />}
              <span className="truncate">{subagent ?? seat}</span>
            </button>
            <Bars bars={bars} clock={clock} exchange={exchange} />
          </div>
        ))}
      </div>
    </div>
  );
}

/** Placed by CSS from their times, so the passing of time redraws none of them. */
const Bars = memo(({ bars, clock, exchange }: { bars: Bar[]; clock: Clock; exchange: number }) => (
  <div className={styles.track}>
    {bars.map((step) => (
      <button
        key={step.id}
        type="button"
        tabIndex={-1}
        title={step.kind === 'request' ? `Request to ${step.request.modelSent}` : `${step.tool} ${step.subject}`}
        data-kind={step.kind}
        data-failed={step.kind === 'request' && step.request.state === 'failed'}
        style={{ '--from': clock(step.at) / 1_000, '--to': step.endedAt && clock(step.endedAt) / 1_000 } as object}
        onClick={() => inspect('trace', { exchange, step: step.id })}
      />
    ))}
  </div>
));
