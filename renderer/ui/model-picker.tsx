import { Combobox } from '@base-ui/react/combobox';
import { Check, ChevronDown } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Model } from '../../main/contract/config.ts';
import { useQuery } from '../engine.ts';
import { classes } from './classes.ts';
import styles from './popup.module.css';
import { Select } from './select.tsx';

const NO_MODELS: Model[] = [];
const BILLING = { subscription: 'Codex sign-in', metered: 'API key', local: 'Local' };

export const useModels = (): Model[] => useQuery('models.list', {}, ['settings.changed']).data?.models ?? NO_MODELS;

/** How a model is reached and paid for, in a word or two. */
export const routeOf = (model: Model): string => (model.provider === 'combo' ? 'Combo' : BILLING[model.billing]);

interface ModelPickerProps {
  label: string;
  value: string | null;
  /** Gets null only where `none` is offered. */
  onChange(id: string | null): void;
  /** Offers "no model" under this name. */
  none?: string;
  only?(model: Model): boolean;
  /** A button to open it, such as "Add model", in place of the box that shows the value. */
  trigger?: ReactElement;
  className?: string;
}

/** Every model that can be asked for, with a search field. */
export function ModelPicker({ label, value, onChange, none, only = () => true, trigger, className }: ModelPickerProps) {
  const routes = new Map(
    useModels()
      .filter(only)
      .map((model) => [model.id, routeOf(model)]),
  );
  const shown = value ?? none ?? null;
  return (
    <Combobox.Root
      items={[...(none ? [none] : []), ...routes.keys()]}
      value={shown}
      autoHighlight
      onValueChange={(id) => id !== null && onChange(id === none ? null : id)}
    >
      {trigger ? (
        <Combobox.Trigger aria-label={label} render={trigger} />
      ) : (
        <Combobox.Trigger aria-label={label} className={classes(styles.trigger, className)}>
          <span className="truncate">{shown ?? 'Choose a model'}</span>
          <ChevronDown />
        </Combobox.Trigger>
      )}
      <Combobox.Portal>
        <Combobox.Positioner className={styles.positioner} align="start" sideOffset={4}>
          <Combobox.Popup aria-label={label} className={classes(styles.popup, styles.searchable)}>
            <Combobox.Input aria-label="Search models" placeholder="Search models" />
            <Combobox.Empty className={styles.empty}>No such model. Add its provider under Models.</Combobox.Empty>
            <Combobox.List aria-label="Models">
              {(id: string) => (
                <Combobox.Item key={id} value={id} className={styles.item}>
                  <span className={styles.check}>{id === shown && <Check />}</span>
                  <span className="truncate">{id}</span>
                  <span className={styles.hint}>{routes.get(id)}</span>
                </Combobox.Item>
              )}
            </Combobox.List>
          </Combobox.Popup>
        </Combobox.Positioner>
      </Combobox.Portal>
    </Combobox.Root>
  );
}

interface EffortPickerProps<Effort> {
  label: string;
  value: Effort | null;
  efforts: readonly Effort[];
  onChange(effort: Effort | null): void;
  className?: string;
}

/** One of `efforts`, or null for the model's default. */
export const EffortPicker = <Effort extends string>({ efforts, ...rest }: EffortPickerProps<Effort>) => (
  <Select
    options={[{ value: null, label: 'Default effort' }, ...efforts.map((value) => ({ value, label: value }))]}
    {...rest}
  />
);
