import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { RequestRow } from '../../main/contract/usage.ts';
import { Ledger } from '../../main/store/ledger.ts';
import { openDatabase } from '../../main/store/migrations.ts';

/** A finished ledger row, with whatever a test cares about changed. */
export const requestRow = (changes: Partial<RequestRow> = {}): RequestRow => ({
  id: randomUUID(),
  at: Date.now(),
  room: 'room',
  exchange: 1,
  seat: 'lead',
  threadId: 'thread',
  subagent: false,
  purpose: 'turn',
  modelAsked: 'p/m',
  modelSent: 'p/m',
  effortAsked: 'high',
  effortSent: 'high',
  reasons: [],
  billing: 'metered',
  input: 100,
  cacheRead: 300,
  cacheWrite: 20,
  output: 50,
  cost: 0.25,
  state: 'done',
  httpStatus: 200,
  failure: null,
  firstTokenMs: 400,
  durationMs: 900,
  ...changes,
});

/** The same request as the proxy records it at its start. */
export const asStarted = (row: RequestRow): RequestRow => ({
  ...row,
  input: 0,
  cacheRead: 0,
  cacheWrite: 0,
  output: 0,
  cost: null,
  state: 'streaming',
  httpStatus: null,
  failure: null,
  firstTokenMs: null,
  durationMs: null,
});

const TEAM = [
  { seat: 'lead', modelSent: 'openai-api/gpt-5.5' },
  { seat: 'reviewer', modelSent: 'anthropic/claude-sonnet-4-5' },
  { seat: 'lead', modelSent: 'openai-api/gpt-5.5' },
  { seat: 'lead', modelSent: 'openai-api/gpt-5.4-mini', subagent: true },
  { seat: 'tester', modelSent: 'ollama/qwen3-coder', billing: 'local' },
] as const;

/** Fills a data folder's ledger with the same made-up requests each time, up to now, in rooms since deleted. */
export function seedLedger(
  home: string,
  { count, days = 14, rooms = 6 }: { count: number; days?: number; rooms?: number },
): void {
  const database = openDatabase(join(home, 'roundtable.db'));
  const ledger = new Ledger(database);
  let seed = 1;
  const below = (limit: number) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % limit;
  };
  for (let room = 0; room < rooms; room++) ledger.nameRoom(`room-${room}`, `Project ${room + 1}`);
  const now = Date.now();
  const span = now - new Date(now).setHours(-24 * (days - 1), 0, 0, 0);
  for (let index = 0; index < count; index++) {
    const exchange = Math.floor(index / 20);
    const member = TEAM[below(TEAM.length)];
    const tokens = {
      input: 500 + below(9_000),
      cacheRead: below(30_000),
      cacheWrite: below(900),
      output: below(2_000),
    };
    const row = requestRow({
      ...member,
      ...tokens,
      at: now - Math.floor((span * (count - 1 - index)) / count),
      room: `room-${exchange % rooms}`,
      exchange,
      modelAsked: member.modelSent,
      cost: (tokens.input * 3 + tokens.cacheRead * 0.3 + tokens.output * 15) / 1e6,
      firstTokenMs: 200 + below(1_000),
      ...(below(8) === 0 && { effortAsked: 'ultra', reasons: [{ rule: 'cap', text: 'The effort cap is high.' }] }),
    });
    const failure = { class: 'transient', message: 'The provider limits the rate of requests.' } as const;
    ledger.record(below(30) === 0 ? { ...asStarted(row), state: 'failed', httpStatus: 429, failure } : row);
    if (index % 20_000 === 0) ledger.flush();
  }
  ledger.close();
  database.close();
}
