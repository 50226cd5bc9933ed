import { type ComponentType, createElement, type ReactNode } from 'react';
import { create } from 'zustand';

export interface Closable {
  onClose(): void;
}

const useDialog = create<{ shown?: ReactNode }>(() => ({}));
let opened = 0;

/** Opens a dialog from anywhere, in place of the one that was open. */
export function showDialog<Props extends Closable>(dialog: ComponentType<Props>, props: Omit<Props, 'onClose'>): void {
  const key = ++opened;
  const onClose = () => key === opened && useDialog.setState({ shown: undefined });
  useDialog.setState({ shown: createElement(dialog, { ...props, key, onClose } as unknown as Props) });
}

export const OpenDialog = (): ReactNode => useDialog().shown;
