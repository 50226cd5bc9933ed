import { CircleAlert, CircleCheck, Copy, RefreshCw, TriangleAlert } from 'lucide-react';
import { formatChecks } from '../../main/contract/codex-report.ts';
import { useQuery } from '../engine.ts';
import { Button } from '../ui/button.tsx';
import { Loaded } from '../ui/feedback.tsx';
import { Card, Section } from '../ui/screen.tsx';
import { attempt, toast } from '../ui/toast.tsx';
import styles from './settings.module.css';

const MARKS = {
  ok: <CircleCheck role="img" aria-label="OK" className="success" />,
  warning: <TriangleAlert role="img" aria-label="Warning" className="attention" />,
  failed: <CircleAlert role="img" aria-label="Failed" className="error" />,
};

export function DoctorSection() {
  const query = useQuery('codex.doctor', {}, ['settings.changed', 'codex.changed']);
  const copy = () =>
    attempt(navigator.clipboard.writeText(formatChecks(query.data ?? [])).then(() => toast('Report copied')));
  return (
    <Section
      title="Doctor"
      subtitle="The same report as roundtable doctor."
      actions={
        <>
          <Button small variant="ghost" icon={Copy} disabled={!query.data} onClick={copy}>
            Copy
          </Button>
          <Button small variant="ghost" icon={RefreshCw} onClick={query.refresh}>
            Check again
          </Button>
        </>
      }
    >
      <Loaded query={query}>
        {(checks) => (
          <Card>
            {checks.map(({ name, status, detail }) => (
              <li key={name} className={styles.check}>
                {MARKS[status]}
                <span>{name}</span>
                <span className={`small ${status === 'ok' ? 'muted' : 'secondary'}`}>{detail}</span>
              </li>
            ))}
          </Card>
        )}
      </Loaded>
    </Section>
  );
}
