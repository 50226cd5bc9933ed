import { use, useEffect, useState } from 'react';
import type { EngineEvent } from '../../main/contract/api.ts';
import { messageOf } from '../../main/contract/refusal.ts';
import type { Step } from '../../main/contract/trace.ts';
import { engine, useEventBatches } from '../engine.ts';
import { mergeSorted } from '../merge-sorted.ts';
import { Table } from '../room/table.ts';

const PAGE = 500;

interface Trace {
  steps: Step[];
  older: boolean;
  /** The text so far of the steps that are streaming. It is kept apart so that a delta redraws one row. */
  texts: ReadonlyMap<number, string>;
}

const idOf = ({ id }: Step) => id;

function apply(trace: Trace, events: EngineEvent[], room: string, exchange: number): Trace {
  const texts = new Map(trace.texts);
  const changed = new Map<number, Step>();
  const oldest = trace.older ? (trace.steps[0]?.id ?? 0) : 0;
  let grown = false;
  for (const event of events) {
    if (event.type === 'step') {
      const { step } = event;
      if (step.room !== room || step.exchange !== exchange || step.id < oldest) continue;
      changed.set(step.id, step);
      texts.delete(step.id);
    } else if (event.type === 'step.delta' && event.room === room) {
      const { id, offset, text } = event;
      const known = texts.get(id) ?? (changed.get(id) ?? trace.steps.findLast((step) => step.id === id))?.text;
      if (known === undefined || known.length >= offset + text.length) continue;
      texts.set(id, known + text.slice(Math.max(0, known.length - offset)));
      grown = true;
    }
  }
  if (changed.size > 0) return { ...trace, texts, steps: mergeSorted(trace.steps, [...changed.values()], idOf) };
  return grown ? { ...trace, texts } : trace;
}

/** An exchange's newest steps, kept current and extended backwards a page at a time. */
export function useSteps(exchange: number) {
  const { room } = use(Table);
  const [trace, setTrace] = useState<Trace>();
  const [error, setError] = useState<string>();

  async function load(before?: number) {
    try {
      const page = await engine.call('trace.list', { room, exchange, before, limit: PAGE });
      const older = page.length === PAGE;
      setTrace((now) => ({ texts: new Map(), ...now, older, steps: mergeSorted(page, now?.steps ?? [], idOf) }));
      setError(undefined);
    } catch (failure) {
      setError(messageOf(failure));
    }
  }

  useEffect(() => void load(), []);
  useEventBatches((events) => setTrace((now) => now && apply(now, events, room, exchange)));

  return {
    trace,
    error,
    retry: () => load(trace?.steps[0]?.id),
    loadOlder: trace?.older ? () => load(trace.steps[0]?.id) : undefined,
    trim: () => setTrace((now) => now && { ...now, older: true, steps: now.steps.slice(-PAGE) }),
  };
}
