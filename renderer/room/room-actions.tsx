import {
  Archive,
  ArchiveRestore,
  Braces,
  FileText,
  FolderOpen,
  FolderSearch,
  type LucideIcon,
  Pencil,
  Settings2,
  Trash2,
  Users,
} from 'lucide-react';
import type { RoomSettings } from '../../main/contract/journal.ts';
import type { RoomView } from '../../main/contract/rooms.ts';
import { type Closable, showDialog } from '../dialogs.tsx';
import { engine, host } from '../engine.ts';
import { chooseFolder } from '../shell/folders.ts';
import { Dialog } from '../ui/dialog.tsx';
import { lazy } from '../ui/lazy.ts';
import { NameDialog } from '../ui/name-dialog.tsx';
import { attempt, toast } from '../ui/toast.tsx';

const RoomSettingsDialog = lazy(async () => (await import('./room-settings.tsx')).RoomSettingsDialog);

export const configure = (room: RoomView, settings: Partial<RoomSettings>) =>
  engine.call('room.configure', { room: room.id, settings });

export const editRoom = (room: RoomView): void => showDialog(RoomSettingsDialog, { room });
export const locateFolder = (room: RoomView) => chooseFolder((workspace) => configure(room, { workspace }));

const rename = (room: RoomView) =>
  showDialog(NameDialog, { title: 'Rename room', name: room.name, save: (name) => configure(room, { name }) });

const saveTeam = ({ seats }: RoomView) =>
  showDialog(NameDialog, {
    title: 'Save seats as a team',
    name: '',
    async save(name) {
      await engine.call('teams.save', { team: { name, agents: seats.map(({ agent }) => agent) } });
      toast(`New rooms can now start with "${name}".`);
    },
  });

const exportAs = (room: RoomView, format: 'markdown' | 'json') =>
  attempt(engine.call('room.export', { room: room.id, format }).then(host.saveFile));

const DeleteRoom = ({ room, onClose }: Closable & { room: RoomView }) => (
  <Dialog
    title={`Delete "${room.name}"?`}
    description="Its messages, traces and undo history go for good. The files of your project stay."
    onClose={onClose}
    action={{ label: 'Delete', danger: true, run: () => engine.call('room.delete', { room: room.id }) }}
  />
);

interface RoomAction {
  label: string;
  icon: LucideIcon;
  danger?: boolean;
  run(): unknown;
}

/** What the room's menu and the palette offer. */
export function roomActions(room: RoomView): RoomAction[] {
  const { desktop } = host;
  return [
    { label: 'Room settings…', icon: Settings2, run: () => editRoom(room) },
    { label: 'Rename…', icon: Pencil, run: () => rename(room) },
    { label: 'Save seats as a team…', icon: Users, run: () => saveTeam(room) },
    ...(desktop
      ? [{ label: 'Show folder', icon: FolderOpen, run: () => attempt(desktop.openPath(room.workspace)) }]
      : []),
    { label: 'Locate folder…', icon: FolderSearch, run: () => locateFolder(room) },
    { label: 'Export as Markdown', icon: FileText, run: () => exportAs(room, 'markdown') },
    { label: 'Export as JSON', icon: Braces, run: () => exportAs(room, 'json') },
    {
      label: room.archived ? 'Unarchive' : 'Archive',
      icon: room.archived ? ArchiveRestore : Archive,
      run: () => attempt(configure(room, { archived: !room.archived })),
    },
    { label: 'Delete…', icon: Trash2, danger: true, run: () => showDialog(DeleteRoom, { room }) },
  ];
}
