import { PanelLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import { toggleSidebar, useSidebarShown } from '../navigation.ts';
import { IconButton } from './button.tsx';
import { classes } from './classes.ts';
import styles from './screen.module.css';

interface HeaderProps {
  title: string;
  subtitle?: ReactNode;
  actions?: ReactNode;
}

/** The top bar of a screen. It brings back a hidden sidebar. */
export function ScreenHeader({ title, subtitle, actions, className }: HeaderProps & { className?: string }) {
  const alone = !useSidebarShown();
  return (
    <header className={classes(styles.header, alone && styles.alone, className)}>
      {alone && <IconButton icon={PanelLeft} label="Show sidebar" keys="mod+b" onClick={toggleSidebar} />}
      <h1 className="truncate">{title}</h1>
      <div className={styles.subtitle}>{subtitle}</div>
      {actions && <div className={styles.actions}>{actions}</div>}
    </header>
  );
}

interface ScreenProps extends HeaderProps {
  /** No padding around the body, for screens that are ruled from edge to edge. */
  flush?: boolean;
  /** A panel on the right, which goes below the body in a narrow window. */
  aside?: ReactNode;
  children: ReactNode;
}

/** A header over a scrolling body. The body is a size container, so `@container (width < 640px)` works inside it. */
export const Screen = ({ flush, aside, children, ...header }: ScreenProps) => (
  <div className={classes(styles.screen, aside !== undefined && styles.split)}>
    <div className={styles.main}>
      <ScreenHeader {...header} />
      <div className={classes(styles.body, !flush && styles.padded)}>{children}</div>
    </div>
    {aside && <aside className={styles.aside}>{aside}</aside>}
  </div>
);

export const Section = ({ title, subtitle, actions, children }: HeaderProps & { children: ReactNode }) => (
  <section className={styles.section} aria-label={title}>
    <div className={styles.sectionHeading}>
      <h2>{title}</h2>
      <span className="grow small muted">{subtitle}</span>
      {actions}
    </div>
    {children}
  </section>
);

interface SettingRowProps {
  label: string;
  hint?: ReactNode;
  /** Goes under the hint, such as an "Add" button. */
  action?: ReactNode;
  children: ReactNode;
}

/** A setting's name and hint on the left, and its controls on the right. */
export const SettingRow = ({ label, hint, action, children }: SettingRowProps) => (
  <div className={styles.setting}>
    <div>
      <div className={styles.label}>{label}</div>
      <div className="small muted">{hint}</div>
      {action && <div className={styles.action}>{action}</div>}
    </div>
    <div className={styles.controls}>{children}</div>
  </div>
);

/** A bordered list with a hairline between its `<li>` rows. */
export const Card = ({ className, children }: { className?: string; children: ReactNode }) => (
  <ul className={classes(styles.card, className)}>{children}</ul>
);
