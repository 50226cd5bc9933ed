import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { resize } from '../support/app.ts';
import { codexLogin, startChatgpt } from '../support/chatgpt.ts';
import { runCli } from '../support/cli.ts';
import { heldScript, soloSandbox } from '../support/main-job.ts';
import { seedLedger } from '../support/requests.ts';
import { makeSandbox } from '../support/sandbox.ts';
import { faultsOf, openWindow } from '../support/window.ts';

async function openUsage(sandbox) {
  const launched = await openWindow(sandbox);
  const { page, sidebar } = launched;
  await sidebar.getByRole('button', { name: 'Usage' }).click();
  const log = page.getByRole('region', { name: 'Request log' });
  const figure = (label) => page.locator('dl > div', { has: page.getByText(label, { exact: true }) }).locator('strong');
  return { ...launched, log, lines: () => log.locator('tbody tr').allInnerTexts(), figure };
}

test('shows the numbers of `roundtable usage`, and each control narrows them', async () => {
  const sandbox = makeSandbox();
  seedLedger(sandbox.home, { count: 600 });
  const { app, page, log, lines, figure, errors } = await openUsage(sandbox);
  const requests = () => figure('Requests').innerText().then(Number);
  const usage = async (...args) => (await runCli(sandbox, ['usage', ...args])).stdout;

  await expect.poll(requests).toBe(600);
  const printed = (await usage()).replace(/ +/g, ' ');
  for (const label of ['Cost', 'Tokens', 'Requests', 'Exchanges', 'Cache hit rate', 'First token']) {
    expect(printed.split('\n').map((line) => `${line} `)).toContainEqual(
      expect.stringContaining(`${label} ${await figure(label).innerText()} `),
    );
  }

  await page.getByRole('button', { name: '3 other rooms' }).click();
  expect(await page.getByRole('table', { name: 'By room' }).getByText('(deleted)').count()).toBe(6);

  const chart = page.getByRole('slider', { name: 'Cost per day' });
  await chart.press('Home');
  const { periods, from } = JSON.parse(await usage('--json'));
  const firstDay = periods.reduce((sum, { period, cost }) => sum + (period === from ? cost : 0), 0);
  expect(await chart.innerText()).toContain(`$${firstDay.toFixed(2)}`);

  const [newest] = await lines();
  await log.getByRole('button', { name: 'Older' }).click();
  await expect.poll(lines).not.toContain(newest);
  await log.getByRole('button', { name: 'Newer' }).click();
  await expect.poll(lines).toContain(newest);

  await page.getByText('7 days').click();
  await page.getByRole('combobox', { name: 'Room' }).click();
  await page.getByRole('option', { name: 'Project 6' }).click();
  const narrowed = ['--days', '7', '--room', 'project 6'];
  const { total } = JSON.parse(await usage('--json', ...narrowed));
  await expect.poll(requests).toBe(total.requests);

  await log.getByText('Errors').click();
  await expect.poll(lines).toEqual(Array(total.failed).fill(expect.stringContaining('429 Rate limited')));
  await page.keyboard.press('j');
  await page.keyboard.press('Enter');
  await log.getByText('The provider limits the rate of requests.').waitFor();

  await log.getByText('Rewritten').click();
  await page.keyboard.press('/');
  await page.keyboard.type('LEAD');
  const wanted = (await usage('--csv', ...narrowed)).split('\r\n').filter((line) => /"lead".*"cap: /.test(line));
  expect(wanted.length).toBeGreaterThan(0);
  await expect.poll(lines).toEqual(wanted.map(() => expect.stringMatching(/lead.*ultra.*high.*cap/s)));

  const file = join(sandbox.root, 'usage.csv');
  await app.evaluate(({ session }, path) => {
    session.defaultSession.once('will-download', (_event, item) => item.setSavePath(path));
  }, file);
  await page.getByRole('button', { name: 'Export' }).click();
  await expect.poll(() => existsSync(file) && readFileSync(file, 'utf8').split('\r\n').slice(1, -1)).toEqual(wanted);
  expect(errors).toEqual([]);
});

test("follows a seat's request from its start to its end, and the room's tab agrees", async () => {
  const { script, release } = heldScript({
    text: 'Hello.',
    usage: { input: 10_000, cacheRead: 90_000, output: 2_000 },
  });
  const { sandbox } = await soloSandbox(script);
  const { page, sidebar, inspector, lines, figure } = await openUsage(sandbox);
  await page.getByText('No model was asked anything').waitFor();

  const run = runCli(sandbox, ['run', '--room', 'Greeting', '--seat', 'lead=p/m', 'Hello']);
  await expect.poll(lines).toEqual([expect.stringMatching(/Greeting.*lead.*p\/m.*Streaming/s)]);
  release();
  await expect.poll(lines).toEqual([expect.stringMatching(/100,000.*2,000.*\$0\.09.*200/s)]);
  await expect.poll(() => figure('Cache hit rate').innerText()).toBe('90%');
  await page.getByText('saved ≈$0.24').waitFor();
  expect((await run).code).toBe(0);

  await sidebar.getByTitle('Greeting', { exact: true }).click();
  await inspector.getByRole('tab', { name: 'Usage' }).click();
  for (const name of ['Latest exchange', 'Whole room']) {
    await expect.poll(() => inspector.getByRole('region', { name }).innerText()).toMatch(/\$0\.09.*100\.0k.*90%/s);
  }
});

test("shows the plan's limits, has no serious fault of access in either theme, and fits 640×480", async () => {
  const sandbox = makeSandbox({ env: (await startChatgpt()).env });
  codexLogin(sandbox, 'person');
  seedLedger(sandbox.home, { count: 200 });
  const { app, page, log, figure } = await openUsage(sandbox);
  const plan = page.getByRole('region', { name: 'ChatGPT plan' });
  await expect.poll(() => plan.innerText()).toMatch(/5-hour limit\s+42% used.*Weekly limit\s+7% used/s);
  await log.getByRole('button', { expanded: false }).first().click();
  expect(await faultsOf(page)).toEqual([]);

  await resize(app, 640, 480);
  await expect.poll(() => page.evaluate('innerWidth')).toBe(640);
  for (const part of [page.getByRole('button', { name: 'Export' }), log.getByText('Errors'), figure('First token')]) {
    await expect.poll(() => part.boundingBox().then(({ x, width }) => x + width)).toBeLessThanOrEqual(640);
  }
});
