import { CircleAlert, CircleCheck, Play, TriangleAlert } from 'lucide-react';
import { useState } from 'react';
import type { Check } from '../../main/contract/codex.ts';
import { engine, useEvent } from '../engine.ts';
import { Button } from '../ui/button.tsx';
import { Spinner } from '../ui/marks.tsx';
import { useModels } from '../ui/model-picker.tsx';
import { Card, Section } from '../ui/screen.tsx';
import { Select } from '../ui/select.tsx';
import { attempt } from '../ui/toast.tsx';
import styles from './models.module.css';

const MARKS = {
  ok: <CircleCheck role="img" aria-label="Passed" className="success" />,
  warning: <TriangleAlert role="img" aria-label="Warning" className="attention" />,
  failed: <CircleAlert role="img" aria-label="Failed" className="error" />,
};

export function ProviderTest({ provider }: { provider: string }) {
  const names = useModels()
    .filter((model) => model.provider === provider)
    .map(({ name }) => name);
  const [chosen, setChosen] = useState<string>();
  const [result, setResult] = useState<Check[] | 'running'>();
  const name = names.find((each) => each === chosen) ?? names[0];
  // A verdict is about the settings that it was reached on.
  useEvent('settings.changed', () => result !== 'running' && setResult(undefined));

  async function run() {
    setResult('running');
    setResult(await attempt(engine.call('providers.test', { provider, name })));
  }

  return (
    <Section
      title="Connection"
      subtitle="The test sends one small request, as a seat would"
      actions={
        <>
          {name && names.length > 1 && (
            <Select
              label="Model to test"
              value={name}
              options={names.map((value) => ({ value, label: value }))}
              onChange={(value) => setChosen(value)}
            />
          )}
          <Button icon={Play} disabled={result === 'running'} onClick={run}>
            Test
          </Button>
        </>
      }
    >
      <div role="status">
        {result && (
          <Card className={styles.checks}>
            {result === 'running' ? (
              <li className={styles.line}>
                <Spinner /> Waiting for an answer
              </li>
            ) : (
              result.map((check) => (
                <li key={check.name} className={styles.line}>
                  {MARKS[check.status]}
                  <strong>{check.name}</strong>
                  <span className="grow secondary">{check.detail}</span>
                </li>
              ))
            )}
          </Card>
        )}
      </div>
    </Section>
  );
}
