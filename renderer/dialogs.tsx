import { type ComponentType, createElement, type ReactNode } from 'react';
import { create } from 'zustand';
import { Boundary } from './ui/boundary.tsx';

export interface Closable {
  onClose(): void;
}

const useDialog = create<{ shown?: ReactNode }>(() => ({}));
let opened = 0;

/** Opens a dialog from anywhere, in place of the one that was open. */
export function showDialog<Props extends Closable>(dialog: ComponentType<Props>, props: Omit<Props, 'onClose'>): void {
  const key = ++opened;
  const onClose = () => key === opened && useDialog.setState({ shown: undefined });
  const shown = <Boundary key={key}>{createElement(dialog, { ...props, onClose } as Props)}</Boundary>;
  useDialog.setState({ shown });
}

export const OpenDialog = (): ReactNode => useDialog().shown;
