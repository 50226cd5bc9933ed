import { pollMsOf } from '../../main/contract/delegation.ts';
import { formatDuration } from '../../main/contract/format.ts';
import { Notice } from '../ui/feedback.tsx';
import { Switch } from '../ui/field.tsx';
import { Section, SettingRow } from '../ui/screen.tsx';
import { Select } from '../ui/select.tsx';
import styles from './delegation.module.css';
import type { SectionProps } from './use-delegation.ts';

const COOLDOWNS_MS = [15_000, 30_000, 60_000, 300_000, 600_000];

export function AdvancedSection({ delegation: { settings, warnings }, save }: SectionProps) {
  const cooldown = pollMsOf(settings);
  const plaintextMode = settings.multiAgentMode === 'v2-plaintext';
  return (
    <Section title="Advanced">
      <SettingRow label="Cool-down" hint="How long a failed model is passed over.">
        <Select
          label="Cool-down"
          value={cooldown}
          options={[...new Set([...COOLDOWNS_MS, cooldown])].map((value) => ({ value, label: formatDuration(value) }))}
          onChange={(subagentModelFallbackPollMs) => save({ subagentModelFallbackPollMs })}
        />
      </SettingRow>
      <SettingRow label="Plaintext v2 tasks" hint="Asks ChatGPT not to encrypt them.">
        <Switch
          label="Plaintext v2 tasks"
          value={settings.plaintextV2AgentMessages || plaintextMode}
          onChange={(on) => save({ plaintextV2AgentMessages: on, ...(plaintextMode && { multiAgentMode: 'v2' }) })}
        />
      </SettingRow>
      <SettingRow label="Recover encrypted tasks" hint="Asks ChatGPT to read them out.">
        <Switch
          label="Recover encrypted tasks"
          value={settings.agentTaskRecovery?.enabled ?? false}
          onChange={(enabled) => save({ agentTaskRecovery: { enabled } })}
        />
      </SettingRow>
      <SettingRow label="Questions in your own Codex" hint="Lets it pause to ask, outside Plan mode.">
        <Switch
          label="Questions in your own Codex"
          value={settings.defaultModeRequestUserInput ?? false}
          onChange={(defaultModeRequestUserInput) => save({ defaultModeRequestUserInput })}
        />
      </SettingRow>
      {warnings.map((warning) => (
        <Notice key={warning} tone="attention" className={styles.warning}>
          {warning}
        </Notice>
      ))}
    </Section>
  );
}
