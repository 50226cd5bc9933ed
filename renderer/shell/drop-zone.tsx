import { FolderDown } from 'lucide-react';
import { useEffect, useState } from 'react';
import { host } from '../engine.ts';
import { useNavigation } from '../navigation.ts';
import { attach } from '../room/composer/attach.ts';
import { useRooms } from '../rooms.ts';
import { attempt, toast } from '../ui/toast.tsx';
import styles from './app.module.css';
import { chooseFolder, openRoom } from './folders.ts';

/** A folder opens a room. A file joins the open room's draft; with no room, the engine says why it is no folder. */
async function receive({ items }: DataTransfer) {
  const room = useNavigation.getState().screen === 'room' ? useRooms.getState().view : undefined;
  // The items can be read only while the event lasts.
  const dropped = [...items].flatMap((item) => {
    const file = item.getAsFile();
    return file ? [{ file, isFolder: item.webkitGetAsEntry()?.isDirectory }] : [];
  });
  const files = room ? dropped.filter(({ isFolder }) => !isFolder).map(({ file }) => file) : [];
  if (room && files.length > 0) await attach(room, files);
  for (const { file } of dropped.filter(({ isFolder }) => isFolder || !room)) {
    if (!host.desktop) return chooseFolder(openRoom);
    const path = host.desktop.pathOf(file);
    if (path) await attempt(openRoom(path));
    else toast(`${file.name} is not a folder on this computer. Drop a project's folder.`, 'error');
  }
}

/** Makes the whole window a place to drop on. */
export function DropZone() {
  const [over, setOver] = useState(false);
  const inRoom = useNavigation(({ screen }) => screen === 'room');

  useEffect(() => {
    const listening = new AbortController();
    function onDrag(event: DragEvent) {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      setOver(event.type === 'dragleave' ? event.relatedTarget !== null : event.type !== 'drop');
      if (event.type === 'drop') void receive(event.dataTransfer);
    }
    for (const type of ['dragenter', 'dragover', 'dragleave', 'drop'] as const) {
      window.addEventListener(type, onDrag, { signal: listening.signal });
    }
    return () => listening.abort();
  }, []);

  if (!over) return null;
  return (
    <div className={styles.drop}>
      <FolderDown />
      Drop a folder to open a room{inRoom && ', or files to attach them'}
    </div>
  );
}
