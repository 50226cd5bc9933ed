import { formatTokens } from '../../main/contract/format.ts';
import { NO_TOTALS, type UsageReport } from '../../main/contract/ledger.ts';
import { cacheHitRate, sumOf } from '../../main/contract/usage.ts';
import { formatPercent } from '../../main/contract/usage-figures.ts';
import styles from './chart.module.css';
import { Chart } from './chart.tsx';
import { type Slot, slotsOf } from './slots.ts';

function read({ uses }: Slot) {
  const totals = sumOf(NO_TOTALS, uses);
  const parts = { 'Read from cache': totals.cacheRead, 'Written to cache': totals.cacheWrite, Uncached: totals.input };
  return {
    value: formatPercent(cacheHitRate(totals)),
    parts: Object.entries(parts).map(([name, count]) => ({ name, value: formatTokens(count) })),
  };
}

export function CacheChart({ report }: { report: UsageReport }) {
  const slots = slotsOf(report);
  // A slot with no input has no rate, and the line passes over it.
  const rates = slots.flatMap(({ uses }, index) => {
    const rate = cacheHitRate(sumOf(NO_TOTALS, uses));
    return rate === null ? [] : [{ x: ((index + 0.5) / slots.length) * 100, rate }];
  });
  const ticks = rates.every(({ rate }) => rate >= 0.4) ? [0.4, 0.6, 0.8, 1] : [0, 0.25, 0.5, 0.75, 1];
  const yOf = (rate: number) => ((1 - rate) / (1 - Math.min(...ticks))) * 100;
  const latest = rates.at(-1);

  return (
    <Chart
      title="Cache hit rate"
      legend="Share of input tokens"
      ticks={ticks.map(formatPercent)}
      slots={slots}
      labels={4}
      read={read}
    >
      <svg className={styles.line} viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
        <polyline points={rates.map(({ x, rate }) => `${x},${yOf(rate)}`).join(' ')} />
      </svg>
      {latest && (
        <span className={styles.point} style={{ left: `${latest.x}%`, top: `${yOf(latest.rate)}%` }}>
          <strong>{formatPercent(latest.rate)}</strong>
        </span>
      )}
    </Chart>
  );
}
