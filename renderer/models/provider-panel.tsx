import { Ellipsis, Pencil, Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { Adapter } from '../../main/contract/config.ts';
import type { ProvidersView, ProviderView } from '../../main/contract/settings.ts';
import { engine } from '../engine.ts';
import { SignInSection } from '../settings/sign-in-section.tsx';
import { IconButton } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Notice } from '../ui/feedback.tsx';
import { Switch } from '../ui/field.tsx';
import { Menu, MenuItem } from '../ui/menu.tsx';
import { attempt } from '../ui/toast.tsx';
import { API_NAMES, EndpointFields } from './endpoint-fields.tsx';
import { Keys } from './keys.tsx';
import { ModelTable } from './model-table.tsx';
import styles from './models.module.css';
import { ProviderTest } from './provider-test.tsx';

interface ProviderPanelProps {
  provider: ProviderView;
  keyStorage: ProvidersView['keyStorage'];
  /** Why its list could not be fetched when it was added. */
  warning?: string | null;
}

export function ProviderPanel({ provider, keyStorage, warning }: ProviderPanelProps) {
  const { id, name, origin, problem, onPlan } = provider;
  const [dialog, setDialog] = useState<'edit' | 'remove'>();
  const close = () => setDialog(undefined);
  const setEnabled = (enabled: boolean) =>
    attempt(engine.call('providers.update', { provider: id, patch: { disabled: enabled ? null : true } }));

  return (
    <section className={styles.panel} aria-label={name}>
      <div className={styles.heading}>
        <div className="grow">
          <h2>{name}</h2>
          <div className="small muted truncate">
            {API_NAMES[provider.adapter as Adapter] ?? provider.adapter} · {provider.baseUrl}
          </div>
        </div>
        <Switch label={`Use ${name}`} value={provider.enabled} onChange={setEnabled} />
        {origin === 'config' && (
          <Menu trigger={<IconButton icon={Ellipsis} label={`More for ${name}`} />}>
            <MenuItem icon={Pencil} onClick={() => setDialog('edit')}>
              Edit endpoint
            </MenuItem>
            <MenuItem danger icon={Trash2} onClick={() => setDialog('remove')}>
              Remove
            </MenuItem>
          </Menu>
        )}
      </div>
      {problem && !onPlan && <Notice tone="attention">{problem}</Notice>}
      {id === 'openai' && <SignInSection />}
      <Keys provider={provider} keyStorage={keyStorage} />
      {!onPlan && <ProviderTest provider={id} />}
      <ModelTable provider={provider} warning={warning} />

      {dialog === 'edit' && <EditDialog provider={provider} onClose={close} />}
      {dialog === 'remove' && (
        <Dialog
          title={`Remove ${name}?`}
          description="Its saved keys are deleted. Seats on its models stop until you give them another."
          action={{ label: 'Remove', danger: true, run: () => engine.call('providers.remove', { provider: id }) }}
          onClose={close}
        />
      )}
    </section>
  );
}

function EditDialog({ provider, onClose }: { provider: ProviderView; onClose(): void }) {
  const [endpoint, setEndpoint] = useState({ adapter: provider.adapter as Adapter, baseUrl: provider.baseUrl });
  // The address is shown with any secret in it hidden, so it is saved only once it has been changed.
  const baseUrl = endpoint.baseUrl === provider.baseUrl ? undefined : endpoint.baseUrl.trim();
  const save = () => engine.call('providers.update', { provider: provider.id, patch: { ...endpoint, baseUrl } });
  return (
    <Dialog
      title={`Edit ${provider.name}`}
      description="Its keys will be sent to this address."
      action={{ label: 'Save', run: save }}
      onClose={onClose}
    >
      <EndpointFields value={endpoint} onChange={setEndpoint} />
    </Dialog>
  );
}
