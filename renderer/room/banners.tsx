import { AlarmClock, CirclePause, FolderX, RefreshCw, ShieldQuestionMark, Unplug } from 'lucide-react';
import type { MouseEvent } from 'react';
import { formatDuration } from '../../main/contract/format.ts';
import type { Pause } from '../../main/contract/journal.ts';
import type { Approval, RoomView } from '../../main/contract/rooms.ts';
import { focusComposer } from '../drafts.ts';
import { engine } from '../engine.ts';
import { showScreen } from '../navigation.ts';
import { checkProxy, useProxyProblem } from '../proxy.ts';
import { COMMANDS } from '../shell/commands.ts';
import { formatClock, useNow } from '../time.ts';
import { Button } from '../ui/button.tsx';
import { Notice } from '../ui/feedback.tsx';
import { attempt } from '../ui/toast.tsx';
import { GRANTS } from './grants.ts';
import { editRoom, locateFolder } from './room-actions.tsx';
import styles from './room-screen.module.css';

const PAUSES: Record<Pause['cause'], string> = {
  person: 'Paused',
  held: 'Every room is paused',
  budget: 'Paused: budget reached',
  'daily-budget': 'Paused: daily budget reached',
  limit: 'Paused: usage limit reached',
  length: 'Paused: the model ran out of room',
  interrupted: 'Paused: work was interrupted',
};

/** Whatever holds the room up or waits for the person, just above the composer. */
export function Banners({ room }: { room: RoomView }) {
  const { exchange } = room;
  const proxyProblem = useProxyProblem();
  return (
    <div className={styles.banners}>
      {proxyProblem && (
        <Notice
          tone="error"
          icon={Unplug}
          title="No seat can reach its model"
          actions={<Button onClick={() => attempt(checkProxy())}>Retry</Button>}
        >
          {proxyProblem}
        </Notice>
      )}
      {room.workspaceMissing && (
        <Notice
          tone="error"
          icon={FolderX}
          title="This room's folder is missing"
          actions={<Button onClick={() => locateFolder(room)}>Locate folder</Button>}
        >
          {room.workspace} was moved or deleted.
        </Notice>
      )}
      {room.approvals.map((approval) => (
        <ApprovalCard key={approval.id} room={room.id} approval={approval} />
      ))}
      {exchange?.pause && <PauseBanner room={room} pause={exchange.pause} />}
      {room.seats.map(
        ({ agent, state, failure }) =>
          state === 'retrying' && (
            <Notice key={agent.name} tone="attention" icon={RefreshCw} actions={<Countdown to={failure?.retryAt} />}>
              <strong>{agent.name}</strong> will try again. {failure?.message}
            </Notice>
          ),
      )}
      {room.scheduled.map(({ seq, seat, text, dueAt }) => (
        <Notice
          key={seq}
          icon={AlarmClock}
          className={styles.scheduled}
          actions={
            <Button small variant="ghost" onClick={() => attempt(engine.call('room.dismiss', { room: room.id, seq }))}>
              Dismiss
            </Button>
          }
        >
          <div className="truncate">
            <strong>{seat}</strong> at {formatClock(dueAt)}: {text}
          </div>
        </Notice>
      ))}
    </div>
  );
}

function Countdown({ to = 0 }: { to?: number }) {
  const left = Math.ceil((to - useNow(250)) / 1_000);
  return (
    <span role="timer" className="small figures attention">
      {left <= 0 ? 'Retrying now' : `Retrying in ${left < 60 ? `${left}s` : formatDuration(left * 1_000)}`}
    </span>
  );
}

/** Control and direction marks could make a command read as another one. */
const spellUnseen = (text: string) =>
  text.replace(/(?![\n\t])[\p{Cc}\p{Cf}]/gu, (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`);

function ApprovalCard({ room, approval }: { room: string; approval: Approval }) {
  const answer = (answer: 'once' | 'always' | 'no') => (click: MouseEvent) => {
    // The second click of a double click lands on the next card, which nobody has read.
    if (click.detail > 1) return;
    focusComposer();
    void attempt(engine.call('room.approve', { room, approval: approval.id, answer }));
  };
  return (
    <Notice
      tone="attention"
      icon={ShieldQuestionMark}
      className={styles.approval}
      title={`${approval.seat} wants to ${GRANTS[approval.grant]}`}
      actions={
        <>
          <Button variant="ghost" onClick={answer('no')}>
            Deny
          </Button>
          <Button onClick={answer('always')}>Always in this room</Button>
          <Button variant="primary" onClick={answer('once')}>
            Allow once
          </Button>
        </>
      }
    >
      <code className={styles.subject}>{spellUnseen(approval.subject)}</code>
      {approval.reason}
    </Notice>
  );
}

function PauseBanner({ room, pause: { cause, reason, resetsAt } }: { room: RoomView; pause: Pause }) {
  return (
    <Notice
      tone="attention"
      icon={CirclePause}
      title={PAUSES[cause]}
      actions={
        <>
          {cause.endsWith('budget') && (
            <Button variant="ghost" onClick={() => (cause === 'budget' ? editRoom(room) : showScreen('settings'))}>
              Edit budget
            </Button>
          )}
          <Button variant="primary" keys={COMMANDS.continue.keys} onClick={COMMANDS.continue.run}>
            Continue
          </Button>
        </>
      }
    >
      {reason} {resetsAt !== undefined && `It resets at ${formatClock(resetsAt)}. `}
      {room.busy && 'What is under way finishes first; Stop cuts it.'}
    </Notice>
  );
}
