import { createContext, use } from 'react';
import { sameName } from '../../main/contract/agent.ts';
import { colorAt } from '../ui/marks.tsx';

/** What every message and step needs of its room. It changes rarely, so they are rarely drawn again. */
export const Table = createContext({ room: '', workspace: '', seats: [] as string[] });

export function useSeatColor(): (name: string) => string {
  const { seats } = use(Table);
  return (name) => colorAt(seats.findIndex((seat) => sameName(seat, name)));
}
