import { formatCost, formatDuration, formatTokens } from '../../main/contract/format.ts';
import type { Step } from '../../main/contract/trace.ts';
import {
  cacheHitRate,
  inputTokens,
  isUndercounted,
  type RequestRow,
  totalTokens,
  usageOf,
} from '../../main/contract/usage.ts';
import { engine, useQuery } from '../engine.ts';
import { showDelegation } from '../navigation.ts';
import { Thumbnail } from '../room/thumbnail.tsx';
import { Button } from '../ui/button.tsx';
import { classes } from '../ui/classes.ts';
import { attempt } from '../ui/toast.tsx';
import { asPrinted, piecesOf } from './output.ts';
import styles from './trace.module.css';

const TAIL_LINES = 6;

export const CommandTail = ({ output }: { output: string }) => (
  <pre className={classes(styles.details, styles.tail)}>
    {asPrinted(output.slice(-2_000)).trimEnd().split('\n').slice(-TAIL_LINES).join('\n')}
  </pre>
);

/** Lists carry a long step shortened; this fetches the rest. */
function useWhole<Kind extends Step>(step: Kind | undefined): Kind | undefined {
  const { data } = useQuery('trace.step', step?.clipped ? { room: step.room, id: step.id } : null);
  return (data as Kind | undefined) ?? step;
}

export function StepDetails(props: { step: Step; text: string; result?: Step<'tool_result'> }) {
  const step = useWhole(props.step) ?? props.step;
  const result = useWhole(props.result);
  const text = props.step.endedAt === undefined ? props.text : step.text;
  if (step.kind === 'request') return <RequestDetails request={step.request} />;
  if (step.kind !== 'tool_call') {
    const facts = step.kind === 'thread' ? `${step.threadId}\n${step.tools.join(', ')}` : 'Nothing more was recorded.';
    return (
      <div className={styles.details}>
        <Text label="Text" prose text={text || facts} />
      </div>
    );
  }
  const output = result?.text || text;
  const isCommand = step.tool === 'bash';
  return (
    <div className={styles.details}>
      <Text label="Input" text={argumentsOf(step.input) || step.subject} />
      {output && <Text label="Output" text={isCommand ? asPrinted(output) : output} atEnd={isCommand} />}
      {result?.image && <Thumbnail image={{ id: result.image, name: step.subject }} />}
    </div>
  );
}

function argumentsOf(input: unknown): string {
  if (typeof input !== 'object') return String(input ?? '');
  const spell = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value, null, 2));
  return Object.entries(input ?? {})
    .map(([name, value]) => `${name}: ${spell(value)}`)
    .join('\n');
}

interface TextProps {
  label: string;
  text: string;
  prose?: boolean;
  /** Opens at its end, where a command says how it went. */
  atEnd?: boolean;
}

const Text = ({ label, text, prose, atEnd }: TextProps) => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
  <figure aria-label={label} tabIndex={0} className={classes(styles.text, !prose && 'mono', atEnd && styles.atEnd)}>
    <div>
      {piecesOf(text).map((piece) => (
        <p key={piece.start}>{piece.text}</p>
      ))}
    </div>
  </figure>
);

const BILLING = { metered: 'by API key', subscription: 'via Codex sign-in', local: 'on this machine' };

const change = (asked: string | null, sent: string | null) =>
  asked === sent ? (sent ?? 'default') : `asked ${asked ?? 'default'} → sent ${sent ?? 'none'}`;

/** Opens the settings that the room goes by: its own, or those of all rooms. */
async function editPolicy(room: string | null) {
  const { settings } = await engine.call('delegation.get', {});
  showDelegation(room && settings.delegationByRoom?.[room] ? room : null);
}

function RequestDetails({ request }: { request: RequestRow }) {
  const { reasons, failure, firstTokenMs, durationMs } = request;
  const cached = cacheHitRate(request);
  const policy = reasons.find(({ rule }) => rule === 'cap' || rule === 'pin')?.rule;
  return (
    <dl className={classes(styles.details, styles.facts)}>
      <dt>Model</dt>
      <dd>
        {change(request.modelAsked, request.modelSent)} <span className="muted">{BILLING[request.billing]}</span>
      </dd>
      <dt>Effort</dt>
      <dd>{change(request.effortAsked, request.effortSent)}</dd>
      {reasons.length > 0 && (
        <>
          <dt>Why</dt>
          <dd>
            {reasons.map(({ text }) => text).join(' ')}{' '}
            {policy && (
              <Button variant="link" onClick={() => attempt(editPolicy(request.room))}>
                Edit {policy}
              </Button>
            )}
          </dd>
        </>
      )}
      {failure && (
        <>
          <dt>Failure</dt>
          <dd className="error">{failure.message}</dd>
        </>
      )}
      {durationMs !== null && (
        <>
          <dt>Tokens</dt>
          <dd>
            {isUndercounted(request) && totalTokens(request) === 0 ? (
              'Not reported by the provider'
            ) : (
              <>
                {formatTokens(inputTokens(request))} in
                {cached ? <span className="muted"> ({Math.round(cached * 100)}% cached)</span> : null},{' '}
                {formatTokens(request.output)} out
              </>
            )}{' '}
            · {formatCost(usageOf(request))}
          </dd>
          <dt>Time</dt>
          <dd>
            {firstTokenMs !== null && `${formatDuration(firstTokenMs)} to first token, `}
            {formatDuration(durationMs)} in all
          </dd>
        </>
      )}
    </dl>
  );
}
