import { afterEach, expect, test, vi } from 'vitest';
import { Recovery } from '../../../main/seat/recovery.ts';
import { Watchdog } from '../../../main/seat/watchdog.ts';

const TRANSIENT = { class: 'transient', message: 'Overloaded.' };
const moment = { now: 0, slept: false, random: 0.5 };

afterEach(() => vi.useRealTimers());

test('passing trouble gets six attempts, from one second doubling', () => {
  const recovery = new Recovery();
  const remedies = Array.from({ length: 6 }, () => recovery.after(TRANSIENT, moment));
  expect(remedies.map((remedy) => remedy.at ?? remedy.do)).toEqual([1_000, 2_000, 4_000, 8_000, 16_000, 'give-up']);
});

test('Retry-After is honoured, sleep spends no attempt, and a usage limit pauses until its reset', () => {
  const recovery = new Recovery();
  expect(recovery.after({ ...TRANSIENT, retryAt: 90_000 }, moment)).toEqual({ do: 'retry', at: 90_000 });
  for (let wakes = 0; wakes < 20; wakes++)
    expect(recovery.after(TRANSIENT, { ...moment, slept: true }).do).toBe('retry');
  expect(recovery.after({ class: 'limit', message: 'Used up.', retryAt: 5 }, moment).pause).toEqual({
    cause: 'limit',
    reason: 'Used up.',
    resetsAt: 5,
  });
});

test('ten silent minutes are noticed, but neither busy ones nor a night of sleep', () => {
  vi.useFakeTimers();
  let busy = true;
  const onSilence = vi.fn();
  const watchdog = new Watchdog(() => busy, onSilence);
  vi.advanceTimersByTime(3_600_000);
  busy = false;
  expect(watchdog.slept).toBe(false);
  vi.setSystemTime(Date.now() + 8 * 3_600_000);
  expect(watchdog.slept).toBe(true);
  vi.advanceTimersByTime(590_000);
  expect([onSilence.mock.calls.length, watchdog.slept]).toEqual([0, false]);
  vi.advanceTimersByTime(10_000);
  expect(onSilence).toHaveBeenCalledOnce();
  watchdog.stop();
});
