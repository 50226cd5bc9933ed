import {
  Box,
  ChartColumn,
  CirclePlay,
  FileDiff,
  FolderOpen,
  Keyboard,
  ListTree,
  type LucideIcon,
  Network,
  PanelLeft,
  PanelRight,
  Pause,
  Play,
  Search,
  Settings2,
  Square,
  SquarePen,
} from 'lucide-react';
import type { MenuCommand } from '../../main/contract/host.ts';
import { showDialog } from '../dialogs.tsx';
import { engine } from '../engine.ts';
import { inspect, showRoom, showScreen, toggleInspector, toggleSidebar, useNavigation } from '../navigation.ts';
import { lazy } from '../ui/lazy.ts';
import { attempt } from '../ui/toast.tsx';
import { chooseFolder, openRoom } from './folders.ts';

export const Palette = lazy(async () => (await import('./palette.tsx')).Palette);
const Shortcuts = lazy(async () => (await import('./shortcuts.tsx')).Shortcuts);

export interface Command {
  label: string;
  icon: LucideIcon;
  keys?: string;
  /** It does nothing unless a room is on the screen. */
  inRoom?: boolean;
  run(): void;
}

const anywhere = (label: string, icon: LucideIcon, run: () => void, keys?: string): Command => ({
  label,
  icon,
  run,
  keys,
});

const inRoom = (label: string, icon: LucideIcon, run: (room: string) => void, keys?: string): Command => ({
  label,
  icon,
  keys,
  inRoom: true,
  run() {
    const { screen, room } = useNavigation.getState();
    if (screen === 'room' && room !== null) run(room);
  },
});

const call = (name: 'room.stop' | 'room.pause' | 'room.continue') => (room: string) =>
  attempt(engine.call(name, { room }));

async function startDemo() {
  const { room, message } = await engine.call('room.demo', {});
  showRoom(room.id);
  await engine.call('room.send', { room: room.id, key: crypto.randomUUID(), text: message });
}

/** The one table behind the keyboard map, the palette and the native menus. */
export const COMMANDS = {
  search: anywhere('Search', Search, () => showDialog(Palette, {}), 'mod+k'),
  'new-room': anywhere('New room', SquarePen, () => showScreen('welcome'), 'mod+n'),
  'open-folder': anywhere('Open folder…', FolderOpen, () => chooseFolder(openRoom), 'mod+o'),
  stop: inRoom('Stop', Square, call('room.stop'), 'mod+.'),
  pause: inRoom('Pause', Pause, call('room.pause')),
  continue: inRoom('Continue', Play, call('room.continue'), 'mod+enter'),
  trace: inRoom('Show trace', ListTree, () => inspect('trace'), 'mod+1'),
  changes: inRoom('Show changes', FileDiff, () => inspect('changes'), 'mod+2'),
  'room-usage': inRoom("Show this room's usage", ChartColumn, () => inspect('usage'), 'mod+3'),
  'toggle-inspector': inRoom('Toggle inspector', PanelRight, toggleInspector, 'mod+i'),
  'toggle-sidebar': anywhere('Toggle sidebar', PanelLeft, toggleSidebar, 'mod+b'),
  usage: anywhere('Usage', ChartColumn, () => showScreen('usage')),
  models: anywhere('Models', Box, () => showScreen('models')),
  delegation: anywhere('Delegation', Network, () => showScreen('delegation')),
  settings: anywhere('Settings', Settings2, () => showScreen('settings'), 'mod+,'),
  demo: anywhere('Try the scripted demo', CirclePlay, () => attempt(startDemo())),
  shortcuts: anywhere('Keyboard shortcuts', Keyboard, () => showDialog(Shortcuts, {}), 'mod+/'),
} satisfies Record<MenuCommand, Command> & Record<string, Command>;

export const SCREEN_NAMES = ['usage', 'models', 'delegation', 'settings'] as const;
