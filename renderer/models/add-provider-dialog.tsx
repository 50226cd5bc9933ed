import { ArrowLeft } from 'lucide-react';
import { useState } from 'react';
import type { Result } from '../../main/contract/api.ts';
import type { ProvidersView } from '../../main/contract/settings.ts';
import { engine } from '../engine.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Field, Switch, TextField } from '../ui/field.tsx';
import { type Endpoint, EndpointFields } from './endpoint-fields.tsx';
import { KeyField } from './keys.tsx';
import styles from './models.module.css';

type Choice = ProvidersView['presets'][number] | 'custom';

interface AddProviderProps extends ProvidersView {
  onAdded(added: Result<'providers.add'>): void;
  onClose(): void;
}

/** First a preset is picked, then its form is filled in. */
export function AddProviderDialog(props: AddProviderProps) {
  const [choice, setChoice] = useState<Choice>();
  const [filter, setFilter] = useState('');
  if (choice) {
    return (
      <ProviderForm {...props} preset={choice === 'custom' ? undefined : choice} onBack={() => setChoice(undefined)} />
    );
  }
  const wanted = filter.trim().toLowerCase();
  const matches = props.presets.filter(({ id, name }) => `${id} ${name}`.toLowerCase().includes(wanted));
  return (
    <Dialog wide title="Add a provider" closeLabel="Cancel" onClose={props.onClose}>
      <TextField
        aria-label="Find a provider"
        placeholder="Find a provider"
        value={filter}
        onChange={(event) => setFilter(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || event.nativeEvent.isComposing) return;
          event.preventDefault();
          setChoice(matches[0] ?? 'custom');
        }}
      />
      <div className={styles.presets}>
        {matches.map((preset) => (
          <button key={preset.id} type="button" onClick={() => setChoice(preset)}>
            <span className="truncate">{preset.name}</span>
            {preset.keyFound && <span className="small success">Key found</span>}
            {preset.local && <span className="small muted">Local</span>}
          </button>
        ))}
        <button type="button" onClick={() => setChoice('custom')}>
          Custom endpoint
        </button>
      </div>
    </Dialog>
  );
}

function freeId(wanted: string, taken: string[]): string {
  let id = wanted;
  for (let number = 2; taken.includes(id); number++) id = `${wanted}-${number}`;
  return id;
}

function ProviderForm(props: AddProviderProps & { preset?: ProvidersView['presets'][number]; onBack(): void }) {
  const { preset, providers, keyStorage, onAdded, onBack, onClose } = props;
  // A provider that was only detected gives way to the new entry. A working sign-in should not.
  const taken = providers.filter(({ origin, onPlan, problem }) => origin === 'config' || (onPlan && !problem));
  const [id, setId] = useState(
    preset
      ? freeId(
          preset.id,
          taken.map(({ id }) => id),
        )
      : '',
  );
  const [endpoint, setEndpoint] = useState<Endpoint>({
    adapter: preset?.adapter ?? 'openai-chat',
    baseUrl: preset?.baseUrl ?? '',
  });
  const [key, setKey] = useState('');
  const [local, setLocal] = useState(preset?.local ?? false);
  const optional = local || !preset ? 'Leave empty if it needs none' : undefined;

  const add = async () =>
    onAdded(await engine.call('providers.add', { preset: preset?.id, id, ...endpoint, key: key || undefined, local }));

  const keyField = (
    <KeyField
      value={key}
      onChange={setKey}
      storage={keyStorage}
      placeholder={preset?.keyFound ? `Leave empty to use $${preset.keyFound}` : optional}
    />
  );

  return (
    <Dialog
      title={`Add ${preset?.name ?? 'a custom endpoint'}`}
      action={{ label: 'Add', run: add }}
      footer={
        <Button variant="ghost" icon={ArrowLeft} onClick={onBack}>
          Back
        </Button>
      }
      onClose={onClose}
    >
      {/* A preset lacks only its key. An endpoint of one's own starts with where it is, and may need none. */}
      {preset && keyField}
      <Field label="Name" hint={`Its models will be called ${id || 'name'}/model.`}>
        <TextField
          required
          value={id}
          onChange={(event) => setId(event.target.value.trimStart().replace(/[\s/]/g, '-'))}
        />
      </Field>
      <EndpointFields value={endpoint} onChange={setEndpoint} />
      {!preset && keyField}
      {!preset && (
        <Switch label="Runs on my own hardware" value={local} onChange={setLocal}>
          Runs on my own hardware, so requests cost nothing
        </Switch>
      )}
    </Dialog>
  );
}
