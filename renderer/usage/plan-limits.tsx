import { useQuery } from '../engine.ts';
import { Failed } from '../ui/feedback.tsx';
import { Meter } from '../ui/marks.tsx';
import styles from './usage.module.css';

const NEARLY_SPENT = 85;

const formatReset = (at: number) =>
  new Date(at).toLocaleString('en-US', { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' });

/** Nothing without a ChatGPT sign-in. */
export function PlanLimits() {
  const { data, error, refresh } = useQuery('codex.limits', {}, ['codex.changed']);
  if (error) return <Failed error={error} retry={refresh} />;
  if (!data?.length) return null;
  return (
    <section className={styles.plan} aria-label="ChatGPT plan">
      <h2>ChatGPT plan</h2>
      {data.map(({ label, usedPercent, resetsAt }) => (
        <div key={label} className="row small figures">
          {label}
          <Meter
            label={label}
            value={usedPercent / 100}
            color={usedPercent >= NEARLY_SPENT ? 'var(--attention-dot)' : undefined}
          />
          {Math.round(usedPercent)}% used
          {resetsAt !== null && <span className="muted">resets {formatReset(resetsAt)}</span>}
        </div>
      ))}
    </section>
  );
}
