import { useEffect, useState } from 'react';
import type { Input } from '../../main/contract/api.ts';
import type { Delegation } from '../../main/contract/delegation.ts';
import { messageOf } from '../../main/contract/refusal.ts';
import { engine, useQuery } from '../engine.ts';

/** Resolves to whether the change was saved. */
export type Save = (update: Input<'delegation.update'>) => Promise<boolean>;

export interface SectionProps {
  delegation: Delegation;
  save: Save;
  /** The room whose own settings are shown. What no room can have of its own is then left out. */
  room: string | undefined;
}

/** The settings of all rooms or of one, whoever changes them, and how the last change from here went. */
export function useDelegation(room: string | undefined) {
  const query = useQuery('delegation.get', { room }, ['settings.changed']);
  // An update's answer comes before the query's, and the next click must build on it.
  const [latest, setLatest] = useState<{ room?: string; delegation?: Delegation }>({});
  const [outcome, setOutcome] = useState<{ error?: string }>();
  const loaded = query.stale ? undefined : query.data;
  useEffect(() => setLatest({ room, delegation: loaded }), [room, loaded]);

  async function settle(saving: Promise<Delegation>): Promise<boolean> {
    try {
      const delegation = await saving;
      // A draft is saved as its field goes away, and by then another room may be shown.
      setLatest((shown) => (shown.room === room ? { room, delegation } : shown));
      setOutcome({});
      return true;
    } catch (error) {
      setOutcome({ error: messageOf(error) });
      return false;
    }
  }
  const saveInRoom = (room: string, update: Input<'delegation.updateRoom'>['update']) =>
    settle(engine.call('delegation.updateRoom', { room, update }));
  const save: Save = (update) => (room ? saveInRoom(room, update) : settle(engine.call('delegation.update', update)));
  const data = latest.room === room ? latest.delegation : undefined;
  return { query: { ...query, data }, save, saveInRoom, outcome };
}
