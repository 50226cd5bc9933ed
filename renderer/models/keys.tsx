import { KeyRound, Plus, X } from 'lucide-react';
import { useState } from 'react';
import type { KeyStorage, KeyView, ProvidersView, ProviderView } from '../../main/contract/settings.ts';
import { engine } from '../engine.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Field, TextField } from '../ui/field.tsx';
import { Card, Section } from '../ui/screen.tsx';
import styles from './models.module.css';

const KEPT: Record<KeyStorage, string> = {
  keychain: 'In the system keychain',
  file: 'In secrets.json, which only you can read',
  environment: 'From the environment',
  config: 'In config.json, as plain text',
};

const WILL_BE_KEPT = {
  keychain: 'It goes into the system keychain.',
  file: 'No system keychain is available, so it goes into secrets.json, which only you can read.',
};

interface KeyFieldProps {
  value: string;
  onChange(value: string): void;
  storage: ProvidersView['keyStorage'];
  placeholder?: string;
}

export const KeyField = ({ value, onChange, storage, placeholder }: KeyFieldProps) => (
  <Field label="API key" hint={`${WILL_BE_KEPT[storage]} Or type $NAME to read it from the environment.`}>
    <TextField
      type={value.startsWith('$') ? 'text' : 'password'}
      autoComplete="off"
      placeholder={placeholder}
      value={value}
      onChange={(event) => onChange(event.target.value)}
    />
  </Field>
);

interface KeysProps {
  provider: ProviderView;
  keyStorage: ProvidersView['keyStorage'];
}

function purposeOf({ onPlan, keys, problem }: ProviderView): string {
  if (onPlan) return problem ? 'Or pay by the token' : 'Used only while you are signed out';
  return keys.length > 1 ? 'A key that is refused or rate-limited rests while the next takes over' : '';
}

export function Keys({ provider, keyStorage }: KeysProps) {
  const [adding, setAdding] = useState(false);
  const [removing, setRemoving] = useState<KeyView>();
  return (
    <Section
      title="Keys"
      subtitle={purposeOf(provider)}
      actions={
        <Button small variant="ghost" icon={Plus} onClick={() => setAdding(true)}>
          Add key
        </Button>
      }
    >
      {provider.keys.length > 0 && (
        <Card>
          {provider.keys.map((key) => (
            <li key={key.id} className={styles.line}>
              <KeyRound className="muted" />
              <span className="truncate">{key.label}</span>
              <div className="grow small muted">
                {KEPT[key.storage]}
                {key.problem && <div className="attention">{key.problem}</div>}
              </div>
              {provider.origin === 'config' && (
                <IconButton small icon={X} label={`Remove ${key.label}`} onClick={() => setRemoving(key)} />
              )}
            </li>
          ))}
        </Card>
      )}
      {adding && <AddKeyDialog provider={provider} keyStorage={keyStorage} onClose={() => setAdding(false)} />}
      {removing && (
        <Dialog
          title={`Remove ${removing.label}?`}
          description="Roundtable forgets it. The key itself stays valid until you revoke it with the provider."
          action={{
            label: 'Remove',
            danger: true,
            run: () => engine.call('providers.removeKey', { provider: provider.id, id: removing.id }),
          }}
          onClose={() => setRemoving(undefined)}
        />
      )}
    </Section>
  );
}

function AddKeyDialog({ provider, keyStorage, onClose }: KeysProps & { onClose(): void }) {
  const [key, setKey] = useState('');
  const [label, setLabel] = useState('');
  const add = () => engine.call('providers.addKey', { provider: provider.id, key, label: label.trim() || undefined });
  return (
    <Dialog
      title={`Add a key for ${provider.name}`}
      action={{ label: 'Add', run: add, disabled: !key.trim() }}
      onClose={onClose}
    >
      <KeyField value={key} onChange={setKey} storage={keyStorage} />
      <Field label="Label" hint="Optional. It tells the keys of a pool apart.">
        <TextField value={label} onChange={(event) => setLabel(event.target.value)} />
      </Field>
    </Dialog>
  );
}
