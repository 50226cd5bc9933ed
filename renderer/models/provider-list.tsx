import { Plus } from 'lucide-react';
import { plural } from '../../main/contract/format.ts';
import type { ProviderView } from '../../main/contract/settings.ts';
import { engine, useQuery } from '../engine.ts';
import { Dot } from '../ui/marks.tsx';
import { Section } from '../ui/screen.tsx';
import { attempt } from '../ui/toast.tsx';
import styles from './models.module.css';

interface ProviderListProps {
  providers: ProviderView[];
  shown: string | undefined;
  onChoose(choice: { id: string; warning?: string | null }): void;
}

function stateOf({ enabled, problem, keyRefused, modelCount }: ProviderView) {
  if (!enabled) return { label: 'Off' };
  if (problem) return { label: 'Not ready', color: 'var(--attention-dot)' };
  if (keyRefused) return { label: 'Key refused', color: 'var(--attention-dot)' };
  return modelCount > 0 ? { label: plural(modelCount, 'model'), color: 'var(--success-dot)' } : { label: 'No models' };
}

export function ProviderList({ providers, shown, onChoose }: ProviderListProps) {
  const detected = useQuery('providers.detect', {}, ['settings.changed']).data ?? [];
  const servers = detected.filter(({ inUse, provider }) => !inUse && !providers.some(({ id }) => id === provider));

  async function add(preset: string) {
    const added = await attempt(engine.call('providers.add', { preset }));
    if (added) onChoose(added);
  }

  return (
    <>
      <Section title="Providers">
        {providers.map((provider) => {
          const { label, color } = stateOf(provider);
          return (
            <button
              key={provider.id}
              type="button"
              className={styles.entry}
              aria-current={provider.id === shown}
              onClick={() => onChoose({ id: provider.id })}
            >
              <Dot color={color} hollow={!color} />
              <strong className="truncate">{provider.name}</strong>
              <span className="small muted">{label}</span>
              <span className="small muted truncate">{provider.access}</span>
            </button>
          );
        })}
      </Section>
      {servers.length > 0 && (
        <Section title="Running on this machine">
          {servers.map(({ provider, name, detail }) => (
            <button key={provider} type="button" className={styles.entry} onClick={() => add(provider)}>
              <Plus />
              <strong className="truncate">{name}</strong>
              <span className="small muted">Add</span>
              <span className="small muted truncate">{detail}</span>
            </button>
          ))}
        </Section>
      )}
    </>
  );
}
