import { useEffect, useState } from 'react';
import type { HostAction } from '../../main/contract/host.ts';
import { OpenDialog } from '../dialogs.tsx';
import { focusComposer } from '../drafts.ts';
import { engine, host, useQuery } from '../engine.ts';
import { closeOverlay, showRoom, useNavigation, useSidebarShown } from '../navigation.ts';
import { RoomScreen } from '../room/room-screen.tsx';
import { loadRooms, useRooms } from '../rooms.ts';
import { Boundary } from '../ui/boundary.tsx';
import { Button } from '../ui/button.tsx';
import { Failed, Notice, Skeleton } from '../ui/feedback.tsx';
import { useKeys } from '../ui/keys.tsx';
import { lazy } from '../ui/lazy.ts';
import { attempt, Toast } from '../ui/toast.tsx';
import styles from './app.module.css';
import { COMMANDS, Palette } from './commands.ts';
import { DropZone } from './drop-zone.tsx';
import { openRoom, useWaitingRoom } from './folders.ts';
import { Sidebar } from './sidebar.tsx';
import { WaitingRoom } from './waiting-room.tsx';

const SCREENS = {
  welcome: lazy(async () => (await import('../welcome/welcome-screen.tsx')).WelcomeScreen),
  room: RoomScreen,
  usage: lazy(async () => (await import('../usage/usage-screen.tsx')).UsageScreen),
  models: lazy(async () => (await import('../models/models-screen.tsx')).ModelsScreen),
  delegation: lazy(async () => (await import('../delegation/delegation-screen.tsx')).DelegationScreen),
  settings: lazy(async () => (await import('../settings/settings-screen.tsx')).SettingsScreen),
};

/** The first screen loads beside the room list. The palette follows, as it must take keys at once. */
export async function preloadScreens(): Promise<void> {
  const { screen } = useNavigation.getState();
  if (screen !== 'room') await SCREENS[screen].preload();
  setTimeout(Palette.preload, 500);
}

function obey(action: HostAction) {
  if (action.type === 'command') COMMANDS[action.command].run();
  else if (action.type === 'show-room') showRoom(action.room);
  else void attempt(openRoom(action.path));
}

function focusNextPane() {
  const panes = [...document.querySelectorAll<HTMLElement>('[data-pane]')];
  const current = panes.findLastIndex((pane) => pane.contains(document.activeElement));
  panes[(current + 1) % panes.length]?.focus();
}

function dismissOverlay() {
  closeOverlay();
  focusComposer();
}

export function App() {
  const screen = useNavigation(({ screen }) => screen);
  const covered = useNavigation(({ overlay }) => overlay === 'sidebar');
  const sidebarShown = useSidebarShown();
  // Only the count, or work in any room would draw the whole window again.
  const roomCount = useRooms(({ list }) => list?.length);
  const error = useRooms(({ error }) => error);
  const settings = useQuery('settings.get', {}, ['settings.changed']).data;
  const [connected, setConnected] = useState(true);
  const { waiting } = useWaitingRoom();
  const theme = settings?.config.theme;
  const Screen = SCREENS[screen];

  useEffect(() => host.onAction(obey), []);
  useEffect(() => host.onConnection((state) => setConnected(state === 'connected')), []);
  useEffect(() => document.documentElement.setAttribute('data-theme', theme ?? 'system'), [theme]);
  useKeys({
    ...Object.fromEntries(Object.values(COMMANDS).flatMap(({ keys, run }) => (keys ? [[keys, run]] : []))),
    f6: focusNextPane,
    escape: dismissOverlay,
  });

  if (roomCount === undefined) return error ? <Failed error={error} retry={loadRooms} /> : <Skeleton />;
  const firstRun = screen === 'welcome' && roomCount === 0;
  return (
    <div className={styles.app}>
      {sidebarShown && !firstRun && <Sidebar connected={connected} />}
      <main className={styles.main} onPointerDown={covered ? closeOverlay : undefined}>
        {!connected && (
          <Notice tone="attention" className={styles.bar}>
            The connection to Roundtable is lost. Reconnecting; what you send goes out when it is back.
          </Notice>
        )}
        {settings?.problem && <BrokenConfig problem={settings.problem} home={settings.home} />}
        {settings?.config.paused && (
          <Notice tone="attention" className={styles.bar} actions={<Button onClick={resumeAll}>Resume all</Button>}>
            Everything is paused: no room makes a request.
          </Notice>
        )}
        {waiting && screen !== 'room' && <WaitingRoom {...waiting} />}
        <Boundary key={screen}>
          <Screen />
        </Boundary>
      </main>
      <OpenDialog />
      <DropZone />
      <Toast />
    </div>
  );
}

const resumeAll = () => attempt(engine.call('rooms.pauseAll', { paused: false }));

function BrokenConfig({ problem, home }: { problem: string; home: string }) {
  const { desktop } = host;
  return (
    <Notice
      tone="error"
      title="Your settings cannot be read"
      className={styles.bar}
      actions={
        desktop && <Button onClick={() => attempt(desktop.openPath(`${home}/config.json`))}>Open the file</Button>
      }
    >
      {problem}
    </Notice>
  );
}
