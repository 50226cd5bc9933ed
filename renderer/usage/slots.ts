import type { UsageReport } from '../../main/contract/ledger.ts';
import { addDays } from '../../main/contract/usage.ts';
import { formatDay } from '../../main/contract/usage-figures.ts';

/** One step along a chart's time axis. */
export interface Slot {
  title: string;
  /** The shortest label that is clear beside its neighbours. */
  label: string;
  uses: UsageReport['periods'];
}

/** Every day of a report, or every hour of a report of one day, with or without usage. */
export function slotsOf({ from, to, periods }: UsageReport): Slot[] {
  const uses = (wanted: string) => periods.filter(({ period }) => period === wanted);
  if (from === to) {
    return Array.from({ length: 24 }, (_, index) => {
      const hour = String(index).padStart(2, '0');
      return { title: `${hour}:00`, label: `${hour}:00`, uses: uses(`${from}T${hour}`) };
    });
  }
  const slots: Slot[] = [];
  for (let day = from; day <= to; day = addDays(day, 1)) {
    const date = Number(day.slice(8));
    const label = day === to ? 'Today' : day === from || date === 1 ? formatDay(day) : String(date);
    slots.push({ title: formatDay(day), label, uses: uses(day) });
  }
  return slots;
}
