import { create } from 'zustand';
import { messageOf } from '../main/contract/refusal.ts';
import type { RoomSummary, RoomView } from '../main/contract/rooms.ts';
import { clearDraft } from './drafts.ts';
import { engine } from './engine.ts';
import { showScreen, useNavigation } from './navigation.ts';

interface Rooms {
  /** Newest first when loaded, and then in a steady order, so that rows do not move under the pointer. */
  list?: RoomSummary[];
  /** The open room, kept current. */
  view?: RoomView;
  error?: string;
}

export const useRooms = create<Rooms>(() => ({}));

const SUMMARY_KEYS = ['name', 'workspace', 'archived', 'status', 'updatedAt'] as const;

function withRoom(list: RoomSummary[], room: RoomSummary): RoomSummary[] {
  const known = list.find(({ id }) => id === room.id);
  if (!known) return [room, ...list];
  return SUMMARY_KEYS.every((key) => known[key] === room[key]) ? list : list.with(list.indexOf(known), room);
}

async function loadView(): Promise<void> {
  const { room } = useNavigation.getState();
  if (room === null) return;
  const view = await engine.call('room.get', { room });
  if (useNavigation.getState().room === room) useRooms.setState({ view, error: undefined });
}

const fail = (error: unknown) => useRooms.setState({ error: messageOf(error) });

function leave(room: string) {
  if (useNavigation.getState().room !== room) return;
  useNavigation.setState({ room: null });
  if (useNavigation.getState().screen === 'room') showScreen('welcome');
}

export async function loadRooms(): Promise<void> {
  try {
    const list = await engine.call('rooms.list', {});
    const { room } = useNavigation.getState();
    if (room !== null && !list.some(({ id }) => id === room)) leave(room);
    useRooms.setState({ list: list.toSorted((a, b) => b.updatedAt - a.updatedAt), error: undefined });
    await loadView();
  } catch (error) {
    fail(error);
  }
}

/** Keeps the store true for as long as the page lives. */
export function followRooms(): void {
  engine.subscribe((event) => {
    const { list } = useRooms.getState();
    if (event.type === 'room.changed') {
      const open = event.room.id === useNavigation.getState().room;
      useRooms.setState({ list: list && withRoom(list, event.room), ...(open && { view: event.room }) });
    } else if (event.type === 'room.deleted') {
      leave(event.room);
      clearDraft(event.room);
      useRooms.setState({ list: list?.filter(({ id }) => id !== event.room) });
    }
  });
  useNavigation.subscribe(({ room }, before) => {
    if (room === before.room) return;
    useRooms.setState({ view: undefined, error: undefined });
    loadView().catch(fail);
  });
  // A folder can move, and a branch change, while the person is in another app.
  window.addEventListener('focus', () => loadView().catch(fail));
  void loadRooms();
}
