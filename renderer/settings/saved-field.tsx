import { type ComponentProps, useState } from 'react';
import { messageOf } from '../../main/contract/refusal.ts';
import { TextField } from '../ui/field.tsx';
import styles from './settings.module.css';

interface Props extends Omit<ComponentProps<'input'>, 'value'> {
  label: string;
  value: string;
  save(text: string): Promise<unknown>;
}

/** Saves on Enter or on leaving. A refused value stays in the field beside the reason, until Esc drops it. */
export function SavedField({ label, value, save, ...rest }: Props) {
  // A draft belongs to the value that it was typed over, so the saved value takes its place on arrival.
  const [state, setState] = useState<{ over: string; text: string; error?: string }>();
  if (state && state.over !== value) setState(undefined);

  async function commit() {
    if (!state) return;
    if (state.text.trim() === value) return setState(undefined);
    // A refusal may take a while, and must not undo what was typed meanwhile.
    const refuse = (error: unknown) => setState((now) => (now === state ? { ...now, error: messageOf(error) } : now));
    await save(state.text.trim()).catch(refuse);
  }

  return (
    <>
      <TextField
        {...rest}
        aria-label={label}
        aria-invalid={state?.error !== undefined}
        value={state?.text ?? value}
        onChange={(event) => setState({ over: value, text: event.target.value })}
        onBlur={() => state?.error ?? commit()}
        onKeyDown={(event) => {
          if (event.key === 'Enter' && !event.nativeEvent.isComposing) void commit();
          if (event.key !== 'Escape' || !state) return;
          event.preventDefault();
          setState(undefined);
        }}
      />
      {state?.error && (
        <span role="alert" className={`small error ${styles.words}`}>
          {state.error}
        </span>
      )}
    </>
  );
}
