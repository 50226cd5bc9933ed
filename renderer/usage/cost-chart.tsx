import { formatDollars, formatTokens } from '../../main/contract/format.ts';
import { NO_TOTALS, type Totals, type UsageReport, worthOf } from '../../main/contract/ledger.ts';
import { sumOf, totalTokens } from '../../main/contract/usage.ts';
import { briefCost } from '../../main/contract/usage-figures.ts';
import { shortName } from './breakdown.tsx';
import styles from './chart.module.css';
import { Chart, Swatch } from './chart.tsx';
import { CHARTED_MODELS, type Palette } from './palette.ts';
import { type Slot, slotsOf } from './slots.ts';

const OTHERS = 'Other models';

const COST = {
  name: 'Cost',
  amount: worthOf,
  word: briefCost,
  tick: (dollars: number) => formatDollars(dollars).replace('.00', ''),
  least: 0.05,
};
const TOKENS = {
  name: 'Tokens',
  amount: totalTokens,
  word: (totals: Totals) => formatTokens(totalTokens(totals)),
  tick: (count: number) => formatTokens(count).replace('.0', ''),
  least: 30,
};

/** The smallest round step of which three reach `peak`. */
function stepFor(peak: number): number {
  const unit = 10 ** Math.floor(Math.log10(peak / 3));
  return unit * ([1, 1.5, 2, 3, 4, 5, 6, 8].find((count) => count * unit * 3 >= peak) ?? 10);
}

/** Stacked by model. Where nothing has a price, as with local models, it shows tokens. */
export function CostChart({ report, palette }: { report: UsageReport; palette: Palette }) {
  const { name, amount, word, tick, least } = worthOf(report.total) > 0 ? COST : TOKENS;
  const models = report.models.filter((model) => amount(model) > 0).map((model) => model.name);
  const named = models.slice(0, CHARTED_MODELS);
  const series = models.length > named.length ? [...named, OTHERS] : named;
  const seriesOf = (model: string) => (named.includes(model) ? model : OTHERS);
  const partsOf = ({ uses }: Slot) =>
    series
      .map((each) => ({
        name: each,
        color: palette.model(each),
        totals: sumOf(
          NO_TOTALS,
          uses.filter(({ model }) => seriesOf(model) === each),
        ),
      }))
      .filter(({ totals }) => amount(totals) > 0);

  const slots = slotsOf(report);
  const step = stepFor(Math.max(least, ...slots.map(({ uses }) => amount(sumOf(NO_TOTALS, uses)))));
  return (
    <Chart
      title={`${name} per ${report.from === report.to ? 'hour' : 'day'}`}
      legend={series.map((each) => (
        <span key={each} className="row secondary" title={each}>
          <Swatch color={palette.model(each)} />
          <span className="truncate">{shortName(each, series)}</span>
        </span>
      ))}
      ticks={[0, 1, 2, 3].map((count) => tick(count * step))}
      slots={slots}
      labels={slots.length > 14 ? 10 : 14}
      read={(slot) => ({
        value: word(sumOf(NO_TOTALS, slot.uses)),
        parts: partsOf(slot).map(({ totals, ...part }) => ({ ...part, value: word(totals) })),
      })}
      column={(slot) =>
        partsOf(slot).map(({ name: key, color, totals }) => (
          <div key={key} className={styles.bar} style={{ color, height: `${(amount(totals) / (3 * step)) * 100}%` }} />
        ))
      }
    />
  );
}
