import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { Ledger } from '../../main/store/ledger.ts';
import { readLog } from '../../main/store/ledger-log.ts';
import { readReport } from '../../main/store/ledger-report.ts';
import { openDatabase } from '../../main/store/migrations.ts';
import { asStarted, requestRow } from '../support/requests.ts';

// The clocks of New York went forward on the second of these days.
const NOW = Date.parse('2027-03-15T12:00:00Z');
const tokens = fc.nat(500_000);

const request = fc
  .record({
    // Few distinct moments, so that requests share them.
    at: fc.nat(96).map((hours) => NOW - hours * 3_600_000),
    room: fc.constantFrom('a', 'b', null),
    exchange: fc.constantFrom(1, 2),
    seat: fc.constantFrom('lead', 'reviewer'),
    subagent: fc.boolean(),
    modelSent: fc.constantFrom('p/m', 'q/n'),
    billing: fc.constantFrom('metered', 'subscription', 'local'),
    input: tokens,
    cacheRead: tokens,
    cacheWrite: tokens,
    output: tokens,
    // Fractions of a power of two add up exactly, in any order.
    cost: fc.option(fc.nat(4_096).map((part) => part / 1_024)),
    state: fc.constantFrom('done', 'failed', 'cut'),
  })
  .map((row) => (row.room === null ? { ...row, exchange: null, seat: null } : row));

const action = fc.oneof(
  { weight: 4, arbitrary: fc.record({ start: request }) },
  { weight: 4, arbitrary: fc.record({ end: fc.nat() }) },
  fc.constantFrom({ flush: true }, { restart: true }),
);

const add = (rows, read) => rows.reduce((sum, row) => sum + read(row), 0);
const byHand = (rows) => ({
  requests: rows.length,
  input: add(rows, (row) => row.input),
  cacheRead: add(rows, (row) => row.cacheRead),
  cacheWrite: add(rows, (row) => row.cacheWrite),
  output: add(rows, (row) => row.output),
  cost: add(rows, (row) => (row.billing === 'metered' ? (row.cost ?? 0) : 0)),
  equivalentCost: add(rows, (row) => (row.billing === 'subscription' ? (row.cost ?? 0) : 0)),
  unpriced: rows.filter((row) => {
    const counted = row.input + row.cacheRead + row.cacheWrite + row.output > 0;
    return (
      row.billing !== 'local' && (row.state === 'cut' || (counted ? row.cost === null : row.state !== 'streaming'))
    );
  }).length,
});
const localDay = (at) => new Date(at).toLocaleDateString('sv-SE');

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

test.each(['America/New_York', 'Asia/Kathmandu', 'Pacific/Kiritimati'])(
  'totals by seat, exchange, room and day equal the sum of their rows, in %s',
  (zone) => {
    vi.stubEnv('TZ', zone);
    vi.useFakeTimers({ now: NOW });
    expect(new Date(NOW).getTimezoneOffset()).not.toBe(0);

    const property = fc.property(fc.array(action, { maxLength: 60, size: 'max' }), (actions) => {
      const database = openDatabase(':memory:');
      let ledger = new Ledger(database);
      const known = new Map();
      let open = [];
      const record = (row) => {
        known.set(row.id, row);
        ledger.record(row);
      };
      for (const { start, end, flush, restart } of actions) {
        if (start) {
          open.push(requestRow(start));
          record(asStarted(open.at(-1)));
        }
        if (end !== undefined && open.length > 0) record(open.splice(end % open.length, 1)[0]);
        if (flush || restart) ledger.flush();
        if (restart) {
          ledger = new Ledger(database);
          for (const row of open) known.set(row.id, { ...asStarted(row), state: 'cut' });
          open = [];
        }
      }
      const rows = [...known.values()];
      const matching = (wanted) => rows.filter((row) => Object.entries(wanted).every(([key, is]) => row[key] === is));

      // With some rows still waiting for their batch.
      const since = NOW - 24 * 3_600_000;
      for (const room of ['a', 'b']) {
        for (const wanted of [{ room }, { room, exchange: 2 }, { room, seat: 'lead' }]) {
          expect(ledger.usage(wanted)).toEqual(byHand(matching(wanted)));
        }
        const recent = matching({ room }).filter((row) => row.at >= since);
        expect(ledger.usage({ room, from: since, until: NOW })).toEqual(byHand(recent.filter((row) => row.at < NOW)));
        const unseen = recent.filter(
          (row) => row.billing === 'subscription' || (row.billing === 'metered' && row.cost === null),
        );
        expect(ledger.spent(room, since)).toEqual({
          requests: recent.length,
          cost: byHand(recent).cost,
          tokens: add(unseen, (row) => row.input + row.cacheWrite + row.output),
        });
      }
      const today = rows.filter((row) => localDay(row.at) === localDay(NOW));
      expect(ledger.costToday()).toBe(byHand(today).cost);

      ledger.close();
      const report = readReport(database, {}, new Set());
      expect(report.total).toMatchObject({
        ...byHand(rows),
        failed: matching({ state: 'failed' }).length,
        exchanges: new Set(rows.filter((row) => row.room).map((row) => `${row.room} ${row.exchange}`)).size,
      });
      const seatOf = (row) => (row.room === null ? 'Other callers' : row.subagent ? 'Sub-agents' : row.seat);
      const breakdowns = [
        [report.rooms, (share, row) => row.room === share.id],
        [report.seats, (share, row) => seatOf(row) === share.name],
        [report.models, (share, row) => row.modelSent === share.name],
        [report.periods, (share, row) => localDay(row.at) === share.period && row.modelSent === share.model],
      ];
      for (const [shares, belongs] of breakdowns) {
        expect(add(shares, (share) => share.requests)).toBe(rows.length);
        for (const share of shares) expect(share).toMatchObject(byHand(rows.filter((row) => belongs(share, row))));
      }

      const hourly = readReport(database, { days: 1 }, new Set());
      expect(hourly.total).toMatchObject(byHand(today));
      for (const { period, model, ...totals } of hourly.periods) {
        const inHour = (row) => row.modelSent === model && new Date(row.at).getHours() === Number(period.slice(11));
        expect(totals).toMatchObject(byHand(today.filter(inHour)));
      }
      for (const scope of [{ days: 1 }, { days: 3, room: 'a' }]) {
        const { requests } = readLog(database, { ...scope, text: '', limit: 100 });
        expect(readReport(database, scope, new Set()).total).toMatchObject(byHand(requests));
        for (const { roomName: _, ...row } of requests) expect(row).toEqual(known.get(row.id));
      }
      database.close();
    });
    fc.assert(property, { seed: 14, numRuns: 40 });
  },
);
