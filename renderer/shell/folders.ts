import { showDialog } from '../dialogs.tsx';
import { engine, host } from '../engine.ts';
import { showRoom } from '../navigation.ts';
import { lazy } from '../ui/lazy.ts';
import { attempt } from '../ui/toast.tsx';

const FolderPicker = lazy(async () => (await import('./folder-picker.tsx')).FolderPicker);

/** Seats the default team around a folder, or around a scratch folder. */
export async function openRoom(workspace?: string): Promise<void> {
  showRoom((await engine.call('room.create', { workspace })).id);
}

/** A browser cannot name a folder of the engine's machine, so there the engine lists them. */
export async function chooseFolder(onChoose: (path: string) => Promise<unknown>): Promise<void> {
  if (!host.desktop) return showDialog(FolderPicker, { onChoose });
  await attempt(host.desktop.chooseFolder().then((path) => path && onChoose(path)));
}
