import { ArrowDownToLine, ListFilter } from 'lucide-react';
import { type ReactNode, useCallback, useEffect, useMemo, useRef, useState } from 'react';
import { formatCost, formatTokens, plural } from '../../main/contract/format.ts';
import type { ExchangeView } from '../../main/contract/rooms.ts';
import { totalTokens } from '../../main/contract/usage.ts';
import { useNavigation } from '../navigation.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { Feed, type FeedHandle } from '../ui/feed.tsx';
import { Empty, Failed, Skeleton } from '../ui/feedback.tsx';
import { SearchField } from '../ui/field.tsx';
import { KeyHints, useKeys } from '../ui/keys.tsx';
import { Select } from '../ui/select.tsx';
import { clockOf } from './clock.ts';
import { LINE_CHARACTERS } from './describe-step.tsx';
import { type Filter, type Row, rowsOf, VIEWS } from './rows.ts';
import { StepRow } from './step-row.tsx';
import { Legend, Swimlanes } from './swimlanes.tsx';
import styles from './trace.module.css';
import { useSteps } from './use-steps.ts';

const UNFILTERED = { view: 'Activity', seat: null, query: '' } as const;
const VIEW_OPTIONS = (Object.keys(VIEWS) as Filter['view'][]).map((view) => ({ value: view, label: view }));
const keyOf = ({ step }: Row) => step.id;

export function TraceTab({ exchange, picker }: { exchange: ExchangeView; picker: ReactNode }) {
  const { trace, error, retry, loadOlder, trim } = useSteps(exchange.number);
  const asked = useNavigation(({ step }) => step);
  const feed = useRef<FeedHandle>(null);
  const [filter, setFilter] = useState<Omit<Filter, 'keep'> | null>(null);
  const [cursor, setCursor] = useState<number>();
  const [expanded, setExpanded] = useState<number[]>([]);
  const [following, setFollowing] = useState(asked === null);
  const steps = trace?.steps;
  const rows = useMemo(
    () => rowsOf(steps ?? [], { ...UNFILTERED, ...filter, keep: asked?.id }),
    [steps, filter, asked],
  );
  const clock = useMemo(() => clockOf(steps ?? [], exchange.openedAt), [steps, exchange.openedAt]);
  const live = exchange.closedAt === undefined && !exchange.pause;

  const toggle = useCallback((id: number) => {
    setCursor(id);
    setFollowing(false);
    setExpanded((ids) => (ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id]));
  }, []);

  // A fold or a bar opens its row, once the page that holds it has loaded.
  const loaded = rows.some((row) => keyOf(row) === asked?.id);
  const beforeLoaded = asked !== null && asked.id < (steps?.[0]?.id ?? 0);
  useEffect(() => void (beforeLoaded && loadOlder?.()), [beforeLoaded, steps?.[0]]);
  useEffect(() => {
    if (!asked || !loaded) return;
    setCursor(asked.id);
    setExpanded((ids) => [...ids, asked.id]);
    feed.current?.reveal(asked.id);
  }, [asked, loaded]);

  /** A closed row of prose gets only the text that it shows, so the rest of the stream does not redraw it. */
  function textOf({ step }: Row) {
    const text = trace?.texts.get(step.id) ?? step.text;
    return step.kind === 'tool_call' || expanded.includes(step.id) ? text : text.slice(0, LINE_CHARACTERS);
  }

  function loadEarlier() {
    // A list that follows its end lets go of its oldest rows.
    setFollowing(false);
    loadOlder?.();
  }

  function move(by: 1 | -1) {
    const place = rows.findIndex((row) => keyOf(row) === cursor);
    const next = place < 0 ? rows.at(by > 0 ? 0 : -1) : rows[place + by];
    if (!next) return;
    setCursor(keyOf(next));
    feed.current?.reveal(keyOf(next));
    feed.current?.focus();
  }

  useKeys({
    j: () => move(1),
    k: () => move(-1),
    enter: cursor !== undefined && (() => toggle(cursor)),
    '/': !filter && (() => setFilter(UNFILTERED)),
  });

  return (
    <>
      <div className={styles.top}>
        {picker}
        <span className="grow truncate muted">
          {formatTokens(totalTokens(exchange.usage))} tokens · {formatCost(exchange.usage)}
        </span>
        <Legend />
        <IconButton
          small
          icon={ListFilter}
          label={filter ? 'Clear filters' : 'Filter'}
          aria-expanded={filter !== null}
          onClick={() => setFilter(filter ? null : UNFILTERED)}
        />
      </div>
      {steps && (
        <Swimlanes
          steps={steps}
          exchange={exchange.number}
          clock={clock}
          live={live}
          seat={filter?.seat ?? null}
          onSeat={(seat) => setFilter({ ...UNFILTERED, ...filter, seat })}
        />
      )}
      {loadOlder && (
        <p className={styles.partial}>
          Only the latest steps are shown.{' '}
          <Button variant="link" onClick={loadEarlier}>
            Load earlier ones
          </Button>
        </p>
      )}
      {filter && (
        <div className={styles.filter}>
          <SearchField
            autoFocus
            label="Filter steps"
            value={filter.query}
            onChange={(query) => setFilter({ ...filter, query })}
          />
          <Select
            label="Show"
            value={filter.view}
            options={VIEW_OPTIONS}
            onChange={(view) => setFilter({ ...filter, view })}
          />
        </div>
      )}
      {error && <Failed error={error} retry={retry} />}
      {!trace ? (
        <Skeleton />
      ) : rows.length === 0 ? (
        <Empty>
          {filter ? 'No step matches.' : live ? 'Waiting for the first step.' : 'This exchange has no steps to show.'}
        </Empty>
      ) : (
        <Feed
          key={JSON.stringify(filter)}
          ref={feed}
          role="group"
          label="Steps"
          items={rows}
          keyOf={keyOf}
          startAt={following ? undefined : (asked?.id ?? cursor)}
          following={following}
          onFollow={setFollowing}
          onJumpToLatest={() => setFollowing(true)}
          loadOlder={loadOlder}
          trim={trim}
        >
          {(row) => (
            <StepRow
              {...row}
              text={textOf(row)}
              elapsed={clock(row.step.at)}
              selected={keyOf(row) === cursor}
              expanded={expanded.includes(keyOf(row))}
              onToggle={toggle}
            />
          )}
        </Feed>
      )}
      <KeyHints hints={{ Move: ['J', 'K'], Expand: ['Enter'], Filter: ['/'] }}>
        {live && following ? (
          <span className="row">
            <ArrowDownToLine /> Following live
          </span>
        ) : (
          `${loadOlder ? 'Last ' : ''}${plural(rows.length, 'step')}`
        )}
      </KeyHints>
    </>
  );
}
