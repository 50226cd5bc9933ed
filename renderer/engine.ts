import { startTransition, useEffect, useEffectEvent, useRef, useState } from 'react';
import type { CommandName, EngineEvent, Input, Result } from '../main/contract/api.ts';
import { messageOf } from '../main/contract/refusal.ts';
import { connect } from './connection/connect.ts';

export const { api: engine, host } = connect();

type EventType = EngineEvent['type'];

/** Listens for as long as the component is shown. The listener always sees its latest props. */
export function useEvent<Type extends EventType>(
  type: Type,
  listener: (event: Extract<EngineEvent, { type: Type }>) => void,
): void {
  const onEvent = useEffectEvent((event: EngineEvent) => {
    if (event.type === type) listener(event as Extract<EngineEvent, { type: Type }>);
  });
  useEffect(() => engine.subscribe((event) => onEvent(event)), []);
}

export interface Query<Data> {
  /** The last result. While a new input loads it is still the old input's, so that nothing flickers. */
  data: Data | undefined;
  /** True while `data` belongs to an earlier input. */
  stale: boolean;
  error: string | undefined;
  refresh(): void;
}

/** A burst of events costs one call in each such pause, however long it lasts. */
const REFRESH_PAUSE_MS = 100;

/**
 * Calls a command now, when `input` changes, and after each event that `refreshOn` names or accepts. A null `input`
 * calls nothing.
 */
export function useQuery<Name extends CommandName>(
  name: Name,
  input: Input<Name> | null,
  refreshOn: EventType[] | ((event: EngineEvent) => boolean) = [],
): Query<Result<Name>> {
  const key = JSON.stringify(input);
  const [state, setState] = useState<{ key?: string; data?: Result<Name>; error?: string }>({});
  const refresh = useRef(() => {});
  const concerns = useEffectEvent((event: EngineEvent) =>
    Array.isArray(refreshOn) ? refreshOn.includes(event.type) : refreshOn(event),
  );

  useEffect(() => {
    if (key === 'null') return;
    let [wanted, loading, outdated] = [true, false, false];
    async function load() {
      outdated = true;
      if (loading) return;
      loading = true;
      while (wanted && outdated) {
        outdated = false;
        await engine.call(name, JSON.parse(key)).then(
          (data) => wanted && setState({ key, data }),
          (error) => wanted && setState({ key, error: messageOf(error) }),
        );
        await new Promise((resolve) => setTimeout(resolve, REFRESH_PAUSE_MS));
      }
      loading = false;
    }
    refresh.current = load;
    void load();
    const unsubscribe = engine.subscribe((event) => concerns(event) && load());
    return () => {
      wanted = false;
      unsubscribe();
    };
  }, [name, key]);

  const stale = state.key !== key;
  return {
    data: input === null ? undefined : state.data,
    stale,
    error: stale ? undefined : state.error,
    refresh: () => refresh.current(),
  };
}

/** Often enough to read as flowing text, and seldom enough to leave the frames between for typing. */
const BATCH_MS = 100;
/** When many seats stream, nobody reads along, and each drawing costs more. */
const CROWDED = { events: 10, batchMs: 300 };

/** Hands over a busy stream of events a batch at a time, to be drawn at a lower priority than input. */
export function useEventBatches(listener: (events: EngineEvent[]) => void): void {
  const onBatch = useEffectEvent(listener);
  useEffect(() => {
    const batch: EngineEvent[] = [];
    let timer: ReturnType<typeof setTimeout> | undefined;
    function flush() {
      const pause = batch.length > CROWDED.events ? CROWDED.batchMs : BATCH_MS;
      timer = batch.length > 0 ? setTimeout(flush, pause) : undefined;
      if (batch.length > 0) startTransition(() => onBatch(batch.splice(0)));
    }
    const unsubscribe = engine.subscribe((event) => {
      batch.push(event);
      timer ??= setTimeout(flush);
    });
    return () => {
      unsubscribe();
      clearTimeout(timer);
    };
  }, []);
}
