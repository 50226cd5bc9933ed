import { useRef, useState } from 'react';
import type { Cursor, RequestFilter, Scope } from '../../main/contract/ledger.ts';
import { useQuery } from '../engine.ts';
import { Button } from '../ui/button.tsx';
import { Empty, Loaded } from '../ui/feedback.tsx';
import { SearchField } from '../ui/field.tsx';
import { useKeys } from '../ui/keys.tsx';
import { Dot } from '../ui/marks.tsx';
import { Segmented } from '../ui/segmented.tsx';
import type { Palette } from './palette.ts';
import { COLUMNS, RequestLine } from './request-line.tsx';
import styles from './request-log.module.css';

const PAGE = 50;

const KINDS = [
  { value: 'all', label: 'All' },
  { value: 'rewritten', label: 'Rewritten' },
  { value: 'errors', label: 'Errors' },
] as const;

export type LogFilter = Pick<RequestFilter, 'only' | 'text'>;

interface RequestLogProps {
  scope: Scope;
  filter: LogFilter;
  onFilter(filter: LogFilter): void;
  palette: Palette;
}

/** The first page is live. Older ones stand still, so that nothing moves under the reader. */
export function RequestLog({ scope, filter, onFilter, palette }: RequestLogProps) {
  const question = JSON.stringify([scope, filter]);
  const [paging, setPaging] = useState({ question, starts: [] as Cursor[] });
  const starts = paging.question === question ? paging.starts : [];
  const live = starts.length === 0;
  const page = useQuery(
    'usage.requests',
    { ...scope, ...filter, before: starts.at(-1), limit: PAGE },
    live ? ['request'] : [],
  );
  const older = page.stale ? null : page.data?.older;

  const body = useRef<HTMLTableSectionElement>(null);
  function move(by: number) {
    const lines = [...(body.current?.querySelectorAll('button') ?? [])];
    lines[Math.max(0, lines.findIndex((line) => line.matches(':focus')) + by)]?.focus();
  }
  useKeys({ j: () => move(1), k: () => move(-1) });

  return (
    <section className={styles.log} aria-label="Request log">
      <div className={styles.heading}>
        <h2>Request log</h2>
        <span className="row grow small muted figures">
          <Dot color={live ? 'var(--success-dot)' : undefined} hollow={!live} />
          {live ? 'Live' : `Page ${starts.length + 1}`}
        </span>
        <SearchField label="Filter requests" value={filter.text} onChange={(text) => onFilter({ ...filter, text })} />
        <Segmented
          label="Kind of request"
          value={filter.only ?? 'all'}
          options={KINDS}
          onChange={(kind) => onFilter({ ...filter, only: kind === 'all' ? undefined : kind })}
        />
      </div>
      <Loaded query={page}>
        {({ requests, older: more }) =>
          requests.length === 0 ? (
            <Empty>{more ? 'No match so far, but there are older requests to search.' : 'No request matches.'}</Empty>
          ) : (
            <div className={styles.scroller}>
              <table>
                <thead>
                  <tr>
                    {COLUMNS.map((column) => (
                      <th key={column} scope="col">
                        {column}
                      </th>
                    ))}
                  </tr>
                </thead>
                <tbody ref={body}>
                  {requests.map((request) => (
                    <RequestLine key={request.id} request={request} color={palette.seat(request.seat ?? '')} />
                  ))}
                </tbody>
              </table>
            </div>
          )
        }
      </Loaded>
      {(!live || page.data?.older) && (
        <div className={styles.paging}>
          <Button small disabled={live} onClick={() => setPaging({ question, starts: starts.slice(0, -1) })}>
            Newer
          </Button>
          <Button
            small
            disabled={!page.data?.older}
            onClick={() => older && setPaging({ question, starts: [...starts, older] })}
          >
            Older
          </Button>
        </div>
      )}
    </section>
  );
}
