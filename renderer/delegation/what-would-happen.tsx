import { CircleArrowDown, CircleCheck } from 'lucide-react';
import { useState } from 'react';
import { CAPS, type Explanation } from '../../main/contract/delegation.ts';
import { useQuery } from '../engine.ts';
import { Empty, Loaded } from '../ui/feedback.tsx';
import { ModelPicker } from '../ui/model-picker.tsx';
import { Select } from '../ui/select.tsx';
import styles from './what-would-happen.module.css';

const ASKERS = [
  { label: 'A sub-agent of a seat', caller: 'seat', subagent: true },
  { label: 'A seat', caller: 'seat', subagent: false },
  { label: 'Your own Codex', caller: 'codex', subagent: false },
  { label: 'A sub-agent of your Codex', caller: 'codex', subagent: true },
] as const;

type Attempt = Explanation['attempts'][number];

function Verdict({ sent, model, effort }: { sent: Attempt; model: string; effort: string }) {
  const rungs: readonly (string | null)[] = CAPS;
  const [asked, reached] = [rungs.indexOf(effort), rungs.indexOf(sent.effort)];
  const subject = sent.model === model ? 'Same model' : `In place of ${model}`;
  const change = sent.effort === effort ? 'at the effort asked for' : `though ${effort} was asked for`;
  return (
    <div className={styles.verdict} role="status" aria-label="Verdict">
      <div className="small muted">The proxy sends</div>
      <div className={styles.sent}>
        <b>{sent.model}</b> {sent.effort ? 'at' : 'with no effort'} <b>{sent.effort}</b>
      </div>
      <div className="small secondary">
        {subject}, {change}.
      </div>
      <div className={styles.scale} aria-hidden>
        {CAPS.map((rung, index) => (
          <span key={rung} data-filled={index <= reached} data-lost={index === asked && asked > reached}>
            {rung}
          </span>
        ))}
      </div>
    </div>
  );
}

function Answer({ explanation, model, effort }: { explanation: Explanation; model: string; effort: string }) {
  const [first, ...rest] = explanation.attempts;
  return (
    <>
      <div className={styles.part}>
        {first && <Verdict sent={first} model={model} effort={effort} />}
        <ol aria-label="Rules" className={styles.steps}>
          {explanation.steps.map(({ title, value, text, changed }) => (
            <li key={title} data-changed={changed}>
              {changed ? <CircleArrowDown /> : <CircleCheck />}
              <b>{title}</b>
              <span>{value}</span>
              <p className="small muted">{text}</p>
            </li>
          ))}
        </ol>
      </div>
      <section className={styles.part} aria-label="If that request fails">
        <h3>If that request fails</h3>
        <ol className={styles.next}>
          {rest.map((attempt, index) => (
            <li key={attempt.model} className="row small" title={attempt.reasons.map(({ text }) => text).join(' ')}>
              <span className="muted figures">{index + 1}</span>
              <span className="grow truncate">{attempt.model}</span>
              {attempt.effort ?? 'no effort'}
              {attempt.effortRule && <span className="muted">({attempt.effortRule})</span>}
            </li>
          ))}
        </ol>
        <p className="small muted">
          {rest.length > 0 ? 'If all of them fail, the last' : 'No other model is tried. The'} error is passed back.
        </p>
      </section>
    </>
  );
}

/** Asks the proxy's own policy about a made-up request. */
export function WhatWouldHappen({ preferred, room }: { preferred: string | undefined; room: string | undefined }) {
  const list = useQuery('models.list', {}, ['settings.changed']).data;
  const [asker, setAsker] = useState(0);
  const [chosen, setChosen] = useState<string | null>(null);
  const [effort, setEffort] = useState<string>('high');
  const model = [chosen, preferred, list?.defaultModel].find((id) => list?.models.some((known) => known.id === id));
  const { caller, subagent } = ASKERS[asker] ?? ASKERS[0];
  // A failed request starts a cool-down, which changes the answer.
  const query = useQuery(
    'delegation.explain',
    model ? { caller, subagent, model, effort, room } : null,
    (event) => event.type === 'settings.changed' || (event.type === 'request' && event.request.state === 'failed'),
  );
  return (
    <section aria-label="What would happen">
      <header className={styles.header}>
        <h2>What would happen</h2>
        <span className="small muted">Nothing is sent</span>
      </header>
      <div className={styles.question}>
        <span>When</span>
        <Select<number>
          label="Who asks"
          value={asker}
          options={ASKERS.map(({ label }, value) => ({ value, label }))}
          onChange={setAsker}
        />
        <span>asks for</span>
        <ModelPicker label="Model asked for" value={model ?? null} onChange={setChosen} />
        <span>at effort</span>
        <Select<string>
          label="Effort asked for"
          value={effort}
          options={CAPS.map((value) => ({ value, label: value }))}
          onChange={setEffort}
        />
      </div>
      {model ? (
        <Loaded query={query}>{(answer) => <Answer explanation={answer} model={model} effort={effort} />}</Loaded>
      ) : (
        list && <Empty>Add a provider under Models to try a request.</Empty>
      )}
    </section>
  );
}
