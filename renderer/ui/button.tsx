import type { LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';
import styles from './button.module.css';
import { classes } from './classes.ts';
import { Shortcut, spellKeys } from './keys.tsx';

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'outline' | 'primary' | 'ghost' | 'danger' | 'link';
  small?: boolean;
  icon?: LucideIcon;
  /** A shortcut to show, such as `mod+o`. Bind it with `useKeys`. */
  keys?: string;
}

export function Button({ variant = 'outline', small, icon: Icon, keys, className, children, ...rest }: ButtonProps) {
  return (
    <button
      type="button"
      className={classes(styles.button, styles[variant], small && styles.small, className)}
      {...rest}
    >
      {Icon && <Icon />}
      {children}
      {keys && <Shortcut keys={keys} />}
    </button>
  );
}

interface IconButtonProps extends Omit<ButtonProps, 'children'> {
  icon: LucideIcon;
  label: string;
}

export const IconButton = ({ label, keys, className, ...rest }: IconButtonProps) => (
  <Button
    variant="ghost"
    aria-label={label}
    title={keys ? `${label} (${spellKeys(keys)})` : label}
    className={classes(styles.square, className)}
    {...rest}
  />
);
