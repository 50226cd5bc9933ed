import { CircleAlert, Pause } from 'lucide-react';
import type { SeatView } from '../../../main/contract/rooms.ts';
import { Spinner } from '../../ui/marks.tsx';

export const STATES: Record<SeatView['state'], { label: string; color?: string }> = {
  idle: { label: 'Idle', color: 'var(--muted)' },
  thinking: { label: 'Thinking' },
  writing: { label: 'Writing' },
  running: { label: 'Running' },
  waiting: { label: 'Waiting' },
  retrying: { label: 'Retrying', color: 'var(--attention)' },
  paused: { label: 'Paused', color: 'var(--attention)' },
  failed: { label: 'Failed', color: 'var(--error)' },
};

export const isWorking = ({ state }: SeatView): boolean => !['idle', 'paused', 'failed'].includes(state);

export function StateMark({ seat }: { seat: SeatView }) {
  if (isWorking(seat)) return <Spinner />;
  if (seat.state === 'paused') return <Pause />;
  return seat.state === 'failed' && <CircleAlert />;
}
