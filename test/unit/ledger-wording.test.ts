import { describe, expect, test } from 'vitest';
import { NO_USAGE, usageOf } from '../../main/contract/usage.ts';
import { requestsAsCsv } from '../../main/contract/usage-csv.ts';
import { briefCost, formatRange } from '../../main/contract/usage-figures.ts';
import { requestRow } from '../support/requests.ts';

const EMPTY = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0, cost: 0 };

async function csvOf(...pages) {
  let text = '';
  const read = async ({ before: [page] = [0] }) => ({
    requests: pages[page].map((row) => ({ roomName: 'Room', ...requestRow(row) })),
    older: page + 1 < pages.length ? [page + 1, 0] : null,
  });
  for await (const piece of requestsAsCsv(read)) text += piece;
  return text;
}

describe('CSV', () => {
  test.each([
    ['=HYPERLINK("x")', `"'=HYPERLINK(""x"")"`],
    [' +1', `"' +1"`],
    ['-draft', `"'-draft"`],
    ['@all', `"'@all"`],
    ['\tx', `"'\tx"`],
    ['007', `"'007"`],
    ['1e5', `"'1e5"`],
    ['3-4', `"'3-4"`],
    ['a,b\r\nc', '"a,b\r\nc"'],
    ['2nd été', '"2nd été"'],
  ])('%j stays text', async (roomName, cell) => {
    expect(await csvOf([{ roomName }])).toContain(`,${cell},1,"lead",`);
  });

  test('has every page, plain numbers, and an empty cell for an unknown price', async () => {
    const text = await csvOf(
      [{ cost: 0.1 + 0.2 }],
      [],
      [{ cost: null }, { billing: 'subscription' }, { ...EMPTY, state: 'cut' }],
    );
    expect(text.startsWith('\uFEFFtime,')).toBe(true);
    const [head, ...lines] = text
      .trimEnd()
      .split('\r\n')
      .map((line) => line.split(','));
    const column = (name) => lines.map((cells) => cells[head.indexOf(name)]);
    expect(column('billed_usd')).toEqual(['0.3', '', '0', '']);
    expect(column('plan_equivalent_usd')).toEqual(['0', '0', '0.25', '0']);
  });
});

test.each([
  [{ cost: 1.5 }, '$1.50'],
  [{ cost: 1.5, unpriced: 1 }, '$1.50+'],
  [{ unpriced: 2 }, 'Unknown'],
  [{ equivalentCost: 2 }, '≈$2.00'],
  [{ local: 2 }, 'Local'],
])('the cost of %j reads %s', (totals, text) => {
  expect(briefCost({ ...NO_USAGE, requests: 2, local: 0, ...totals })).toBe(text);
});

test.each([
  ['2027-03-01', '2027-03-14', 'Mar 1 – 14'],
  ['2026-12-20', '2027-01-02', 'Dec 20 – Jan 2'],
  ['2027-03-14', '2027-03-14', 'Mar 14'],
  ['2026-03-01', '2027-03-14', 'Mar 1, 2026 – Mar 14, 2027'],
])('%s to %s reads %s', (from, to, text) => {
  expect(formatRange({ from, to })).toBe(text);
});

test.each([
  ['cut before any count', { ...EMPTY, state: 'cut' }, 'Unknown'],
  ['cut after its input was counted', { state: 'cut' }, '$0.25+'],
  ['broken off', { state: 'failed', failure: { class: 'transient' } }, '$0.25+'],
  ['answered with no count', EMPTY, 'Unknown'],
  ['refused', { ...EMPTY, state: 'failed', httpStatus: 429 }, '$0.00'],
  ['at its output limit', { state: 'failed', failure: { class: 'length' } }, '$0.25'],
])('the cost of a request that was %s', (_, row, text) => {
  expect(briefCost({ local: 0, ...usageOf(requestRow({ httpStatus: 200, ...row })) })).toBe(text);
});
