import { memo } from 'react';
import type { SeatView } from '../../../main/contract/rooms.ts';
import { Spinner } from '../../ui/marks.tsx';
import { STATES } from '../seats/seat-state.tsx';
import styles from './conversation.module.css';
import { Markdown } from './markdown.tsx';
import { splitBlocks } from './markdown-blocks.ts';
import { MessageFrame, modelLabel } from './message.tsx';
import type { Preview } from './use-lines.ts';

/** More than fills the lines that a brief preview has. */
const BRIEF_CHARACTERS = 400;

interface LiveMessageProps {
  seat: SeatView;
  preview: Preview | undefined;
  /** Shows only the last lines, so that seats that write at once do not push each other about. */
  brief: boolean;
}

/** A seat at work: what it is doing, or the say that it is writing. */
export const LiveMessage = memo(({ seat: { agent, state }, preview, brief }: LiveMessageProps) => {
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
          <GrowingText text={preview.text} brief={brief} />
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

function GrowingText({ text, brief }: { text: string; brief: boolean }) {
  const from = brief ? text.length - BRIEF_CHARACTERS : 0;
  const blocks = splitBlocks(text).filter((block) => block.start + block.text.length > from);
  return (
    <div className={brief ? styles.brief : undefined} inert={brief}>
      <div>
        {blocks.map((block) => (
          <Markdown key={block.start} text={block.text} growing={block === blocks.at(-1)} />
        ))}
      </div>
    </div>
  );
}
