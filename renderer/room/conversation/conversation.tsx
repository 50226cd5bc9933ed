import { useEffect, useMemo, useState } from 'react';
import { PERSON } from '../../../main/contract/agent.ts';
import type { Line, RoomView } from '../../../main/contract/rooms.ts';
import { useEvent } from '../../engine.ts';
import { useNavigation } from '../../navigation.ts';
import { Feed } from '../../ui/feed.tsx';
import { Empty, Failed, Skeleton } from '../../ui/feedback.tsx';
import { isWorking } from '../seats/seat-state.tsx';
import { LineView } from './line.tsx';
import { LiveMessage } from './live-message.tsx';
import { type Stretch, seqOf, useLines } from './use-lines.ts';

/** The topmost message of each room that was left scrolled back. */
const places = new Map<string, number>();

/** The chips already say who was there from the start, and the card above the composer why the room is paused now. */
function linesToShow(stretch: Stretch | undefined, paused: boolean): Line[] {
  if (!stretch) return [];
  const pause = paused && !stretch.newer && stretch.lines.findLast(({ kind }) => kind === 'paused');
  return stretch.lines.filter((line) => line !== pause && !(line.kind === 'seated' && line.exchange === 0));
}

export function Conversation({ room }: { room: RoomView }) {
  const found = useNavigation(({ message }) => message);
  const [visit, setVisit] = useState({ count: 0, found, seq: found?.seq ?? places.get(room.id) });
  const [announcement, announce] = useState('');
  const goTo = (seq?: number) => setVisit({ count: visit.count + 1, found, seq });
  if (found !== visit.found) goTo(found?.seq);

  useEvent('line', ({ room: id, line }) => {
    if (id === room.id && line.kind === 'said' && line.from !== PERSON) announce(`${line.from}: ${line.text}`);
  });

  return (
    <>
      <Lines key={visit.count} room={room} startAt={visit.seq} found={found?.seq} reopen={() => goTo()} />
      <div className="visually-hidden" aria-live="polite">
        {announcement}
      </div>
    </>
  );
}

interface LinesProps {
  room: RoomView;
  startAt: number | undefined;
  /** The message that a search led to. */
  found: number | undefined;
  /** Starts again at the newest lines. */
  reopen(): void;
}

function Lines({ room, startAt, found, reopen }: LinesProps) {
  const { stretch, error, ...paging } = useLines(room.id, startAt);
  const [following, setFollowing] = useState(startAt === undefined);
  const paused = room.exchange?.pause !== undefined;
  const lines = useMemo(() => linesToShow(stretch, paused), [stretch?.lines, stretch?.newer, paused]);
  const jumpToLatest = () => (stretch?.newer ? reopen() : setFollowing(true));

  useEffect(() => {
    if (following) places.delete(room.id);
  }, [following, room.id]);

  useEvent('line', ({ room: id, line }) => {
    if (id === room.id && line.kind === 'said' && line.from === PERSON) jumpToLatest();
  });

  if (error) return <Failed error={error} retry={reopen} />;
  if (!stretch) return <Skeleton />;
  if (lines.length === 0) {
    return <Empty>Say what you want done. You can review or undo every change.</Empty>;
  }

  const latest = room.exchange?.number;
  const givenUp = room.seats.filter(({ state }) => state === 'failed').map(({ agent }) => agent.name);
  const live = room.seats
    .filter(isWorking)
    .map((seat) => (
      <LiveMessage
        key={seat.agent.name}
        seat={seat}
        preview={stretch.previews.get(seat.agent.name)}
        brief={stretch.previews.size > 1}
      />
    ));
  return (
    <Feed
      role="log"
      label="Conversation"
      items={lines}
      keyOf={seqOf}
      startAt={startAt}
      footer={!stretch.newer && live}
      following={following}
      onFollow={setFollowing}
      onJumpToLatest={jumpToLatest}
      onPlace={(seq) => following || places.set(room.id, seq)}
      {...paging}
    >
      {(line) => (
        <LineView
          line={line}
          found={line.seq === found}
          canRetry={line.kind === 'ended' && line.exchange === latest && givenUp.includes(line.seat)}
        />
      )}
    </Feed>
  );
}
