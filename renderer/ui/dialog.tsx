import { Dialog as Base } from '@base-ui/react/dialog';
import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { messageOf } from '../../main/contract/refusal.ts';
import { Button, IconButton } from './button.tsx';
import { classes } from './classes.ts';
import styles from './dialog.module.css';
import { Notice } from './feedback.tsx';

interface ModalProps {
  label: string;
  onClose(): void;
  /** A click outside does not close it, as that could lose what was typed. */
  sticky?: boolean;
  className?: string;
  children: ReactNode;
}

/** A bare layer over the window that holds the focus until it is closed. */
export function Modal(props: ModalProps) {
  return (
    <Base.Root open disablePointerDismissal={props.sticky} onOpenChange={props.onClose}>
      <Base.Portal>
        <Base.Backdrop className={styles.backdrop} />
        <Base.Popup aria-label={props.label} className={classes(styles.modal, props.className)}>
          {props.children}
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  );
}

interface DialogProps {
  title: string;
  description?: ReactNode;
  wide?: boolean;
  onClose(): void;
  /** The main button. The dialog closes once `run` succeeds, and shows the error if it fails. */
  action?: { label: string; run(): unknown; danger?: boolean; disabled?: boolean };
  closeLabel?: string;
  /** More buttons, at the far side of the footer. */
  footer?: ReactNode;
  children?: ReactNode;
}

/** A form in a modal. It is open for as long as it is rendered. */
export function Dialog({ title, description, wide, onClose, action, closeLabel, footer, children }: DialogProps) {
  const [running, setRunning] = useState(false);
  const [error, setError] = useState<string>();

  async function submit() {
    setRunning(true);
    try {
      await action?.run();
      onClose();
    } catch (failure) {
      setError(messageOf(failure));
    } finally {
      setRunning(false);
    }
  }

  return (
    <Modal label={title} sticky={action !== undefined} onClose={onClose} className={classes(wide && styles.wide)}>
      <form
        className={styles.form}
        onChange={() => setError(undefined)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
          // Left alone it would reach the app's menu, and continue the room behind the dialog.
          event.preventDefault();
          event.stopPropagation();
          if (!action?.disabled && !action?.danger) event.currentTarget.requestSubmit();
        }}
        onSubmit={(event) => {
          event.preventDefault();
          // React bubbles through portals, so a dialog opened from another would submit both.
          event.stopPropagation();
          if (!running) void submit();
        }}
      >
        <div className={styles.heading}>
          <h2>{title}</h2>
          {description && <Base.Description className="secondary">{description}</Base.Description>}
        </div>
        {children && <div className={styles.body}>{children}</div>}
        {error && (
          <Notice tone="error" className={styles.error}>
            {error}
          </Notice>
        )}
        <div className={styles.footer}>
          <div className="row grow">{footer}</div>
          <Button onClick={onClose}>{closeLabel ?? (action ? 'Cancel' : 'Done')}</Button>
          {action && (
            <Button type="submit" variant={action.danger ? 'danger' : 'primary'} disabled={action.disabled}>
              {action.label}
            </Button>
          )}
        </div>
        <IconButton icon={X} label="Close" className={styles.close} onClick={onClose} />
      </form>
    </Modal>
  );
}
