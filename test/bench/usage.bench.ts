import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Ledger } from '../../main/store/ledger.ts';
import { readLog } from '../../main/store/ledger-log.ts';
import { readReport } from '../../main/store/ledger-report.ts';
import { openDatabase } from '../../main/store/migrations.ts';
import { launchApp, resize } from '../support/app.ts';
import { asStarted, requestRow, seedLedger } from '../support/requests.ts';
import { cleanUp, makeSandbox } from '../support/sandbox.ts';
import { median, report } from './report.ts';

const SIZES = [10_000, 1_000_000];
const ROUNDS = 21;

const compared = (what, [small, large]) => ({
  what,
  '10,000 rows': small,
  '1,000,000 rows': large,
  ratio: large / small,
});

/** The sizes take turns, so that a busy machine slows both alike. */
async function inTurns(subjects, measure) {
  const samples = subjects.map(() => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, subject] of subjects.entries()) samples[index].push(await measure(subject));
  }
  return samples.map(median);
}

const timed = (work) => (subject) => {
  const start = performance.now();
  work(subject);
  return performance.now() - start;
};

/** Runs in the page: from the click on Usage to the frame that shows its charts and its log. */
async function draw() {
  const frame = () => new Promise(requestAnimationFrame);
  const drawn = () => document.querySelector('[aria-label="Request log"] tbody tr');
  const open = (name) => [...document.querySelectorAll('nav button')].find((each) => each.textContent === name).click();
  open('Delegation');
  while (drawn()) await frame();
  await new Promise((resolve) => setTimeout(resolve, 200));
  const start = performance.now();
  open('Usage');
  while (!drawn()) await frame();
  await frame();
  return performance.now() - start;
}

async function megabytesOf(app) {
  const processes = await app.evaluate(({ app }) => app.getAppMetrics());
  return processes.reduce((sum, { memory }) => sum + memory.workingSetSize, 0) / 1_024;
}

test('Usage costs the same with a hundred times the requests', async () => {
  const sandboxes = SIZES.map((count) => {
    const sandbox = makeSandbox();
    seedLedger(sandbox.home, { count, days: 30, rooms: 20 });
    return sandbox;
  });

  const windows = [];
  for (const sandbox of sandboxes) {
    const { app, page, quit } = await launchApp(sandbox);
    await resize(app, 1440, 900);
    // One window covers the other.
    await app.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0].webContents.setBackgroundThrottling(false),
    );
    await page.getByRole('navigation').getByRole('button', { name: 'Usage' }).waitFor();
    windows.push({ app, page, quit });
  }
  const rows = [compared('Draw the screen (ms)', await inTurns(windows, ({ page }) => page.evaluate(draw)))];
  rows.push(compared('Memory of the app (MB)', await Promise.all(windows.map(({ app }) => megabytesOf(app)))));
  for (const { quit } of windows) await quit();

  const stores = sandboxes.map(({ home }) => {
    const database = openDatabase(join(home, 'roundtable.db'));
    cleanUp(() => database.close());
    return { database, ledger: new Ledger(database) };
  });
  expect(stores.map(({ database }) => readReport(database, {}, new Set()).total.requests)).toEqual(SIZES);
  const log = (filter) => (store) => readLog(store.database, { days: 14, text: '', limit: 50, ...filter });
  const jobs = {
    'Report of 14 days (ms)': ({ database }) => readReport(database, { days: 14 }, new Set()),
    'Report of one room, all time (ms)': ({ database }) => readReport(database, { room: 'room-1' }, new Set()),
    'First page of the log (ms)': log({}),
    'First page of errors (ms)': log({ only: 'errors' }),
    'Search with no match (ms)': log({ text: 'nothing' }),
    'Budget check (ms)': ({ ledger }) => [ledger.spent('room-1', Date.now() - 60_000), ledger.costToday()],
    'Record and save 100 requests (ms)': ({ ledger }) => {
      for (let index = 0; index < 100; index++) {
        const row = requestRow();
        ledger.record(asStarted(row));
        ledger.record(row);
      }
      ledger.flush();
    },
  };
  for (const [what, job] of Object.entries(jobs)) rows.push(compared(what, await inTurns(stores, timed(job))));
  report(`Usage over 30 days and 20 rooms, median of ${ROUNDS}`, rows);
});
