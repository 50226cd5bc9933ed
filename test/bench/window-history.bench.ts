import { expect, test } from 'vitest';
import { soloSandbox } from '../support/main-job.ts';
import { openWindow } from '../support/window.ts';
import { writeHistory } from './history.ts';
import { median, report } from './report.ts';

const ROUNDS = 7;

/** From the click or key that `act` makes until a frame shows `text` in `selector`, by the page's own clock. */
async function timeTo(page, selector, text, act) {
  await page.evaluate(
    ([selector, text]) => {
      let start: number;
      for (const type of ['click', 'keydown', 'input']) {
        window.addEventListener(type, () => (start ??= performance.now()), { capture: true, once: true });
      }
      window.timed = new Promise((resolve) => {
        // biome-ignore lint/performance/useDomNodeTextContent: only text that is visible counts
        const shown = () => document.querySelector(selector)?.innerText.includes(text);
        const look = () => (start && shown() ? resolve(performance.now() - start) : requestAnimationFrame(look));
        look();
      });
    },
    [selector, text],
  );
  await act();
  return page.evaluate(() => window.timed);
}

async function measure(messages) {
  const { sandbox } = await soloSandbox();
  writeHistory(sandbox, messages);
  const { page, sidebar, composer, log, dialog, button, errors, quit } = await openWindow(sandbox);
  const times = { open: [], send: [], search: [] };
  let last = `ticket${messages / 2}`;
  for (let round = 0; round < ROUNDS; round++) {
    times.open.push(await timeTo(page, '[role=log]', last, () => sidebar.getByTitle('history').click()));
    last = `Round ${round}.`;
    await composer.fill(last);
    times.send.push(await timeTo(page, '[role=log]', last, () => composer.press('Enter')));
    await log.getByRole('group', { name: `Exchange ${messages / 2 + round + 1}` }).waitFor({ timeout: 120_000 });
    await button('Search').click();
    const ticket = `ticket${400 + round}`;
    times.search.push(await timeTo(page, '[cmdk-list]', ticket, () => dialog.getByRole('combobox').fill(ticket)));
    await page.keyboard.press('Escape');
    await button('New room').click();
  }
  await sidebar.getByTitle('history').click();
  await log.getByText(last).waitFor();
  const session = await page.context().newCDPSession(page);
  await session.send('HeapProfiler.collectGarbage');
  const { usedSize } = await session.send('Runtime.getHeapUsage');
  expect(errors).toEqual([]);
  await quit();
  return {
    'open the room the first time, ms': times.open[0],
    'open it again, ms': median(times.open.slice(1)),
    'send a message, ms': median(times.send),
    'search all rooms, ms': median(times.search),
    "the page's heap, MB": usedSize / 1e6,
  };
}

test('a long room in the window', async () => {
  const small = await measure(1_000);
  const large = await measure(100_000);
  report(
    'The window on a room of 1,000 and of 100,000 messages, with ten steps for each',
    Object.keys(small).map((what) => ({
      what,
      '1,000': small[what],
      '100,000': large[what],
      ratio: large[what] / small[what],
    })),
  );
});
