import { X } from 'lucide-react';
import { useEffect } from 'react';
import { createPortal } from 'react-dom';
import { create } from 'zustand';
import { messageOf } from '../../main/contract/refusal.ts';
import { useNavigation } from '../navigation.ts';
import { IconButton } from './button.tsx';
import { Notice } from './feedback.tsx';
import styles from './toast.module.css';

type Tone = 'info' | 'error';

const useToast = create<{ shown?: { text: string; tone: Tone } }>(() => ({}));
const dismiss = () => useToast.setState({ shown: undefined });

/** An error is about the last thing tried, so it goes when the person tries something else or moves on. */
const dismissError = () => useToast.getState().shown?.tone === 'error' && dismiss();
useNavigation.subscribe((now, before) => (now.screen !== before.screen || now.room !== before.room) && dismissError());

/** Tells of something that left no other mark on the screen. */
export const toast = (text: string, tone: Tone = 'info'): void => void useToast.setState({ shown: { text, tone } });

/** Waits for an action that has no place of its own for an error, and shows the error. */
export async function attempt<Value>(action: Promise<Value>): Promise<Value | undefined> {
  dismissError();
  try {
    return await action;
  } catch (error) {
    toast(messageOf(error), 'error');
    return undefined;
  }
}

export function Toast() {
  const { shown } = useToast();
  useEffect(() => {
    if (shown?.tone !== 'info') return;
    const timer = setTimeout(dismiss, 4_000);
    return () => clearTimeout(timer);
  }, [shown]);
  if (!shown) return null;
  return createPortal(
    <Notice
      tone={shown.tone}
      className={styles.toast}
      actions={<IconButton small icon={X} label="Dismiss" onClick={dismiss} />}
    >
      {shown.text}
    </Notice>,
    document.body,
  );
}
