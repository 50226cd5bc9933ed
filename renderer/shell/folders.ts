import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { showDialog } from '../dialogs.tsx';
import { engine, host } from '../engine.ts';
import { showRoom, showScreen } from '../navigation.ts';
import { lazy } from '../ui/lazy.ts';
import { attempt } from '../ui/toast.tsx';

const FolderPicker = lazy(async () => (await import('./folder-picker.tsx')).FolderPicker);

/** The room that was asked for while no model was set up. It is stored, since setting one up can take a restart. */
export const useWaitingRoom = create<{ waiting?: { workspace?: string } }>()(
  persist(() => ({}), { name: 'waiting-room' }),
);
export const forgetWaitingRoom = (): void => void useWaitingRoom.setState({ waiting: undefined });

/** Seats the default team around a folder, or around a scratch folder. */
export async function openRoom(workspace?: string): Promise<void> {
  try {
    showRoom((await engine.call('room.create', { workspace })).id);
    forgetWaitingRoom();
  } catch (error) {
    if ((await engine.call('models.list', {})).models.length > 0) throw error;
    // Refuses what is no folder, which no model would mend.
    if (workspace !== undefined) await engine.call('folders.list', { path: workspace });
    useWaitingRoom.setState({ waiting: { workspace } });
    showScreen('welcome');
  }
}

/** A browser cannot name a folder of the engine's machine, so there the engine lists them. */
export async function chooseFolder(onChoose: (path: string) => Promise<unknown>): Promise<void> {
  if (!host.desktop) return showDialog(FolderPicker, { onChoose });
  await attempt(host.desktop.chooseFolder().then((path) => path && onChoose(path)));
}
