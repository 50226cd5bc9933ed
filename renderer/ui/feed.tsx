import { ArrowDown } from 'lucide-react';
import {
  type ReactNode,
  type Ref,
  useCallback,
  useEffect,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import { type ContextProp, Virtuoso, type VirtuosoHandle } from 'react-virtuoso';
import { Button } from './button.tsx';
import styles from './feed.module.css';

const NEAR_BOTTOM = 8;
const MOST_KEPT = 1_000;
/** Up to so many items are drawn at once. To open at the end of more, Virtuoso shows nothing for a dozen frames. */
export const SCREENFUL = 16;
/** Virtuoso counts down from here as older items are put in front. */
const FIRST_INDEX = 1e9;

export interface FeedHandle {
  /** Brings an item into view and stops following. */
  reveal(key: number): void;
  focus(): void;
}

interface FeedProps<Item> {
  ref?: Ref<FeedHandle>;
  label: string;
  role: 'log' | 'group';
  items: Item[];
  keyOf(item: Item): number;
  children(item: Item): ReactNode;
  footer?: ReactNode;
  /** The key of the item to open at. Without one it opens at the end. */
  startAt?: number;
  /** Whether the view keeps to the end as it grows. Scrolling away turns it off, and scrolling back on. */
  following: boolean;
  onFollow(following: boolean): void;
  /** Each is given only while there is more to load on that side. */
  loadOlder?(): void;
  loadNewer?(): void;
  /** Called when it has grown long while following, to let go of the oldest items. */
  trim(): void;
  onJumpToLatest(): void;
  /** Told the key of the topmost item in view, as the person scrolls. */
  onPlace?(key: number): void;
}

const PARTS = {
  Header: () => <div className={styles.margin} />,
  Footer: ({ context }: ContextProp<{ footer: ReactNode }>) => <div className={styles.footer}>{context.footer}</div>,
};

/** A long list that grows at its end. Only what is in view is in the page. */
export function Feed<Item>({ ref, items, keyOf, following, onFollow, ...props }: FeedProps<Item>) {
  const list = useRef<VirtuosoHandle>(null);
  const scroller = useRef<HTMLElement>(null);
  const last = useRef({ top: 0, following });
  const [endInView, setEndInView] = useState(true);
  const firstIndex = useFirstIndex(items, keyOf);
  const indexOf = (key?: number) => items.findIndex((item) => keyOf(item) === key);
  const [opening] = useState(() => {
    const index = indexOf(props.startAt);
    if (index >= 0) return { initialTopMostItemIndex: { index, align: 'start' } } as const;
    if (following && items.length <= SCREENFUL) return { initialItemCount: items.length };
    return { initialTopMostItemIndex: { index: 'LAST', align: 'end' } } as const;
  });

  // Virtuoso's own `scrollerRef` comes after the first frame, which would show the top of the list.
  const findScroller = useCallback((feed: HTMLElement | null) => {
    scroller.current = feed?.firstElementChild as HTMLElement | null;
  }, []);

  function keepToEnd() {
    if (last.current.following) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }

  function follow(now: boolean) {
    last.current.following = now;
    onFollow(now);
  }

  useImperativeHandle(ref, () => ({
    reveal(key) {
      follow(false);
      // If items were just put in front, Virtuoso scrolls by their height over the next two frames.
      requestAnimationFrame(() => requestAnimationFrame(() => list.current?.scrollIntoView({ index: indexOf(key) })));
    },
    focus: () => scroller.current?.focus(),
  }));

  useLayoutEffect(() => {
    last.current.following = following;
    keepToEnd();
    const observer = new ResizeObserver(keepToEnd);
    if (scroller.current) observer.observe(scroller.current);
    return () => observer.disconnect();
  }, [following]);

  useEffect(() => {
    if (following && items.length > MOST_KEPT) props.trim();
  });

  // The list scrolls by itself too, as it measures its items, so only a scroll that follows input is the person's.
  const touchedAt = useRef(Number.NEGATIVE_INFINITY);
  const touch = ({ timeStamp }: { timeStamp: number }) => {
    touchedAt.current = timeStamp;
  };

  function onScroll({ timeStamp }: { timeStamp: number }) {
    const element = scroller.current;
    if (!element) return;
    const { scrollTop, scrollHeight, clientHeight } = element;
    const [up, atEnd] = [scrollTop < last.current.top, scrollHeight - scrollTop - clientHeight < NEAR_BOTTOM];
    last.current.top = scrollTop;
    if (timeStamp - touchedAt.current > 1_000 && !element.matches(':active')) return keepToEnd();
    if (atEnd ? !props.loadNewer : up) follow(atEnd);
    const { top } = element.getBoundingClientRect();
    const rows = [...element.querySelectorAll<HTMLElement>('[data-index]')];
    const item = items[Number(rows.find((row) => row.getBoundingClientRect().bottom > top)?.dataset.index)];
    if (item) props.onPlace?.(keyOf(item));
  }

  return (
    <div ref={findScroller} className={styles.feed}>
      <Virtuoso
        ref={list}
        role={props.role}
        aria-label={props.label}
        aria-live="off"
        data-pane
        className={styles.scroller}
        data={items}
        context={{ footer: props.footer }}
        components={PARTS}
        computeItemKey={(_, item) => keyOf(item)}
        itemContent={(_, item) => props.children(item)}
        firstItemIndex={firstIndex}
        {...opening}
        increaseViewportBy={400}
        startReached={props.loadOlder}
        endReached={props.loadNewer}
        totalListHeightChanged={() => requestAnimationFrame(keepToEnd)}
        atBottomThreshold={NEAR_BOTTOM}
        atBottomStateChange={setEndInView}
        onScroll={onScroll}
        onWheel={touch}
        onTouchMove={touch}
        onKeyDown={touch}
        onPointerDown={(event) => event.target === event.currentTarget && touch(event)}
      />
      {!following && (!endInView || props.loadNewer) && (
        <Button icon={ArrowDown} className={styles.jump} onClick={props.onJumpToLatest}>
          Jump to latest
        </Button>
      )}
    </div>
  );
}

/** Moves by as many items as were added or dropped in front, which is how Virtuoso keeps the view still. */
function useFirstIndex<Item>(items: Item[], keyOf: (item: Item) => number): number {
  const [known, setKnown] = useState({ items, index: FIRST_INDEX });
  if (known.items === items) return known.index;
  const placeOf = (first: Item | undefined, among: Item[]) =>
    first === undefined ? 0 : Math.max(0, among.map(keyOf).indexOf(keyOf(first)));
  const index = known.index - placeOf(known.items[0], items) + placeOf(items[0], known.items);
  setKnown({ items, index });
  return index;
}
