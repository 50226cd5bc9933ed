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
}

/** The settings, whoever changes them, and how the last change from here went. */
export function useDelegation() {
  const query = useQuery('delegation.get', {}, ['settings.changed']);
  // An update's answer comes before the query's, and the next click must build on it.
  const [latest, setLatest] = useState<Delegation>();
  const [outcome, setOutcome] = useState<{ error?: string }>();
  useEffect(() => setLatest(query.data), [query.data]);

  const save: Save = async (update) => {
    try {
      setLatest(await engine.call('delegation.update', update));
      setOutcome({});
      return true;
    } catch (error) {
      setOutcome({ error: messageOf(error) });
      return false;
    }
  };
  return { query: { ...query, data: latest }, save, outcome };
}
