import { Budgets, DEFAULT_BUDGETS } from '../../main/contract/budgets.ts';
import type { Config } from '../../main/contract/config.ts';
import { engine } from '../engine.ts';
import { Section, SettingRow } from '../ui/screen.tsx';
import { SavedField } from './saved-field.tsx';
import styles from './settings.module.css';

const ROWS: { key: keyof Budgets; label: string; hint: string; unit: string }[] = [
  { key: 'dailyCost', label: 'Daily cost', hint: 'Billed money, over all rooms.', unit: 'dollars a day' },
  { key: 'cost', label: 'Cost', hint: 'Plans and local models are not billed.', unit: 'dollars an exchange' },
  { key: 'tokens', label: 'Unbilled tokens', hint: 'Uncached: on a plan, or unpriced.', unit: 'an exchange' },
  { key: 'requests', label: 'Model requests', hint: "Sub-agents' requests count too.", unit: 'an exchange' },
  { key: 'agentMessages', label: 'Agent messages', hint: 'Stops seats that talk in circles.', unit: 'since you spoke' },
  { key: 'subagents', label: 'Sub-agents', hint: 'Spawned by all seats together.', unit: 'an exchange' },
  { key: 'subagentsAtOnce', label: 'Sub-agents at once', hint: 'Running side by side.', unit: 'for each seat' },
];

const format = (amount: number) => amount.toLocaleString('en-US', { maximumFractionDigits: 20 });

async function save(key: keyof Budgets, text: string) {
  // A comma only groups thousands: "2,5" must not pass for 25.
  const amount = Number(text.replace(/^\$/, '').replace(/,(?=\d{3}\b)/g, ''));
  if (text && !Budgets.shape[key].safeParse(amount).success) {
    const whole = !Budgets.shape[key].safeParse(0.5).success;
    throw new Error(whole ? 'Enter a whole number above zero.' : 'Enter an amount above zero, such as 2.50.');
  }
  await engine.call('settings.update', { patch: { budgets: { [key]: text ? amount : null } } });
}

export const BudgetsSection = ({ budgets }: Pick<Config, 'budgets'>) => (
  <Section title="Budgets" subtitle="Work pauses when one runs out. A room can set its own.">
    {ROWS.map(({ key, label, hint, unit }) => (
      <SettingRow key={key} label={label} hint={hint}>
        <SavedField
          label={label}
          className={`figures ${styles.amount}`}
          inputMode="decimal"
          placeholder={format(DEFAULT_BUDGETS[key])}
          value={budgets[key] === undefined ? '' : format(budgets[key])}
          save={(text) => save(key, text)}
        />
        <span className="small muted">{unit}</span>
      </SettingRow>
    ))}
  </Section>
);
