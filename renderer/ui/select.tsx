import { Select as Base } from '@base-ui/react/select';
import { Check, ChevronDown } from 'lucide-react';
import { classes } from './classes.ts';
import styles from './popup.module.css';
import type { ChoiceProps } from './segmented.tsx';

interface SelectProps<Value> extends ChoiceProps<Value> {
  /** Drawn as a heading, with no box. */
  bare?: boolean;
  disabled?: boolean;
  className?: string;
}

export function Select<Value extends string | number | null>(props: SelectProps<Value>) {
  const { label, value, options, onChange, bare, disabled, className } = props;
  return (
    <Base.Root value={value} disabled={disabled} onValueChange={(next) => onChange(next as Value)}>
      <Base.Trigger aria-label={label} className={classes(styles.trigger, bare && styles.bare, className)}>
        <span className="truncate">{options.find((option) => option.value === value)?.label ?? value}</span>
        <ChevronDown />
      </Base.Trigger>
      <Base.Portal>
        <Base.Positioner className={styles.positioner} align="start" sideOffset={4} alignItemWithTrigger={false}>
          <Base.Popup className={styles.popup} aria-label={label}>
            {options.map((option) => (
              <Base.Item key={option.value} value={option.value} label={option.label} className={styles.item}>
                <span className={styles.check}>{option.value === value && <Check />}</span>
                <Base.ItemText className="truncate">{option.label}</Base.ItemText>
                {option.hint && <span className={styles.hint}>{option.hint}</span>}
              </Base.Item>
            ))}
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
}
