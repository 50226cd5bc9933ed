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
          {brief ? <LastLines text={preview.text} /> : <GrowingText text={preview.text} />}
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

const GrowingText = ({ text }: { text: string }) =>
  splitBlocks(text).map((block, place, blocks) => (
    <Markdown key={block.start} text={block.text} growing={place === blocks.length - 1} />
  ));

/** Plain, as parsing for every writer would be felt while typing. It starts at a line's start, so nothing rewraps. */
function LastLines({ text }: { text: string }) {
  const tail = text.slice(text.lastIndexOf('\n', text.length - BRIEF_CHARACTERS) + 1);
  return <p className={styles.brief}>{tail.replace(/\n\s*\n/g, '\n').trim()}</p>;
}
