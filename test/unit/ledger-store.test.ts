import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import type { Database } from '../../main/store/database.ts';
import { Ledger } from '../../main/store/ledger.ts';
import { readLog, SEARCH_WINDOW } from '../../main/store/ledger-log.ts';
import { readReport } from '../../main/store/ledger-report.ts';
import { openDatabase } from '../../main/store/migrations.ts';
import { asStarted, requestRow } from '../support/requests.ts';

let database: Database;
let ledger: Ledger;

beforeEach(() => {
  vi.useFakeTimers({ now: new Date(2027, 2, 14, 12) });
  database = openDatabase(':memory:');
  ledger = new Ledger(database);
});

afterEach(() => {
  ledger.close();
  database.close();
  vi.useRealTimers();
  vi.restoreAllMocks();
});

const stored = () => database.get('SELECT count(*) AS count FROM requests').count;
const log = (filter = {}) => readLog(database, { text: '', limit: 100, ...filter });
const ids = (filter) => log(filter).requests.map((row) => row.id);
const save = (rows) => {
  for (const row of rows) ledger.record(requestRow(row));
  ledger.flush();
};

describe('recording', () => {
  test('tells listeners at once and writes a moment later', () => {
    const heard = [];
    ledger.onRow((row) => heard.push(row.state));
    const row = requestRow();
    ledger.record(asStarted(row));
    ledger.record(row);
    expect({ heard, stored: stored() }).toEqual({ heard: ['streaming', 'done'], stored: 0 });
    vi.runAllTimers();
    expect(stored()).toBe(1);
  });

  test('a request that was streaming at a crash is cut at the next start', () => {
    save([asStarted(requestRow({ id: 'left' })), { id: 'ended', at: Date.now() - 1 }]);
    ledger = new Ledger(database);
    vi.runAllTimers();
    expect(log().requests.map(({ id, state }) => `${id} ${state}`)).toEqual(['left cut', 'ended done']);
  });

  test('on a full disk it says so, keeps the budgets true, and saves every row once there is room', () => {
    const told = vi.spyOn(console, 'error').mockImplementation(() => {});
    database.exec(`PRAGMA max_page_count = ${database.get('PRAGMA page_count').page_count}`);
    save(Array(400).fill({}));
    vi.advanceTimersByTime(60_000);

    expect(stored()).toBe(0);
    expect(ledger.problem).toMatch(/400 requests could not be saved: .*disk is full/);
    expect(told.mock.calls).toEqual([[ledger.problem]]);
    expect(ledger.spent('room', 0)).toEqual({ requests: 400, cost: 100, tokens: 0 });
    expect(ledger.costToday()).toBe(100);

    database.exec('PRAGMA max_page_count = 1000000');
    vi.runAllTimers();
    expect([stored(), ledger.problem, ledger.costToday()]).toEqual([400, null, 100]);
  });

  test('rows that are still unsaved at the end are reported, and no timer is left', () => {
    const told = vi.spyOn(console, 'error').mockImplementation(() => {});
    database.exec(`PRAGMA max_page_count = ${database.get('PRAGMA page_count').page_count}`);
    save(Array(400).fill({}));
    ledger.record(requestRow());
    ledger.close();
    expect(told.mock.lastCall[0]).toContain('401 requests');
    expect(vi.getTimerCount()).toBe(0);
  });

  test("a seat's last request is its own, whether written or waiting", () => {
    const seat = { room: 'room', exchange: 1, seat: 'lead' };
    save([
      { id: 'first', at: 1 },
      { id: 'second', at: 2 },
      { at: 3, subagent: true },
      { at: 3, seat: 'other' },
    ]);
    expect(ledger.last(seat).id).toBe('second');
    ledger.record(requestRow({ id: 'third', at: 4 }));
    expect(ledger.last(seat).id).toBe('third');
    expect(ledger.last({ ...seat, until: 2 }).id).toBe('first');
    expect(ledger.last({ ...seat, exchange: 2 })).toBeUndefined();
  });
});

describe('the request log', () => {
  test('pages give each request once, also those of one millisecond', () => {
    save(Array.from({ length: 25 }, (_, id) => ({ id: String(id) })));
    const first = log({ limit: 20 });
    const second = log({ limit: 20, before: first.older });
    expect([...first.requests, ...second.requests].map(({ id }) => Number(id))).toEqual(
      [...Array(25).keys()].reverse(),
    );
    expect(second.older).toBeNull();
  });

  test('filters by kind and by words, in any letter case, with no sign special', () => {
    ledger.nameRoom('accents', 'Été [50%] a*b');
    save([
      { id: 'named', room: 'accents' },
      { id: 'capped', effortAsked: 'ultra', reasons: [{ rule: 'cap', text: 'Your limit is high' }] },
      { id: 'refused', state: 'failed', httpStatus: 429, failure: { class: 'transient', message: 'Slow down' } },
    ]);
    expect(ids({ only: 'rewritten' })).toEqual(['capped']);
    expect(ids({ only: 'errors' })).toEqual(['refused']);
    for (const text of ['éTÉ', '[50%]', ' a*b  LEAD ']) expect(ids({ text })).toEqual(['named']);
    for (const text of ['cap ultra', 'your limit']) expect(ids({ text })).toEqual(['capped']);
    for (const text of ['429', 'slow']) expect(ids({ text })).toEqual(['refused']);
    for (const text of ['l*d', '?', '_', "' OR 1 --", 'rule', 'ultra 429']) expect(ids({ text })).toEqual([]);
  });

  test('a search reads a window at a time, and goes on where it stopped', () => {
    save([{ id: 'beyond', seat: 'rare' }, { id: 'edge', seat: 'rare' }, ...Array(SEARCH_WINDOW - 1).fill({})]);
    const { requests, older } = log({ text: 'rare' });
    expect(requests.map(({ id }) => id)).toEqual(['edge']);
    expect(log({ text: 'rare', before: older })).toMatchObject({ requests: [{ id: 'beyond' }], older: null });
  });
});

describe('a report', () => {
  test('keeps a deleted room under its last name', () => {
    ledger.nameRoom('room', 'Draft');
    ledger.nameRoom('room', 'Webhooks');
    save([{}, { room: null, exchange: null, seat: null, cost: 0.1 }]);
    expect(readReport(database, {}, new Set()).rooms).toMatchObject([
      { id: 'room', name: 'Webhooks', deleted: true, cost: 0.25 },
      { id: null, name: 'Other callers', deleted: false, cost: 0.1 },
    ]);
  });

  test('gives the median wait for a first token', () => {
    expect(readReport(database, {}, new Set()).firstTokenMs).toBeNull();
    save([9_000, 100, null, 300].map((firstTokenMs) => ({ firstTokenMs })));
    expect(readReport(database, {}, new Set()).firstTokenMs).toBe(300);
  });
});
