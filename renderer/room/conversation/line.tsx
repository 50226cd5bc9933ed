import { CircleAlert, CircleCheck, CirclePause, CircleSlash, Info, MessageCircleQuestionMark } from 'lucide-react';
import { memo, type ReactNode, use } from 'react';
import { PERSON } from '../../../main/contract/agent.ts';
import { formatCost, formatDuration, formatTokens } from '../../../main/contract/format.ts';
import { textOf } from '../../../main/contract/journal.ts';
import type { Line } from '../../../main/contract/rooms.ts';
import { totalTokens } from '../../../main/contract/usage.ts';
import { ExchangeChanges } from '../../changes/exchange-changes.tsx';
import { inspect, showProvider } from '../../navigation.ts';
import { useRooms } from '../../rooms.ts';
import { COMMANDS } from '../../shell/commands.ts';
import { formatClock } from '../../time.ts';
import { Button } from '../../ui/button.tsx';
import { Notice } from '../../ui/feedback.tsx';
import { Table } from '../table.ts';
import styles from './conversation.module.css';
import { SaidMessage } from './message.tsx';

interface LineProps {
  line: Line;
  found: boolean;
  canRetry: boolean;
}

export const LineView = memo(({ line, found, canRetry }: LineProps) => (
  <div className={styles.line} data-found={found || undefined}>
    {contentOf(line, canRetry)}
  </div>
));

function contentOf(line: Line, canRetry: boolean): ReactNode {
  switch (line.kind) {
    case 'said':
    case 'summary':
      return <SaidMessage line={line} />;
    case 'closed':
      return <ExchangeBar line={line} />;
    case 'ended':
      return (
        <Notice
          tone="error"
          title={`${line.seat} could not go on`}
          actions={canRetry && <RetryButtons seat={line.seat} />}
        >
          {line.failure?.message}
        </Notice>
      );
    case 'paused':
      return <Aside icon={<CirclePause />} at={line.at} text={line.pause.reason} />;
    case 'system':
      // What the room tells a seat says "you", and does not mean the person.
      return <Aside icon={<Info />} at={line.at} text={`${addressOf(line.to)}${line.text}`} />;
    default:
      return <Aside icon={<Info />} at={line.at} text={textOf(line)} />;
  }
}

function addressOf(to: string[] = []): string {
  const seats = to.filter((name) => name !== PERSON);
  return seats.length > 0 ? `To @${seats.join(', @')}: ` : '';
}

function checkModelOf(seat: string) {
  const model = useRooms.getState().view?.seats.find(({ agent }) => agent.name === seat)?.agent.model;
  showProvider(model?.split('/')[0] ?? null);
}

const RetryButtons = ({ seat }: { seat: string }) => (
  <>
    <Button variant="ghost" onClick={() => checkModelOf(seat)}>
      Check models
    </Button>
    <Button onClick={COMMANDS.continue.run}>Retry</Button>
  </>
);

const Aside = ({ icon, text, at }: { icon: ReactNode; text: string; at: number }) => (
  <div className={styles.aside}>
    {icon}
    <p>
      {text} <time>{formatClock(at)}</time>
    </p>
  </div>
);

const OUTCOMES = {
  complete: { label: 'Done', Icon: CircleCheck, tone: 'success' },
  awaiting: { label: 'Asked you', Icon: MessageCircleQuestionMark, tone: 'attention' },
  failed: { label: 'Failed', Icon: CircleAlert, tone: 'error' },
  cancelled: { label: 'Stopped', Icon: CircleSlash, tone: 'secondary' },
};

function ExchangeBar({ line }: { line: Extract<Line, { kind: 'closed' }> }) {
  const { exchange, usage } = line;
  const { label, Icon, tone } = OUTCOMES[line.outcome];
  return (
    <fieldset className={styles.exchange} aria-label={`Exchange ${exchange}`}>
      <button
        type="button"
        className={styles.outcome}
        title="Show its trace"
        onClick={() => inspect('trace', { exchange })}
      >
        <strong className={tone}>
          <Icon />
          {label}
        </strong>
        <span>{formatDuration(line.at - line.openedAt - (line.pausedMs ?? 0))}</span>
        {totalTokens(usage) > 0 && <span className={styles.tokens}>{formatTokens(totalTokens(usage))} tokens</span>}
        <span>{formatCost(usage)}</span>
      </button>
      <ExchangeChanges room={use(Table).room} exchange={exchange} />
    </fieldset>
  );
}
