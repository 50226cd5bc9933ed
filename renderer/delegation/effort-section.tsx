import { Pin } from 'lucide-react';
import { useId } from 'react';
import { CAPS, PINS } from '../../main/contract/delegation.ts';
import { useQuery } from '../engine.ts';
import { Section, SettingRow } from '../ui/screen.tsx';
import { Select } from '../ui/select.tsx';
import { AddModel, Chip } from './chips.tsx';
import styles from './delegation.module.css';
import type { SectionProps } from './use-delegation.ts';

type Rung = (typeof CAPS)[number] | null;

interface LadderProps {
  label: string;
  /** What the rung for no cap is called. */
  none: string;
  value: Rung;
  onChange(value: Rung): void;
}

/** The efforts as radio buttons, filled up to the cap. */
function Ladder({ label, none, value, onChange }: LadderProps) {
  const name = useId();
  return (
    <div role="radiogroup" aria-label={label} className={styles.ladder}>
      {[...CAPS, null].map((rung) => (
        <label key={rung} className={styles.rung}>
          <input type="radio" name={name} checked={rung === value} onChange={() => onChange(rung)} />
          {rung ?? none}
        </label>
      ))}
    </div>
  );
}

export function EffortSection({ delegation: { settings }, save, room }: SectionProps) {
  const none = room ? 'all rooms' : 'no cap';
  const shared = useQuery('delegation.get', room ? {} : null, ['settings.changed']).data?.settings;
  const bound = (cap?: string | null) => (cap ? ` All rooms are capped at ${cap}.` : '');
  const pins = settings.modelPinnedEfforts ?? {};
  const pin = (id: string, effort: string | null) => save({ modelPinnedEfforts: { [id]: effort } });
  return (
    <Section title="Effort">
      <SettingRow label="Effort cap" hint={`The most any seat may use.${bound(shared?.effortCap)}`}>
        <Ladder
          label="Effort cap"
          none={none}
          value={settings.effortCap ?? null}
          onChange={(effortCap) => save({ effortCap })}
        />
      </SettingRow>
      <SettingRow label="Sub-agent cap" hint={`The most any sub-agent may use.${bound(shared?.subagentEffortCap)}`}>
        <Ladder
          label="Sub-agent cap"
          none={none}
          value={settings.subagentEffortCap ?? null}
          onChange={(subagentEffortCap) => save({ subagentEffortCap })}
        />
      </SettingRow>
      <SettingRow label="Pins" hint="Fix a model's effort. Caps still apply.">
        {Object.entries(pins).map(([id, effort]) => (
          <Chip key={id} name={`the pin of ${id}`} onRemove={() => pin(id, null)}>
            <Pin className="muted" />
            <span className="truncate">{id}</span>
            <Select
              label={`Pin of ${id}`}
              className={styles.pinned}
              value={effort}
              options={PINS.map((value) => ({ value, label: value, hint: value === 'none' ? 'Send none' : undefined }))}
              onChange={(value) => pin(id, value)}
            />
          </Chip>
        ))}
        <AddModel label="Add a pin" taken={Object.keys(pins)} onAdd={(id) => pin(id, 'medium')} />
      </SettingRow>
    </Section>
  );
}
