import type { ComponentProps, ReactNode } from 'react';
import styles from './sidebar.module.css';

interface NavItemProps extends ComponentProps<'button'> {
  icon: ReactNode;
  label: string;
  current?: boolean;
}

/** A row that leads somewhere. Its children go at the far end. */
export const NavItem = ({ icon, label, current, children, ...rest }: NavItemProps) => (
  <button type="button" className={styles.item} aria-current={current ? 'page' : undefined} {...rest}>
    <span className={styles.icon}>{icon}</span>
    <span className="grow truncate">{label}</span>
    {children}
  </button>
);
