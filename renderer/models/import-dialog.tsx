import { useState } from 'react';
import { plural } from '../../main/contract/format.ts';
import { engine, useQuery } from '../engine.ts';
import { Dialog } from '../ui/dialog.tsx';
import { Notice } from '../ui/feedback.tsx';
import { Field, TextField } from '../ui/field.tsx';
import { toast } from '../ui/toast.tsx';
import styles from './models.module.css';

/** Shows what an import would take before anything changes. */
export function ImportDialog({ onClose }: { onClose(): void }) {
  const [typed, setTyped] = useState('');
  const path = typed.trim() || undefined;
  const { data: report, error, stale } = useQuery('settings.import', { path, dryRun: true });

  async function run() {
    const { taken } = await engine.call('settings.import', { path });
    toast(`Imported ${plural(taken.length, 'setting')}.`);
  }

  return (
    <Dialog
      wide
      title="Import from opencodex"
      description="Providers, combos and sub-agent settings are copied. What you have set here stays."
      action={{ label: 'Import', run, disabled: stale || !report?.taken.length }}
      onClose={onClose}
    >
      <Field label="Its config.json or folder">
        <TextField placeholder={report?.file} value={typed} onChange={(event) => setTyped(event.target.value)} />
      </Field>
      {error && <Notice tone="attention">{error}</Notice>}
      {report && (
        <dl className={styles.report}>
          <dt>Taken</dt>
          <dd>{report.taken.join(', ') || 'Nothing'}</dd>
          {report.left.length > 0 && <dt>Not taken</dt>}
          {report.left.map(({ what, why }) => (
            <dd key={what}>
              {what} <span className="muted">{why}</span>
            </dd>
          ))}
        </dl>
      )}
    </Dialog>
  );
}
