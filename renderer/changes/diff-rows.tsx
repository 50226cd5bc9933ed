import { memo } from 'react';
import { type Token, useHighlight } from '../ui/highlight.ts';
import styles from './diff.module.css';
import { type Line, MARKS, type Row } from './diff-layout.ts';

/** A minified file is one line of megabytes. */
const MAX_COLUMNS = 2_000;

export const DiffRows = memo(({ rows, language, current }: { rows: Row[]; language?: string; current: boolean }) => {
  const lines = [...new Set(rows.flat())].filter((line) => line !== undefined);
  const tokens = useHighlight(lines.map(shownText).join('\n'), language);
  return (
    <div className={styles.block} aria-current={current || undefined}>
      {rows.map((row) => (
        <div key={row.map((line) => `${line?.oldNumber} ${line?.newNumber}`).join()} className={styles.row}>
          {(row.length === 1 ? (['both'] as const) : (['old', 'new'] as const)).map((side, index) => {
            const line = row[index];
            return (
              <div key={side} className={styles.line} data-kind={line?.kind ?? 'none'}>
                {side !== 'new' && <span className={styles.number}>{line?.oldNumber}</span>}
                {side !== 'old' && <span className={styles.number}>{line?.newNumber}</span>}
                <span className={styles.mark}>{line && MARKS[line.kind]}</span>
                <code>{line && <Code line={line} tokens={tokens?.[lines.indexOf(line)]} />}</code>
              </div>
            );
          })}
        </div>
      ))}
    </div>
  );
});

const shownText = ({ text }: Line) =>
  (text.length > MAX_COLUMNS ? `${text.slice(0, MAX_COLUMNS)}…` : text).replaceAll('\r', '␍');

function Code({ line, tokens = [{ text: shownText(line), offset: 0, style: {} }] }: { line: Line; tokens?: Token[] }) {
  const start = tokens[0]?.offset ?? 0;
  const between = (from: number, to: number) =>
    tokens.map(({ text, offset, style }) => {
      const part = text.slice(Math.max(0, start + from - offset), Math.max(0, start + to - offset));
      return (
        part && (
          <span key={offset} style={style}>
            {part}
          </span>
        )
      );
    });
  if (!line.changed) return between(0, Infinity);
  const [from, to] = line.changed;
  return (
    <>
      {between(0, from)}
      {to > from && <mark>{between(from, to)}</mark>}
      {between(to, Infinity)}
    </>
  );
}
