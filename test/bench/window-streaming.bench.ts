import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { openRoom } from '../support/window.ts';
import { report } from './report.ts';

const SEATS = 8;
const KEYS = 120;
const PARAGRAPH =
  'The handler **claims** each event before it charges, so a retry finds `event_id` taken and answers at once. A worker that dies keeps its claim for a minute, and then another may take it over.\n\n- one more check\n- and a test for it\n\n';

const p95 = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length * 0.95)];

/** Types ten keys a second. A key's latency runs from its sending, outside the app, to the end of the next frame. */
async function measure(page, composer) {
  await composer.fill('');
  await page.evaluate(() => {
    const watch = { frames: [], keys: [], stop: new AbortController() };
    window.watch = watch;
    const frame = (before) => (now) => {
      if (before) watch.frames.push(now - before);
      if (!watch.stop.signal.aborted) requestAnimationFrame(frame(now));
    };
    requestAnimationFrame(frame());
    const onKey = ({ timeStamp }) =>
      requestAnimationFrame(() =>
        scheduler.postTask(() => watch.keys.push(performance.now() - timeStamp), { priority: 'user-blocking' }),
      );
    window.addEventListener('keydown', onKey, { signal: watch.stop.signal });
  });
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable');
  const clocks = async () => {
    const { metrics } = await session.send('Performance.getMetrics');
    return Object.fromEntries(metrics.map(({ name, value }) => [name, value]));
  };
  const start = await clocks();
  for (let key = 0; key < KEYS; key++) {
    const text = key % 6 === 5 ? ' ' : 'a';
    const press = session.send('Input.dispatchKeyEvent', {
      type: 'keyDown',
      key: text,
      text,
      timestamp: Date.now() / 1e3,
    });
    await Promise.all([press, sleep(100)]);
  }
  const end = await clocks();
  const { frames, keys } = await page.evaluate(() => {
    window.watch.stop.abort();
    return { frames: window.watch.frames, keys: window.watch.keys };
  });
  expect(await composer.inputValue()).toHaveLength(KEYS);
  const cpu = (1_000 * (end.ThreadTime - start.ThreadTime)) / (end.Timestamp - start.Timestamp);
  return { typing: p95(keys), frame: p95(frames), cpu };
}

test('typing and frames while 8 seats stream', async () => {
  let deltas = 0;
  // Paced by the clock, so a busy machine gets the deltas late and never gets fewer.
  const paced = (frames) => {
    const start = performance.now();
    return frames.map((frame, place) => async (response) => {
      const wait = start + place * 10 - performance.now();
      if (wait > 0) await sleep(wait);
      response.write(frame);
      deltas++;
    });
  };
  const script = () => ({ text: PARAGRAPH.repeat(200), edit: paced });
  const seats = Object.fromEntries(Array.from({ length: SEATS }, (_, seat) => [`seat${seat + 1}`, script]));
  const { page, composer, log, send, button, errors } = await openRoom(seats);
  await sleep(3_000);
  const idle = await measure(page, composer);

  await send('@all go');
  await expect.poll(() => log.getByText('Writing', { exact: true }).count(), { timeout: 60_000 }).toBe(SEATS);
  const before = { deltas, at: performance.now(), text: await log.textContent() };
  const busy = await measure(page, composer);
  const rate = (deltas - before.deltas) / SEATS / ((performance.now() - before.at) / 1_000);
  expect(await log.getByText('Writing', { exact: true }).count()).toBe(SEATS);
  expect(await log.textContent()).not.toBe(before.text);
  await button('Stop').click();
  expect(errors).toEqual([]);

  const row = (what, key) => ({ what, 'idle ms': idle[key], 'streaming ms': busy[key], ratio: busy[key] / idle[key] });
  report(`The window while ${SEATS} seats stream ${Math.round(rate)} deltas a second each`, [
    row('typing latency, p95', 'typing'),
    row('frame time, p95', 'frame'),
    row("the page's CPU time in each second", 'cpu'),
  ]);
});
