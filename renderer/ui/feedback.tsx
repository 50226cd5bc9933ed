import { CircleAlert, Info, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Query } from '../engine.ts';
import { Button } from './button.tsx';
import { classes } from './classes.ts';
import styles from './feedback.module.css';

const ICONS = { info: Info, attention: TriangleAlert, error: CircleAlert };

interface NoticeProps {
  tone?: keyof typeof ICONS;
  icon?: LucideIcon;
  title?: string;
  actions?: ReactNode;
  className?: string;
  children?: ReactNode;
}

/** An inline message: what happened, why, and the buttons that deal with it. */
export function Notice({ tone = 'info', icon: Icon = ICONS[tone], title, actions, className, children }: NoticeProps) {
  return (
    <div role={tone === 'error' ? 'alert' : 'status'} data-tone={tone} className={classes(styles.notice, className)}>
      <Icon />
      <div className={styles.words}>
        {title && <strong>{title}</strong>}
        {children && <div>{children}</div>}
      </div>
      {actions && <div className={styles.actions}>{actions}</div>}
    </div>
  );
}

/** One sentence and at most one action, in the middle of a pane. */
export const Empty = ({ children, action }: { children: ReactNode; action?: ReactNode }) => (
  <div className={styles.empty}>
    <p>{children}</p>
    {action}
  </div>
);

/** Stays invisible for 300 ms, so that quick loads do not flash. */
export const Skeleton = () => (
  <div className={styles.skeleton} role="progressbar" aria-label="Loading">
    <span />
    <span />
    <span />
  </div>
);

export const Failed = ({ error, retry }: { error: string; retry(): void }) => (
  <Notice tone="error" className={styles.failed} actions={<Button onClick={retry}>Retry</Button>}>
    {error}
  </Notice>
);

/** A query's result once it is there; until then a skeleton, or its error with Retry. */
export function Loaded<Data>({ query, children }: { query: Query<Data>; children(data: Data): ReactNode }) {
  if (query.error) return <Failed error={query.error} retry={query.refresh} />;
  return query.data === undefined ? <Skeleton /> : children(query.data);
}
