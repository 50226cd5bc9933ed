import { ChevronRight } from 'lucide-react';
import { type ReactNode, use } from 'react';
import { PERSON } from '../../../main/contract/agent.ts';
import { formatCost, formatTokens, plural } from '../../../main/contract/format.ts';
import { isWebAddress } from '../../../main/contract/host.ts';
import type { Line, Work } from '../../../main/contract/rooms.ts';
import { totalTokens } from '../../../main/contract/usage.ts';
import { host } from '../../engine.ts';
import { inspect, showRoom } from '../../navigation.ts';
import { formatClock } from '../../time.ts';
import { Button } from '../../ui/button.tsx';
import { Avatar, Tag } from '../../ui/marks.tsx';
import { attempt } from '../../ui/toast.tsx';
import { Table, useSeatColor } from '../table.ts';
import { Thumbnail } from '../thumbnail.tsx';
import styles from './conversation.module.css';
import { Markdown } from './markdown.tsx';

interface FrameProps {
  from: string;
  to?: string[];
  /** What follows the names in the first row. */
  byline?: ReactNode;
  children?: ReactNode;
}

export function MessageFrame({ from, to = [], byline, children }: FrameProps) {
  const color = useSeatColor()(from);
  const person = from === PERSON;
  const addressed = to.filter((name) => name !== PERSON && name !== from).map((name) => `@${name}`);
  return (
    <article className={styles.message} style={{ '--seat': color } as object}>
      <Avatar name={from} color={person ? undefined : color} />
      <div className={styles.byline}>
        <strong style={person ? undefined : { color }}>{person ? 'You' : from}</strong>
        {addressed.length > 0 && <span>to {addressed.join(', ')}</span>}
        {byline}
      </div>
      {children && <div className={styles.body}>{children}</div>}
    </article>
  );
}

export const modelLabel = (model: string, effort: string | null): string =>
  [model.slice(model.indexOf('/') + 1), effort].filter(Boolean).join(' · ');

export function SaidMessage({ line }: { line: Extract<Line, { kind: 'said' | 'summary' }> }) {
  const { work } = line;
  const said = line.kind === 'said' ? line : undefined;
  const byline = (
    <>
      <time>{formatClock(line.at)}</time>
      {!said && <Tag>Summary</Tag>}
      {said?.asks && <Tag tone="attention">Question</Tag>}
      {said?.delaySeconds !== undefined && <Tag>Reminder for {formatClock(line.at + said.delaySeconds * 1_000)}</Tag>}
      {said?.writtenBefore !== undefined && <Tag>Written before the latest messages</Tag>}
    </>
  );
  return (
    <>
      {work && <StepFold work={work} exchange={line.exchange} />}
      <MessageFrame from={line.from} to={said?.to} byline={byline}>
        <Markdown text={line.text} />
        {said?.images && (
          <div className={styles.attached}>
            {said.images.map((image) => (
              <Thumbnail key={image.id} image={image} />
            ))}
          </div>
        )}
        {said?.refs && (
          <div className={styles.attached}>
            {said.refs.map((cited) => (
              <Ref key={cited} cited={cited} />
            ))}
          </div>
        )}
        {work && (
          <div className={styles.meta}>
            <span title={work.model}>{modelLabel(work.model, work.effort)}</span>
            {work.usage.requests > 0 && (
              <>
                <span>{formatTokens(totalTokens(work.usage))} tokens</span>
                <span>{formatCost(work.usage)}</span>
              </>
            )}
          </div>
        )}
      </MessageFrame>
    </>
  );
}

/** A message, an address or a file that a message cites. */
function Ref({ cited }: { cited: string }) {
  const { room, workspace } = use(Table);
  const { desktop } = host;
  const seq = /^#?(\d+)$/.exec(cited)?.[1];
  const inside = !/^([\\/]|\w+:[\\/])|(^|[\\/])\.\.($|[\\/:#])/.test(cited);
  let open: (() => unknown) | undefined;
  if (seq) open = () => showRoom(room, Number(seq));
  else if (isWebAddress(cited)) open = () => host.openLink(cited);
  else if (desktop && inside)
    open = () => attempt(desktop.openPath(`${workspace}/${cited.replace(/[:#]L?\d.*$/, '')}`));
  if (!open) return <code className="muted">{cited}</code>;
  return (
    <Button variant="link" className={styles.ref} onClick={open}>
      {cited}
    </Button>
  );
}

function StepFold({ work: { tools, firstStep }, exchange }: { work: Work; exchange: number }) {
  const count = (...names: string[]) => names.reduce((sum, name) => sum + (tools[name] ?? 0), 0);
  const steps = count(...Object.keys(tools));
  if (steps === 0) return null;
  const kinds: [number, string][] = [
    [count('read'), 'read'],
    [count('search'), 'search'],
    [count('edit', 'write', 'apply_patch'), 'edit'],
    [count('bash'), 'command'],
    [count('spawn_agent'), 'sub-agent'],
  ];
  const words = kinds.flatMap(([n, noun]) =>
    n > 0 ? plural(n, noun, noun === 'search' ? 'searches' : undefined) : [],
  );
  return (
    <button type="button" className={styles.fold} onClick={() => inspect('trace', { exchange, step: firstStep })}>
      <ChevronRight />
      <span className="truncate">
        <strong>{plural(steps, 'step')}</strong> {words.join(', ')}
      </span>
    </button>
  );
}
