import { useState } from 'react';
import { describeBinary } from '../../main/contract/codex-report.ts';
import type { Config } from '../../main/contract/config.ts';
import { messageOf } from '../../main/contract/refusal.ts';
import { engine, useQuery } from '../engine.ts';
import { Notice } from '../ui/feedback.tsx';
import { Switch } from '../ui/field.tsx';
import { Section, SettingRow } from '../ui/screen.tsx';
import { SavedField } from './saved-field.tsx';
import styles from './settings.module.css';

async function saveBinary(codexPath: string) {
  // A path that cannot run would stop every seat, so it is tried first.
  await engine.call('codex.binary', { codexPath });
  await engine.call('settings.update', { patch: { codexPath: codexPath || null } });
}

function Binary({ codexPath = '' }: Pick<Config, 'codexPath'>) {
  const { data, error } = useQuery('codex.binary', { codexPath });
  return (
    <SettingRow label="Codex binary" hint="Leave it empty for the bundled one.">
      <SavedField
        label="Codex binary"
        className="mono"
        placeholder="Path to codex"
        value={codexPath}
        save={saveBinary}
      />
      <span className={`small ${error ? 'error' : 'muted'} ${styles.words}`}>
        {error ?? (data && `Seats run on Codex ${describeBinary(data)}`)}
      </span>
    </SettingRow>
  );
}

function Connection() {
  const { data } = useQuery('codex.connection', {}, ['codex.changed']);
  const [error, setError] = useState<string>();
  const toggle = (on: boolean) =>
    engine.call(on ? 'codex.connect' : 'codex.disconnect', {}).then(
      () => setError(undefined),
      (refusal) => setError(messageOf(refusal)),
    );
  return (
    <SettingRow label="Connect my Codex" hint="Routed models in your own Codex.">
      <Switch label="Connect my Codex" value={data?.connected ?? false} disabled={!data} onChange={toggle} />
      <span className={`small muted ${styles.words}`}>
        {data && `Adds marked lines to ${data.file}, and takes them out when Roundtable quits.`}
      </span>
      {error && (
        <Notice tone="error" className={styles.words}>
          {error}
        </Notice>
      )}
      {data?.notes.map((note) => (
        <Notice key={note} tone="attention" className={styles.words}>
          {note}
        </Notice>
      ))}
    </SettingRow>
  );
}

export const CodexSection = ({ codexPath }: Pick<Config, 'codexPath'>) => (
  <Section title="Codex">
    <Binary codexPath={codexPath} />
    <Connection />
  </Section>
);
