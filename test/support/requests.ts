import { randomUUID } from 'node:crypto';
import type { RequestRow } from '../../main/contract/usage.ts';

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
