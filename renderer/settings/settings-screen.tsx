import { FolderOpen } from 'lucide-react';
import type { SettingsView } from '../../main/contract/settings.ts';
import { engine, host, useQuery } from '../engine.ts';
import { TeamsSection } from '../teams/teams-section.tsx';
import { Button } from '../ui/button.tsx';
import { Loaded, Notice } from '../ui/feedback.tsx';
import { Screen, Section, SettingRow } from '../ui/screen.tsx';
import { Segmented } from '../ui/segmented.tsx';
import { attempt } from '../ui/toast.tsx';
import { BudgetsSection } from './budgets-section.tsx';
import { CodexSection } from './codex-section.tsx';
import { DoctorSection } from './doctor-section.tsx';
import styles from './settings.module.css';
import { SignInSection } from './sign-in-section.tsx';

const THEMES = [
  { value: 'system', label: 'System' },
  { value: 'light', label: 'Light' },
  { value: 'dark', label: 'Dark' },
] as const;

function GeneralSection({ config, home }: SettingsView) {
  const { desktop } = host;
  return (
    <Section title="General">
      <SettingRow label="Theme">
        <Segmented
          label="Theme"
          value={config.theme}
          options={THEMES}
          onChange={(theme) => attempt(engine.call('settings.update', { patch: { theme } }))}
        />
      </SettingRow>
      <SettingRow label="Data folder" hint="Chosen by ROUNDTABLE_HOME.">
        <code className={`mono ${styles.path}`}>{home}</code>
        {desktop && (
          <Button icon={FolderOpen} onClick={() => attempt(desktop.openPath(home))}>
            Open
          </Button>
        )}
      </SettingRow>
    </Section>
  );
}

export function SettingsScreen() {
  const query = useQuery('settings.get', {}, ['settings.changed']);
  return (
    <Screen title="Settings" subtitle="Changes are saved to config.json as you make them">
      <Loaded query={query}>
        {(view) => (
          <>
            {view.problem && (
              <Notice tone="error" className={styles.problem}>
                {view.problem}
              </Notice>
            )}
            {view.warnings.map((warning) => (
              <Notice key={warning} tone="attention" className={styles.problem}>
                {warning}
              </Notice>
            ))}
            <GeneralSection {...view} />
            <SignInSection />
            <BudgetsSection budgets={view.config.budgets} />
            <TeamsSection />
            <CodexSection codexPath={view.config.codexPath} />
            <DoctorSection />
          </>
        )}
      </Loaded>
    </Screen>
  );
}
