import { Import, Plus } from 'lucide-react';
import { useState } from 'react';
import type { ProvidersView } from '../../main/contract/settings.ts';
import { engine, useQuery } from '../engine.ts';
import { Button } from '../ui/button.tsx';
import { Loaded } from '../ui/feedback.tsx';
import { ModelPicker } from '../ui/model-picker.tsx';
import { Screen, SettingRow } from '../ui/screen.tsx';
import { attempt } from '../ui/toast.tsx';
import { AddProviderDialog } from './add-provider-dialog.tsx';
import { Combos } from './combos.tsx';
import { ImportDialog } from './import-dialog.tsx';
import styles from './models.module.css';
import { ProviderList } from './provider-list.tsx';
import { ProviderPanel } from './provider-panel.tsx';

export function ModelsScreen() {
  const providers = useQuery('providers.list', {}, ['settings.changed']);
  const settings = useQuery('settings.get', {}, ['settings.changed']).data;
  const [dialog, setDialog] = useState<'add' | 'import'>();
  const [chosen, setChosen] = useState<{ id: string; warning?: string | null }>();
  const close = () => setDialog(undefined);

  const all = providers.data?.providers ?? [];
  const shown = all.find(({ id }) => id === chosen?.id) ?? all.find(({ problem }) => !problem) ?? all[0];
  const warning = shown?.id === chosen?.id ? chosen?.warning : undefined;
  // An edit may reorder the list, and the panel must not change under the person's hand.
  if (shown && !chosen) setChosen({ id: shown.id });

  function body({ providers, keyStorage }: ProvidersView) {
    return (
      <div className={styles.columns}>
        <div className={styles.side}>
          <ProviderList providers={providers} shown={shown?.id} onChoose={setChosen} />
          <Combos combos={settings?.config.combos ?? {}} />
        </div>
        {shown && <ProviderPanel key={shown.id} provider={shown} keyStorage={keyStorage} warning={warning} />}
      </div>
    );
  }

  return (
    <Screen
      flush
      title="Models"
      subtitle="Where seats get their models, and what each one can do"
      actions={
        <>
          <Button variant="ghost" icon={Import} onClick={() => setDialog('import')}>
            Import
          </Button>
          <Button variant="primary" icon={Plus} onClick={() => setDialog('add')}>
            Add provider
          </Button>
        </>
      }
    >
      <DefaultModel />
      <Loaded query={providers}>{body}</Loaded>
      {dialog === 'add' && providers.data && (
        <AddProviderDialog {...providers.data} onAdded={setChosen} onClose={close} />
      )}
      {dialog === 'import' && <ImportDialog onClose={close} />}
    </Screen>
  );
}

function DefaultModel() {
  const current = useQuery('models.list', {}, ['settings.changed']).data?.defaultModel ?? null;
  return (
    <div className={styles.default}>
      <SettingRow label="Default model" hint="For seats that name no other.">
        <ModelPicker
          label="Default model"
          className={styles.picker}
          value={current}
          only={({ provider }) => provider !== 'combo'}
          onChange={(model) => model && attempt(engine.call('models.setDefault', { model }))}
        />
      </SettingRow>
    </div>
  );
}
