import { formatTokens } from '../../../main/contract/format.ts';
import type { RoomView, SeatView } from '../../../main/contract/rooms.ts';
import { useNarrow } from '../../navigation.ts';
import { classes } from '../../ui/classes.ts';
import { colorAt, initialOf } from '../../ui/marks.tsx';
import { editSeat } from './add-seat.tsx';
import styles from './seat-chips.module.css';
import { STATES, StateMark } from './seat-state.tsx';

const NEARLY_FULL = 0.85;
/** Beyond this many seats, a chip is only a ring and a name. */
const MOST_IN_FULL = 3;

export function SeatChips({ room }: { room: RoomView }) {
  const compact = useNarrow() || room.seats.length > MOST_IN_FULL;
  return (
    <ul className={classes(styles.chips, compact && styles.compact)} aria-label="Seats">
      {room.seats.map((seat, place) => (
        <li key={seat.agent.name}>
          <SeatChip seat={seat} color={colorAt(place)} onClick={() => editSeat(room, seat.agent)} />
        </li>
      ))}
    </ul>
  );
}

function SeatChip({ seat, color, onClick }: { seat: SeatView; color: string; onClick(): void }) {
  const { agent, context } = seat;
  const state = STATES[seat.state];
  const used = context ? Math.min(1, context.used / context.window) : 0;
  const numbers = context
    ? `${formatTokens(context.used)} of ${formatTokens(context.window)} context (${Math.round(used * 100)}%)`
    : 'No context used yet';
  const slash = agent.model.indexOf('/') + 1;
  return (
    <button
      type="button"
      className={styles.chip}
      style={{ color }}
      title={`${agent.name}: ${state.label}\n${agent.model}\n${numbers}`}
      onClick={onClick}
    >
      <span className={styles.ring} aria-hidden>
        <svg viewBox="0 0 28 28" aria-hidden="true">
          <circle stroke="var(--border)" />
          <circle
            stroke={used >= NEARLY_FULL ? 'var(--attention-dot)' : color}
            pathLength={1}
            strokeDasharray={`${used} 1`}
          />
        </svg>
        {initialOf(agent.name)}
      </span>
      <strong className={styles.name}>{agent.name}</strong>
      <span className={styles.state} style={{ color: state.color }}>
        <StateMark seat={seat} />
        <span>{state.label}</span>
      </span>
      <span className={styles.detail}>
        <span className={styles.model}>
          <span className={styles.provider}>{agent.model.slice(0, slash)}</span>
          {agent.model.slice(slash)}
          {agent.effort && <span className="secondary"> · {agent.effort}</span>}
        </span>
        <span className={styles.numbers}>{numbers}</span>
      </span>
    </button>
  );
}
