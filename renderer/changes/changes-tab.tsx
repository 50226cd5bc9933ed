import type { ReactNode } from 'react';
import type { RoomView } from '../../main/contract/rooms.ts';

interface ChangesTabProps {
  room: RoomView;
  exchange: number;
  /** The inspector's exchange picker, for the start of the tab's first row. */
  picker: ReactNode;
}

export function ChangesTab({ picker }: ChangesTabProps) {
  return picker;
}
