import { useEffect, useState } from 'react';
import type { EngineEvent } from '../../../main/contract/api.ts';
import { messageOf } from '../../../main/contract/refusal.ts';
import type { Line } from '../../../main/contract/rooms.ts';
import { engine, useEventBatches } from '../../engine.ts';
import { mergeSorted } from '../../merge-sorted.ts';
import { SCREENFUL } from '../../ui/feed.tsx';
import { attempt } from '../../ui/toast.tsx';

const PAGE = 100;

export interface Preview {
  to: string[];
  text: string;
}

/** A stretch of the room's lines, with no gap in it, and the says that are being written. */
export interface Stretch {
  lines: Line[];
  older: boolean;
  newer: boolean;
  previews: ReadonlyMap<string, Preview>;
}

export const seqOf = ({ seq }: Line): number => seq;

async function loadAround(room: string, seq: number | undefined): Promise<Stretch> {
  const limit = seq === undefined ? SCREENFUL : PAGE;
  const before = await engine.call('room.lines', { room, before: seq, limit });
  const after = seq === undefined ? [] : await engine.call('room.lines', { room, after: seq - 1, limit: PAGE });
  return {
    lines: [...before, ...after],
    older: before.length === limit,
    newer: after.length === PAGE,
    previews: new Map(),
  };
}

function apply(stretch: Stretch, event: EngineEvent): Stretch {
  if (event.type === 'preview') {
    const previews = new Map(stretch.previews);
    if (event.preview) previews.set(event.seat, event.preview);
    else previews.delete(event.seat);
    return { ...stretch, previews };
  }
  if (event.type !== 'line') return stretch;
  const { lines, older, newer } = stretch;
  const { seq } = event.line;
  const outside = (older && seq < (lines[0]?.seq ?? 0)) || (newer && seq > (lines.at(-1)?.seq ?? 0));
  return outside ? stretch : { ...stretch, lines: mergeSorted(lines, [event.line], seqOf) };
}

/** The lines around `seq`, or the newest, kept current and extended a page at a time. */
export function useLines(room: string, seq: number | undefined) {
  const [stretch, setStretch] = useState<Stretch>();
  const [error, setError] = useState<string>();
  const change = (next: (stretch: Stretch) => Partial<Stretch>) => setStretch((now) => now && { ...now, ...next(now) });

  useEffect(() => {
    loadAround(room, seq).then(setStretch, (failure) => setError(messageOf(failure)));
  }, [room, seq]);

  useEventBatches((events) => {
    const mine = events.filter((event) => (event.type === 'line' || event.type === 'preview') && event.room === room);
    if (mine.length > 0) change((now) => mine.reduce(apply, now));
  });

  async function extend(side: 'older' | 'newer') {
    const from = side === 'older' ? { before: stretch?.lines[0]?.seq } : { after: stretch?.lines.at(-1)?.seq };
    const page = await attempt(engine.call('room.lines', { room, ...from, limit: PAGE }));
    if (page) change(({ lines }) => ({ lines: mergeSorted(lines, page, seqOf), [side]: page.length === PAGE }));
  }

  return {
    stretch,
    error,
    loadOlder: stretch?.older ? () => extend('older') : undefined,
    loadNewer: stretch?.newer ? () => extend('newer') : undefined,
    trim: () => change(({ lines }) => ({ lines: lines.slice(-2 * PAGE), older: true })),
  };
}
