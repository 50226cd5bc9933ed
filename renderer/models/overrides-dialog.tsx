import { useState } from 'react';
import type { Price } from '../../main/contract/config.ts';
import { EFFORTS } from '../../main/contract/effort.ts';
import { Refusal } from '../../main/contract/refusal.ts';
import type { ModelRow } from '../../main/contract/settings.ts';
import { engine } from '../engine.ts';
import { Dialog } from '../ui/dialog.tsx';
import { Field, Switch, TextField } from '../ui/field.tsx';
import styles from './models.module.css';

const RATES = { input: 'Input', output: 'Output', cacheRead: 'Cache read', cacheWrite: 'Cache write' };
type Rate = keyof typeof RATES;

function toPrice({ input, output, cacheRead, cacheWrite }: Partial<Record<Rate, number>>): Price | null {
  if (input !== undefined && output !== undefined) return { input, output, cacheRead, cacheWrite };
  if ((input ?? output ?? cacheRead ?? cacheWrite) === undefined) return null;
  throw new Refusal('Give both the input and the output price, or leave every price empty.');
}

const numberIn = ({ value, valueAsNumber }: HTMLInputElement) => (value === '' ? undefined : valueAsNumber);

export function OverridesDialog({ model, onClose }: { model: ModelRow; onClose(): void }) {
  const { provider, name, overrides } = model;
  const [contextWindow, setContextWindow] = useState(overrides.contextWindow);
  const [efforts, setEfforts] = useState<string[] | null>(overrides.efforts);
  const [rates, setRates] = useState<Partial<Record<Rate, number>>>(overrides.price ?? {});
  const [textOnly, setTextOnly] = useState(overrides.textOnly);
  const offered = efforts ?? model.efforts;
  const listed = overrides.price ? null : model.price;
  // With a price of one's own, an empty cache rate is the input rate.
  const ifEmpty = (rate: Rate) => (rate !== 'output' && rates.input !== undefined ? rates.input : listed?.[rate]);

  const save = () =>
    engine.call('models.override', {
      provider,
      name,
      overrides: { contextWindow, efforts, price: toPrice(rates), textOnly },
    });

  return (
    <Dialog
      title={`Override ${name}`}
      description="An empty field keeps what Roundtable knows of the model."
      action={{ label: 'Save', run: save }}
      onClose={onClose}
    >
      <Field label="Context window" hint="In tokens. A seat’s thread is compacted as it nears this.">
        <TextField
          type="number"
          min={1_024}
          placeholder={overrides.contextWindow ? undefined : String(model.contextWindow)}
          defaultValue={contextWindow ?? undefined}
          onChange={(event) => setContextWindow(numberIn(event.target) ?? null)}
        />
      </Field>
      <fieldset className={styles.group}>
        <legend>Dollars per million tokens</legend>
        <div className={styles.rates}>
          {(Object.keys(RATES) as Rate[]).map((rate) => (
            <Field key={rate} label={RATES[rate]}>
              <TextField
                type="number"
                min={0}
                step="any"
                placeholder={ifEmpty(rate)?.toFixed(2)}
                defaultValue={rates[rate]}
                onChange={(event) => setRates({ ...rates, [rate]: numberIn(event.target) })}
              />
            </Field>
          ))}
        </div>
      </fieldset>
      <Switch label="Choose its efforts" value={efforts !== null} onChange={(own) => setEfforts(own ? offered : null)}>
        Choose its efforts
      </Switch>
      {efforts && (
        <fieldset aria-label="Efforts" className={styles.efforts}>
          {EFFORTS.map((effort) => (
            <label key={effort}>
              <input
                type="checkbox"
                checked={efforts.includes(effort)}
                onChange={({ target }) =>
                  setEfforts(EFFORTS.filter((each) => (each === effort ? target.checked : efforts.includes(each))))
                }
              />
              {effort}
            </label>
          ))}
        </fieldset>
      )}
      <Switch label="Never send it images" value={textOnly} onChange={setTextOnly}>
        Never send it images
      </Switch>
    </Dialog>
  );
}
