import { Minus, Plus, Search } from 'lucide-react';
import { type ComponentProps, type ReactNode, useEffect, useRef } from 'react';
import { IconButton } from './button.tsx';
import { classes } from './classes.ts';
import styles from './field.module.css';
import { isComposing, Shortcut, useKeys } from './keys.tsx';

/** A label above one control, and a hint below it. */
export const Field = ({ label, hint, children }: { label: string; hint?: ReactNode; children: ReactNode }) => (
  <div className={styles.field}>
    {/* biome-ignore lint/a11y/noLabelWithoutControl: the control is the child */}
    <label className={styles.field}>
      <span className={styles.label}>{label}</span>
      {children}
    </label>
    {hint && <span className="small muted">{hint}</span>}
  </div>
);

/** A label above several controls, or above one that names itself. */
export const Group = ({ label, hint, children }: { label: string; hint?: ReactNode; children: ReactNode }) => (
  <fieldset className={styles.field}>
    <legend className={styles.label}>{label}</legend>
    {children}
    {hint && <span className="small muted">{hint}</span>}
  </fieldset>
);

/** Fields side by side, as many as fit. */
export const Columns = ({ children }: { children: ReactNode }) => <div className={styles.columns}>{children}</div>;

export const TextField = ({ className, ...rest }: ComponentProps<'input'>) => (
  <input className={classes(styles.input, className)} spellCheck={false} {...rest} />
);

/** Grows with its text. */
export const TextArea = ({ className, ...rest }: ComponentProps<'textarea'>) => (
  <textarea className={classes(styles.input, styles.area, className)} {...rest} />
);

interface ControlProps<Value> {
  /** What a screen reader calls it. */
  label: string;
  value: Value;
  onChange(value: Value): void;
}

/** A filter that `/` focuses and Esc clears. */
export function SearchField({ label, value, onChange, autoFocus }: ControlProps<string> & { autoFocus?: boolean }) {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => void (autoFocus && input.current?.focus()), [autoFocus]);
  useKeys({ '/': () => input.current?.focus() });
  return (
    <label className={classes(styles.input, styles.search)}>
      <Search />
      <input
        ref={input}
        aria-label={label}
        placeholder={label}
        spellCheck={false}
        value={value}
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Escape' || isComposing(event.nativeEvent)) return;
          event.preventDefault();
          onChange('');
          event.currentTarget.blur();
        }}
      />
      <Shortcut keys="/" />
    </label>
  );
}

export function Stepper({
  label,
  value,
  onChange,
  min = 1,
  max,
}: ControlProps<number> & { min?: number; max: number }) {
  return (
    <fieldset className={styles.stepper} aria-label={label}>
      <IconButton small icon={Minus} label="Decrease" disabled={value <= min} onClick={() => onChange(value - 1)} />
      <output>{value}</output>
      <IconButton small icon={Plus} label="Increase" disabled={value >= max} onClick={() => onChange(value + 1)} />
    </fieldset>
  );
}

/** `children` is the text beside it: On or Off unless given. */
export function Switch({
  label,
  value,
  onChange,
  disabled,
  children = value ? 'On' : 'Off',
}: ControlProps<boolean> & { disabled?: boolean; children?: ReactNode }) {
  return (
    <button
      type="button"
      role="switch"
      aria-label={label}
      aria-checked={value}
      disabled={disabled}
      className={styles.switch}
      onClick={() => onChange(!value)}
    >
      <span className={styles.track} />
      {children}
    </button>
  );
}
