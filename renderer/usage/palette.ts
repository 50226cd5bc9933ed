import { OTHER_CALLERS, SUBAGENTS, type UsageReport } from '../../main/contract/ledger.ts';
import type { SeatView } from '../../main/contract/rooms.ts';
import { colorAt } from '../ui/marks.tsx';

/** The chart names this many models, and shows the rest as one. */
export const CHARTED_MODELS = 4;

export interface Palette {
  seat(name: string): string;
  model(name: string): string;
}

/** A model borrows its main seat's colour, unless a dearer model has taken it. */
export function paletteOf(seated: SeatView[], report: UsageReport | undefined): Palette {
  const names = [...seated.map(({ agent }) => agent.name), ...(report?.seats ?? []).map(({ name }) => name)];
  const seats = [...new Set(names)].filter((name) => name !== SUBAGENTS && name !== OTHER_CALLERS);
  const seat = (name: string) => colorAt(seats.indexOf(name));

  const models = new Map<string, string>();
  for (const model of report?.models.slice(0, CHARTED_MODELS) ?? []) {
    const taken = new Set(models.values());
    const choices = [seat(model.seat), ...[4, 3, 2, 1].map(colorAt)];
    models.set(model.name, choices.find((color) => !taken.has(color)) ?? colorAt(-1));
  }
  return { seat, model: (name) => models.get(name) ?? 'var(--border)' };
}
