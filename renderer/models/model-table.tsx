import { Plus, RefreshCw, SlidersHorizontal } from 'lucide-react';
import { useState } from 'react';
import { formatTokens, plural } from '../../main/contract/format.ts';
import { messageOf } from '../../main/contract/refusal.ts';
import type { ModelRow, ProviderView } from '../../main/contract/settings.ts';
import { engine, useEvent, useQuery } from '../engine.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Loaded, Notice } from '../ui/feedback.tsx';
import { Field, SearchField, Switch, TextField } from '../ui/field.tsx';
import { Tag } from '../ui/marks.tsx';
import { Section } from '../ui/screen.tsx';
import { attempt, toast } from '../ui/toast.tsx';
import styles from './models.module.css';
import { OverridesDialog } from './overrides-dialog.tsx';

const FILTER_FROM = 16;
const MAX_ROWS = 100;

export function ModelTable({ provider, warning }: { provider: ProviderView; warning?: string | null }) {
  const query = useQuery('providers.models', { provider: provider.id }, ['settings.changed']);
  const [filter, setFilter] = useState('');
  const [fetching, setFetching] = useState(false);
  const [failure, setFailure] = useState(warning);
  const [dialog, setDialog] = useState<ModelRow | 'add'>();
  const close = () => setDialog(undefined);
  useEvent('settings.changed', () => setFailure(null));

  async function fetchList() {
    setFetching(true);
    setFailure(null);
    await engine.call('providers.discover', { provider: provider.id }).then(
      ({ count }) => toast(`${provider.name} lists ${plural(count, 'model')}.`),
      (error) => setFailure(messageOf(error)),
    );
    setFetching(false);
  }

  function table(rows: ModelRow[]) {
    if (rows.length === 0) return <p className="muted">No models yet. Fetch the list, or add one by its name.</p>;
    const matches = rows.filter(({ name }) => name.toLowerCase().includes(filter.trim().toLowerCase()));
    return (
      <>
        <table className={styles.table}>
          <thead>
            <tr>
              <th>Model</th>
              <th>Context</th>
              <th>Efforts</th>
              <th>In / out per 1M</th>
              <th>
                <span className="visually-hidden">Overrides</span>
              </th>
            </tr>
          </thead>
          <tbody>
            {matches.slice(0, MAX_ROWS).map((row) => (
              <Row key={row.name} row={row} onEdit={() => setDialog(row)} />
            ))}
          </tbody>
        </table>
        {matches.length === 0 && <p className={styles.more}>No model has that in its name.</p>}
        {matches.length > MAX_ROWS && (
          <p className={styles.more}>Filter to reach the other {matches.length - MAX_ROWS}.</p>
        )}
      </>
    );
  }

  return (
    <Section
      title="Models"
      actions={
        <>
          {(query.data?.length ?? 0) >= FILTER_FROM && (
            <SearchField label="Filter models" value={filter} onChange={setFilter} />
          )}
          {!provider.onPlan && (
            <Button small variant="ghost" icon={RefreshCw} disabled={fetching} onClick={fetchList}>
              Fetch list
            </Button>
          )}
          <Button small variant="ghost" icon={Plus} onClick={() => setDialog('add')}>
            Add model
          </Button>
        </>
      }
    >
      {failure && (
        <Notice tone="attention" title="The list could not be fetched" className={styles.failure}>
          {failure}
        </Notice>
      )}
      <Loaded query={query}>{table}</Loaded>
      {dialog === 'add' && <AddModelDialog provider={provider} onClose={close} />}
      {typeof dialog === 'object' && <OverridesDialog model={dialog} onClose={close} />}
    </Section>
  );
}

const dollars = new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD', maximumFractionDigits: 3 });

function priceOf({ price, billing }: ModelRow): string {
  if (billing === 'local') return 'Free';
  if (!price) return billing === 'subscription' ? 'On plan' : 'Unknown';
  const rates = `${dollars.format(price.input)} / ${dollars.format(price.output)}`;
  return billing === 'subscription' ? `≈${rates} on plan` : rates;
}

const ladderOf = (efforts: string[]) =>
  efforts.length > 3 ? `${efforts[0]} to ${efforts.at(-1)}` : efforts.join(', ') || 'None';

function Row({ row, onEdit }: { row: ModelRow; onEdit(): void }) {
  const { provider, name, overrides } = row;
  const setEnabled = (enabled: boolean) => attempt(engine.call('models.enable', { provider, name, enabled }));
  return (
    <tr data-off={!row.enabled}>
      <th scope="row">
        <div className="row">
          <Switch label={`Use ${name}`} value={row.enabled} onChange={setEnabled}>
            <span className="truncate" title={row.id}>
              {name}
            </span>
          </Switch>
          {!row.vision && <Tag>text only</Tag>}
        </div>
      </th>
      <td data-own={overrides.contextWindow !== null}>
        {formatTokens(row.contextWindow).replace('.0', '')}{' '}
        {row.contextWindowGuessed && <Tag tone="attention">guess</Tag>}
      </td>
      <td data-own={overrides.efforts !== null}>{ladderOf(row.efforts)}</td>
      <td data-own={overrides.price !== null}>{priceOf(row)}</td>
      <td>
        <IconButton small icon={SlidersHorizontal} label={`Override ${name}`} onClick={onEdit} />
      </td>
    </tr>
  );
}

function AddModelDialog({ provider, onClose }: { provider: ProviderView; onClose(): void }) {
  const [name, setName] = useState('');
  const add = () => engine.call('models.enable', { provider: provider.id, name, enabled: true });
  const hint =
    provider.adapter === 'azure-openai' ? 'The name of your deployment.' : 'Exactly as the provider spells it.';
  return (
    <Dialog
      title={`Add a model to ${provider.name}`}
      action={{ label: 'Add', run: add, disabled: !name.trim() }}
      onClose={onClose}
    >
      <Field label="Model name" hint={hint}>
        <TextField value={name} onChange={(event) => setName(event.target.value)} />
      </Field>
    </Dialog>
  );
}
