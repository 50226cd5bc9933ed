import { ArrowRight, Plus, X } from 'lucide-react';
import type { KeyboardEvent, ReactNode } from 'react';
import { Button, IconButton } from '../ui/button.tsx';
import { ModelPicker } from '../ui/model-picker.tsx';
import styles from './delegation.module.css';

interface AddModelProps {
  label: string;
  /** Models not to offer. */
  taken: string[];
  onAdd(id: string): void;
  children?: ReactNode;
}

export const AddModel = ({ label, taken, onAdd, children = 'Add' }: AddModelProps) => (
  <ModelPicker
    label={label}
    value={null}
    only={({ id }) => !taken.includes(id)}
    onChange={(id) => id && onAdd(id)}
    trigger={
      <Button variant="ghost" icon={Plus}>
        {children}
      </Button>
    }
  />
);

export const Chip = ({ name, onRemove, children }: { name: string; onRemove(): void; children: ReactNode }) => (
  <span className={styles.chip}>
    {children}
    <IconButton small icon={X} label={`Remove ${name}`} onClick={onRemove} />
  </span>
);

export interface ListProps {
  models: string[];
  onChange(models: string[]): void;
}

export const moved = (models: string[], id: string, to: number): string[] =>
  models.filter((other) => other !== id).toSpliced(Math.max(0, to), 0, id);

const STEPS: Record<string, number> = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 };

/** Alt with an arrow moves the entry that has the focus. */
export const reorderByKey =
  ({ models, onChange }: ListProps, id: string) =>
  (event: KeyboardEvent) => {
    const step = event.altKey ? STEPS[event.key] : undefined;
    if (!step) return;
    event.preventDefault();
    onChange(moved(models, id, models.indexOf(id) + step));
  };

/** Models to fall back on, in order. `primary` is the one that they stand in for. */
export function Chain({ label, primary, ...list }: ListProps & { label: string; primary?: string }) {
  const { models, onChange } = list;
  return (
    <ol aria-label={label} className={styles.chain}>
      {primary && <li className="small secondary">{primary}</li>}
      {models.map((id, index) => (
        <li key={id} className="row" onKeyDown={reorderByKey(list, id)}>
          {(primary || index > 0) && <ArrowRight className="muted" />}
          <Chip name={id} onRemove={() => onChange(models.filter((other) => other !== id))}>
            <span className="truncate">{id}</span>
          </Chip>
        </li>
      ))}
      <li>
        <AddModel
          label={`Add to ${label.toLowerCase()}`}
          taken={primary ? [primary, ...models] : models}
          onAdd={(id) => onChange([...models, id])}
        />
      </li>
    </ol>
  );
}
