import { formatCost, formatDollars, formatDuration, formatTokens, plural } from './format.ts';
import type { Totals, UsageReport } from './ledger.ts';
import { addDays, cacheHitRate, DAY_MS, totalTokens } from './usage.ts';

// The Usage screen and `roundtable usage` word a report alike.

export const NONE = '–';

export const formatCount = (count: number): string => count.toLocaleString('en-US');

export const formatPercent = (share: number | null): string => (share === null ? NONE : `${Math.round(share * 100)}%`);

export const formatDay = (day: string): string =>
  new Date(day).toLocaleDateString('en-US', { month: 'short', day: 'numeric', timeZone: 'UTC' });

export function formatRange({ from, to }: UsageReport): string {
  if (from === to) return formatDay(from);
  // Only a range of a year or more is unclear without its years.
  if (to >= addDays(from, 365)) return [from, to].map((day) => `${formatDay(day)}, ${day.slice(0, 4)}`).join(' – ');
  return `${formatDay(from)} – ${from.slice(0, 7) === to.slice(0, 7) ? Number(to.slice(8)) : formatDay(to)}`;
}

export const roomLabel = ({ name, deleted }: UsageReport['rooms'][number]): string =>
  deleted ? `${name} (deleted)` : name;

const isLocal = ({ local, requests }: Totals): boolean => requests > 0 && local === requests;

/** The whole truth about a cost, in words. */
export const describeCost = (totals: Totals): string => (isLocal(totals) ? 'Local' : formatCost(totals));

/** A cost for a narrow column: `≈` marks one with a plan's share in it, and `+` one with unknown parts left out. */
export function briefCost(totals: Totals): string {
  const { cost, equivalentCost, unpriced } = totals;
  if (isLocal(totals)) return 'Local';
  if (unpriced > 0 && cost + equivalentCost === 0) return 'Unknown';
  return `${equivalentCost > 0 ? '≈' : ''}${formatDollars(cost + equivalentCost)}${unpriced > 0 ? '+' : ''}`;
}

interface Figure {
  label: string;
  value: string;
  note: string;
}

export function headlineFigures(report: UsageReport): Figure[] {
  const { total, firstTokenMs, cacheSavings } = report;
  const days = (Date.parse(report.to) - Date.parse(report.from)) / DAY_MS + 1;
  const unbilled = [
    total.equivalentCost > 0 && `≈${formatDollars(total.equivalentCost)} on plan`,
    total.unpriced > 0 && plural(total.unpriced, 'unpriced request'),
  ].filter(Boolean);
  const daily = days > 1 && total.cost > 0 ? `${formatDollars(total.cost / days)} a day` : '';
  const roomsCost = report.rooms.reduce((sum, room) => sum + (room.id === null ? 0 : room.cost), 0);
  return [
    {
      label: 'Cost',
      value: total.cost === 0 && total.unpriced > 0 ? 'Unknown' : formatDollars(total.cost),
      note: unbilled.map((part) => `${total.cost > 0 ? '+ ' : ''}${part}`).join(total.cost > 0 ? ' ' : ', ') || daily,
    },
    { label: 'Tokens', value: formatTokens(totalTokens(total)), note: `${formatTokens(total.output)} out` },
    { label: 'Requests', value: formatCount(total.requests), note: `${formatCount(total.failed)} failed` },
    {
      label: 'Exchanges',
      value: formatCount(total.exchanges),
      note: total.exchanges > 0 && roomsCost > 0 ? `${formatDollars(roomsCost / total.exchanges)} each` : '',
    },
    {
      label: 'Cache hit rate',
      value: formatPercent(cacheHitRate(total)),
      note: cacheSavings >= 0.005 ? `saved ≈${formatDollars(cacheSavings)}` : '',
    },
    {
      label: 'First token',
      value: firstTokenMs === null ? NONE : formatDuration(firstTokenMs),
      note: firstTokenMs === null ? '' : 'recent median',
    },
  ];
}
