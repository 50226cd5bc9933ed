import { Check, Scissors, X } from 'lucide-react';
import { useState } from 'react';
import { formatDuration } from '../../main/contract/format.ts';
import { type LoggedRequest, NO_TOTALS, OTHER_CALLERS } from '../../main/contract/ledger.ts';
import { dayOf, inputTokens, isUndercounted, type Reason, totalTokens, usageOf } from '../../main/contract/usage.ts';
import { briefCost, formatCount, formatDay, NONE } from '../../main/contract/usage-figures.ts';
import { Dot, Spinner, Tag } from '../ui/marks.tsx';
import styles from './request-log.module.css';

export const COLUMNS = [
  'Time',
  'Room',
  'Seat',
  'Model, asked → sent',
  'Effort, asked → sent',
  'First token',
  'Tokens in',
  'Out',
  'Cost',
  'Status',
];

const STATUS_WORDS: Record<number, string> = {
  400: 'Bad request',
  401: 'Key refused',
  402: 'No credit',
  403: 'Forbidden',
  404: 'Not found',
  413: 'Too large',
  429: 'Rate limited',
  503: 'Unavailable',
  529: 'Overloaded',
};

const CLOCK = new Intl.DateTimeFormat('en-US', { timeStyle: 'medium', hourCycle: 'h23' });

const changesModel = ({ rule }: Reason) => rule === 'fallback' || rule === 'combo';

export function RequestLine({ request, color }: { request: LoggedRequest; color: string }) {
  const [open, setOpen] = useState(false);
  const { at, seat, subagent, reasons, firstTokenMs } = request;
  const day = dayOf(at);
  const counted = totalTokens(request) > 0;
  const partial = isUndercounted(request);
  const tokens = (count: number) => (counted ? `${formatCount(count)}${partial ? '+' : ''}` : NONE);
  const cost = briefCost({ ...NO_TOTALS, ...usageOf(request), local: Number(request.billing === 'local') });
  return (
    <>
      <tr className={styles.line} onClick={() => setOpen(!open)}>
        <td className="muted">
          {/* Its click reaches the row. */}
          <button type="button" aria-expanded={open}>
            {day !== dayOf(Date.now()) && `${formatDay(day)}, `}
            {CLOCK.format(at)}
          </button>
        </td>
        <td className="truncate">{request.roomName ?? request.room ?? OTHER_CALLERS}</td>
        <td>
          <span className={styles.cell}>
            <Dot color={color} hollow={subagent} />
            <span className="truncate">{[seat, subagent && 'sub-agent'].filter(Boolean).join(' / ') || NONE}</span>
          </span>
        </td>
        <Change asked={request.modelAsked} sent={request.modelSent} reasons={reasons.filter(changesModel)} />
        <Change
          asked={request.effortAsked ?? NONE}
          sent={request.effortSent ?? NONE}
          reasons={reasons.filter((reason) => !changesModel(reason))}
        />
        <td>{firstTokenMs === null ? NONE : formatDuration(firstTokenMs)}</td>
        <td>{tokens(inputTokens(request))}</td>
        <td>{tokens(request.output)}</td>
        <td>{counted || partial ? cost : NONE}</td>
        <td>
          <Status {...request} />
        </td>
      </tr>
      {open && <Details {...request} />}
    </>
  );
}

const Change = ({ asked, sent, reasons }: { asked: string; sent: string; reasons: Reason[] }) => (
  <td>
    <span className={styles.cell}>
      {asked !== sent && (
        <>
          <span className="truncate muted">{asked}</span>
          <span className="muted figures">→</span>
        </>
      )}
      <span className={asked === sent ? 'truncate' : styles.sent}>{sent}</span>
      {[...new Set(reasons.map(({ rule }) => rule))].map((rule) => (
        <Tag key={rule} tone="attention">
          {rule}
        </Tag>
      ))}
    </span>
  </td>
);

function Status({ state, httpStatus }: LoggedRequest) {
  // A stream can fail after a 200.
  const refusal = httpStatus !== null && httpStatus >= 300 && `${httpStatus} ${STATUS_WORDS[httpStatus] ?? 'Failed'}`;
  const [mark, words] = {
    streaming: [<Spinner key={state} />, 'Streaming'],
    done: [<Check key={state} className="success" />, httpStatus],
    cut: [<Scissors key={state} />, 'Cut'],
    failed: [<X key={state} />, refusal || 'Failed'],
  }[state];
  return (
    <span className={styles.cell} data-state={state}>
      {mark}
      {words}
    </span>
  );
}

function Details(request: LoggedRequest) {
  const { failure, reasons, purpose, exchange, durationMs } = request;
  const facts = [
    exchange !== null && `exchange ${exchange}`,
    purpose === 'compaction' && purpose,
    request.modelSent,
    `${formatCount(request.input)} uncached`,
    `${formatCount(request.cacheRead)} read from cache`,
    `${formatCount(request.cacheWrite)} written to cache`,
    durationMs !== null && `${formatDuration(durationMs)} in all`,
  ];
  return (
    <tr className={styles.details}>
      <td colSpan={COLUMNS.length}>
        {failure && <p className="error">{failure.message}</p>}
        {reasons.map(({ text }) => (
          <p key={text}>{text}</p>
        ))}
        <p className="muted">{facts.filter(Boolean).join(' · ')}</p>
      </td>
    </tr>
  );
}
