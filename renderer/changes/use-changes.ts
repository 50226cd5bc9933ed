import type { EngineEvent } from '../../main/contract/api.ts';
import type { Changes } from '../../main/contract/changes.ts';
import { type Query, useQuery } from '../engine.ts';

export const concerns = (room: string, exchange: number) => (event: EngineEvent) =>
  event.type === 'changes.changed' && event.room === room && event.exchange === exchange;

export const useChanges = (room: string, exchange: number): Query<Changes> =>
  useQuery('changes.list', { room, exchange }, concerns(room, exchange));
