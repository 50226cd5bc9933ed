import { useEffect, useState } from 'react';

/** The time, renewed every `everyMs`; it stands still while that is false. */
export function useNow(everyMs: number | false): number {
  const [ticks, tick] = useState(0);
  useEffect(() => {
    if (!everyMs) return;
    // On the clock's beat, so that all that show the time change in one frame.
    const timer = setTimeout(() => tick(ticks + 1), everyMs - (Date.now() % everyMs));
    return () => clearTimeout(timer);
  }, [everyMs, ticks]);
  return Date.now();
}

const CLOCK = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;
const today = new Intl.DateTimeFormat(undefined, CLOCK);
const otherDay = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', ...CLOCK });

/** "14:02", with the date unless it is today. */
export const formatClock = (at: number): string =>
  (new Date(at).toDateString() === new Date().toDateString() ? today : otherDay).format(at);

const UNITS = Object.entries({ y: 31_536e6, w: 6_048e5, d: 864e5, h: 36e5, m: 6e4 });

/** "3h" or "2d". */
export function formatAge(ms: number): string {
  const [unit, size] = UNITS.find(([, size]) => ms >= size) ?? [];
  return size ? `${Math.floor(ms / size)}${unit}` : 'now';
}

/** "0:07" or "12:40"; from 100 minutes on, "3h" or "2d". */
export function formatStopwatch(ms: number): string {
  if (ms >= 6e6) return formatAge(ms);
  const seconds = Math.max(0, Math.floor(ms / 1_000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}
