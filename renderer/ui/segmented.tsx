import { useId } from 'react';
import styles from './segmented.module.css';

export interface Option<Value> {
  value: Value;
  label: string;
  /** A few quiet words beside the label. */
  hint?: string;
}

export interface ChoiceProps<Value> {
  /** What a screen reader calls it. */
  label: string;
  value: Value;
  options: readonly Option<Value>[];
  onChange(value: NoInfer<Value>): void;
}

/** A few choices side by side. They are radio buttons, so the arrow keys step through them. */
export function Segmented<Value extends string | number>({ label, value, options, onChange }: ChoiceProps<Value>) {
  const name = useId();
  return (
    <div role="radiogroup" aria-label={label} className={styles.group}>
      {options.map((option) => (
        <label key={option.value} className={styles.segment} title={option.hint}>
          <input type="radio" name={name} checked={option.value === value} onChange={() => onChange(option.value)} />
          {option.label}
        </label>
      ))}
    </div>
  );
}
