import { Import, Plus } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import type { ProvidersView } from '../../main/contract/settings.ts';
import { engine, useQuery } from '../engine.ts';
import { useNavigation } from '../navigation.ts';
import { Button } from '../ui/button.tsx';
import { Loaded, Notice } from '../ui/feedback.tsx';
import { ModelPicker } from '../ui/model-picker.tsx';
import { Screen, SettingRow } from '../ui/screen.tsx';
import { attempt } from '../ui/toast.tsx';
import { AddProviderDialog } from './add-provider-dialog.tsx';
import { Combos } from './combos.tsx';
import { ImportDialog } from './import-dialog.tsx';
import styles from './models.module.css';
import { ProviderList } from './provider-list.tsx';
import { ProviderPanel } from './provider-panel.tsx';

interface Choice {
  id: string;
  warning?: string | null;
  /** The person asked for it. In a narrow window its panel lies below the list, out of sight. */
  reveal?: boolean;
}

export function ModelsScreen() {
  const providers = useQuery('providers.list', {}, ['settings.changed']);
  const settings = useQuery('settings.get', {}, ['settings.changed']).data;
  const [dialog, setDialog] = useState<'add' | 'import'>();
  const asked = useNavigation(({ provider }) => provider);
  const [chosen, setChosen] = useState<Choice | undefined>(asked ? { id: asked, reveal: true } : undefined);
  const choose = (choice: Choice) => setChosen({ ...choice, reveal: true });
  const close = () => setDialog(undefined);

  const all = providers.data?.providers ?? [];
  const shown = all.find(({ id }) => id === chosen?.id) ?? all.find(({ problem }) => !problem) ?? all[0];
  const warning = shown?.id === chosen?.id ? chosen?.warning : undefined;
  // An edit may reorder the list, and the panel must not change under the person's hand.
  if (shown && !chosen) setChosen({ id: shown.id });

  const columns = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const [list, panel] = columns.current?.children ?? [];
    if (!chosen?.reveal || !list || !panel) return;
    if (panel.getBoundingClientRect().top > list.getBoundingClientRect().top) panel.scrollIntoView();
  }, [chosen, shown?.id]);

  function body({ providers, keyStorage }: ProvidersView) {
    return (
      <div ref={columns} className={styles.columns}>
        <div className={styles.side}>
          <ProviderList providers={providers} shown={shown?.id} onChoose={choose} />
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
      {settings && settings.warnings.length > 0 && (
        <Notice tone="attention" className={styles.warnings}>
          {settings.warnings.map((warning) => (
            <p key={warning}>{warning}</p>
          ))}
        </Notice>
      )}
      <DefaultModel />
      <Loaded query={providers}>{body}</Loaded>
      {dialog === 'add' && providers.data && <AddProviderDialog {...providers.data} onAdded={choose} onClose={close} />}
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
