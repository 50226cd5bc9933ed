import { ArrowUp, Plus, Shuffle, X } from 'lucide-react';
import { useState } from 'react';
import { type Combo, STRATEGIES } from '../../main/contract/config.ts';
import { Refusal } from '../../main/contract/refusal.ts';
import { engine } from '../engine.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Field, Stepper, TextField } from '../ui/field.tsx';
import { ModelPicker, useModels } from '../ui/model-picker.tsx';
import { Card, Section } from '../ui/screen.tsx';
import { Segmented } from '../ui/segmented.tsx';
import { attempt } from '../ui/toast.tsx';
import styles from './models.module.css';

type Target = Combo['targets'][number];

const STRATEGY_WORDS = {
  failover: { label: 'Failover', hint: 'The first that answers, from the top.', weighted: false },
  'round-robin': { label: 'Round-robin', hint: 'In turn, by weight.', weighted: true },
  random: { label: 'Random', hint: 'A draw for each request, by weight.', weighted: true },
  'least-used': { label: 'Least used', hint: 'The one that has had the fewest requests.', weighted: false },
};
const OPTIONS = STRATEGIES.map((value) => ({ value, ...STRATEGY_WORDS[value] }));

/** The proxy takes a strategy that it does not know for failover. */
const strategyOf = (combo?: Combo) => STRATEGIES.find((known) => known === combo?.strategy) ?? 'failover';

const idOf = ({ provider, model }: Target) => `${provider}/${model}`;

const saveCombo = (name: string, combo: object | null) =>
  engine.call('settings.update', { patch: { combos: { [name]: combo } } });

export function Combos({ combos }: { combos: Record<string, Combo> }) {
  const [editing, setEditing] = useState<{ name?: string; combo?: Combo }>();
  return (
    <Section title="Combos" actions={<IconButton small icon={Plus} label="Add combo" onClick={() => setEditing({})} />}>
      {Object.keys(combos).length === 0 && (
        <p className="small muted">One name for several models, so that a seat carries on when one is down.</p>
      )}
      {Object.entries(combos).map(([name, combo]) => (
        <button key={name} type="button" className={styles.entry} onClick={() => setEditing({ name, combo })}>
          <Shuffle />
          <strong className="truncate">combo/{name}</strong>
          <span className="small muted">{strategyOf(combo)}</span>
          <span className="small muted truncate">{combo.targets.map(idOf).join(', ')}</span>
        </button>
      ))}
      {editing && <ComboDialog {...editing} taken={Object.keys(combos)} onClose={() => setEditing(undefined)} />}
    </Section>
  );
}

function ComboDialog({
  name: saved,
  combo,
  taken,
  onClose,
}: {
  name?: string;
  combo?: Combo;
  taken: string[];
  onClose(): void;
}) {
  const models = useModels();
  const [name, setName] = useState(saved ?? '');
  const [strategy, setStrategy] = useState(strategyOf(combo));
  const [targets, setTargets] = useState(combo?.targets ?? []);
  const [cooldownMs, setCooldownMs] = useState(combo?.cooldownMs);

  const chosen = OPTIONS.find(({ value }) => value === strategy);

  function save() {
    if (!saved && !/^[\w.-]+$/.test(name)) throw new Refusal('A name has only letters, digits, ".", "-" and "_".');
    if (!saved && taken.includes(name)) throw new Refusal(`There is a combo "${name}" already. Pick another name.`);
    return saveCombo(name, { strategy, targets, cooldownMs: cooldownMs ?? null });
  }

  function add(id: string | null) {
    const model = models.find((each) => each.id === id);
    if (model) setTargets([...targets, { provider: model.provider, model: model.name }]);
  }

  return (
    <Dialog
      title={saved ? `Edit combo/${saved}` : 'Add a combo'}
      action={{ label: 'Save', run: save, disabled: !name || targets.length === 0 }}
      footer={
        saved && (
          <Button variant="ghost" className="error" onClick={() => attempt(saveCombo(saved, null).then(onClose))}>
            Remove
          </Button>
        )
      }
      onClose={onClose}
    >
      {!saved && (
        <Field label="Name" hint={`Seats ask for it as combo/${name || 'name'}.`}>
          <TextField value={name} onChange={(event) => setName(event.target.value.trim())} />
        </Field>
      )}
      <div>
        <Segmented label="Strategy" value={strategy} options={OPTIONS} onChange={(value) => setStrategy(value)} />
        <p className={styles.more}>{chosen?.hint}</p>
      </div>
      {targets.length > 0 && <Targets targets={targets} weighted={chosen?.weighted ?? false} onChange={setTargets} />}
      <div>
        <ModelPicker
          label="Add model"
          value={null}
          only={({ provider, name }) => provider !== 'combo' && !targets.map(idOf).includes(`${provider}/${name}`)}
          trigger={<Button icon={Plus}>Add model</Button>}
          onChange={add}
        />
      </div>
      <Field label="Cool-down" hint="Seconds that a model rests after it fails.">
        <TextField
          type="number"
          min={0}
          step="any"
          placeholder="60"
          defaultValue={cooldownMs && cooldownMs / 1_000}
          onChange={({ target }) => setCooldownMs(target.value ? target.valueAsNumber * 1_000 : undefined)}
        />
      </Field>
    </Dialog>
  );
}

function Targets({
  targets,
  weighted,
  onChange,
}: {
  targets: Target[];
  weighted: boolean;
  onChange(targets: Target[]): void;
}) {
  return (
    <Card>
      {targets.map((target, place) => {
        const others = targets.toSpliced(place, 1);
        return (
          <li key={idOf(target)} className={styles.line}>
            <span className="small muted figures">{place + 1}</span>
            <span className="grow truncate">{idOf(target)}</span>
            {weighted && (
              <Stepper
                label={`Weight of ${idOf(target)}`}
                value={target.weight ?? 1}
                max={100}
                onChange={(weight) => onChange(targets.with(place, { ...target, weight }))}
              />
            )}
            <IconButton
              small
              icon={ArrowUp}
              label={`Move ${idOf(target)} up`}
              disabled={place === 0}
              onClick={() => onChange(others.toSpliced(place - 1, 0, target))}
            />
            <IconButton small icon={X} label={`Remove ${idOf(target)}`} onClick={() => onChange(others)} />
          </li>
        );
      })}
    </Card>
  );
}
