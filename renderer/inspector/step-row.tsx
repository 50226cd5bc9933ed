import { memo } from 'react';
import { formatDuration } from '../../main/contract/format.ts';
import { useSeatColor } from '../room/table.ts';
import { formatStopwatch, useNow } from '../time.ts';
import { Dot, Spinner } from '../ui/marks.tsx';
import { describeStep } from './describe-step.tsx';
import type { Row } from './rows.ts';
import { CommandTail, StepDetails } from './step-details.tsx';
import styles from './trace.module.css';

interface StepRowProps extends Row {
  /** The step's text so far. */
  text: string;
  /** How long the exchange had run when the step began. */
  elapsed: number;
  selected: boolean;
  expanded: boolean;
  onToggle(id: number): void;
}

export const StepRow = memo((props: StepRowProps) => {
  const { step, result, text, depth, heading, expanded } = props;
  const color = useSeatColor()(step.seat);
  const { icon: Icon, label, subject, note, tone } = describeStep(step, text, result);
  const running = step.endedAt === undefined;
  const took = (step.endedAt ?? step.at) - step.at;
  return (
    <div className={styles.step} style={{ '--seat': color, '--depth': depth } as object}>
      {heading && (
        <div className={styles.heading}>
          <span className={styles.icon}>
            <Dot color={color} hollow={step.subagent !== undefined} />
          </span>
          {heading}
        </div>
      )}
      <button
        type="button"
        className={styles.summary}
        aria-expanded={expanded}
        aria-current={props.selected}
        onClick={() => props.onToggle(step.id)}
      >
        <time>{formatStopwatch(props.elapsed)}</time>
        <span className={styles.icon}>
          <Icon />
        </span>
        <strong className={tone}>{label}</strong>
        <span className={styles.subject}>{subject}</span>
        <span className={styles.note}>
          {running ? <Running since={step.at} /> : (note ?? (took >= 10 && formatDuration(took)))}
        </span>
      </button>
      {expanded ? (
        <StepDetails step={step} text={text} result={result} />
      ) : (
        running && step.kind === 'tool_call' && text && <CommandTail output={text} />
      )}
    </div>
  );
});

function Running({ since }: { since: number }) {
  const seconds = Math.floor((useNow(1_000) - since) / 1_000);
  return (
    <>
      <Spinner />
      {seconds < 60 ? `${Math.max(0, seconds)}s` : formatDuration(seconds * 1_000)}
    </>
  );
}
