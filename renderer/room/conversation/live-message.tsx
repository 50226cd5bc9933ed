import { memo } from 'react';
import type { SeatView } from '../../../main/contract/rooms.ts';
import { Spinner } from '../../ui/marks.tsx';
import { STATES } from '../seats/seat-state.tsx';
import styles from './conversation.module.css';
import { Markdown } from './markdown.tsx';
import { splitBlocks } from './markdown-blocks.ts';
import { MessageFrame, modelLabel } from './message.tsx';
import type { Preview } from './use-lines.ts';

/** A seat at work: what it is doing, or the say that it is writing. */
export const LiveMessage = memo(({ seat: { agent, state }, preview }: { seat: SeatView; preview?: Preview }) => {
  const doing = (
    <span className={styles.doing}>
      <Spinner />
      {preview ? 'Writing' : STATES[state].label}
    </span>
  );
  return (
    <div className={styles.line} aria-busy>
      {preview?.text ? (
        <MessageFrame from={agent.name} to={preview.to}>
          {splitBlocks(preview.text).map(({ start, text }, place, blocks) => (
            <Markdown key={start} text={text} growing={place === blocks.length - 1} />
          ))}
          <div className={styles.meta}>
            {doing}
            <span>{modelLabel(agent.model, agent.effort)}</span>
          </div>
        </MessageFrame>
      ) : (
        <MessageFrame from={agent.name} byline={doing} />
      )}
    </div>
  );
});
