import { useState } from 'react';
import { formatTokens, plural } from '../../main/contract/format.ts';
import { NO_TOTALS, type Share, worthOf } from '../../main/contract/ledger.ts';
import { sumOf, totalTokens } from '../../main/contract/usage.ts';
import { briefCost, describeCost } from '../../main/contract/usage-figures.ts';
import { classes } from '../ui/classes.ts';
import { Meter } from '../ui/marks.tsx';
import styles from './usage.module.css';

const LINES = 4;

/** A model without its provider, where that still tells it from the others. */
export function shortName(model: string, among: string[]): string {
  const bare = (id: string) => id.slice(id.lastIndexOf('/') + 1);
  return among.some((other) => other !== model && bare(other) === bare(model)) ? model : bare(model);
}

interface BreakdownProps {
  of: 'room' | 'seat' | 'model';
  /** Dearest first. */
  shares: (Share & { id?: string | null })[];
  colorOf?(name: string): string;
}

/** The dearest lines, and the rest as one that unfolds. */
export function Breakdown({ of, shares, colorOf }: BreakdownProps) {
  const [unfolded, setUnfolded] = useState(false);
  const whole = sumOf(NO_TOTALS, shares);
  const amount = worthOf(whole) > 0 ? worthOf : totalTokens;
  const shown = unfolded || shares.length <= LINES ? shares : shares.slice(0, LINES - 1);
  const names = shares.map(({ name }) => name);
  const rest = shares.slice(shown.length);

  const figures = (share: Share, color = 'var(--muted)') => (
    <>
      <td>
        <Meter label={`Share of ${share.name}`} value={amount(share) / (amount(whole) || 1)} color={color} />
      </td>
      <td className="muted">{formatTokens(totalTokens(share))}</td>
      <td className={classes(worthOf(share) === 0 && 'muted')} title={describeCost(share)}>
        {briefCost(share)}
      </td>
    </>
  );

  return (
    <div>
      <table className={styles.breakdown} aria-label={`By ${of}`}>
        <thead>
          <tr>
            <th scope="col">By {of}</th>
            <th scope="col">
              <span className="visually-hidden">Share</span>
            </th>
            <th scope="col">Tokens</th>
            <th scope="col">Cost</th>
          </tr>
        </thead>
        <tbody>
          {shown.map((share) => (
            <tr key={share.id ?? share.name}>
              <td className="truncate" title={share.name}>
                {of === 'model' ? shortName(share.name, names) : share.name}
              </td>
              {figures(share, colorOf?.(share.name))}
            </tr>
          ))}
          {shares.length > LINES && (
            <tr>
              <td>
                <button type="button" aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)}>
                  {unfolded ? 'Show fewer' : plural(rest.length, `other ${of}`)}
                </button>
              </td>
              {!unfolded && figures({ ...sumOf(NO_TOTALS, rest), name: `other ${of}s` })}
            </tr>
          )}
        </tbody>
      </table>
    </div>
  );
}
