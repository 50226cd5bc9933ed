import { join } from 'node:path';
import { app, nativeImage, nativeTheme, powerSaveBlocker } from 'electron';
import type { Api } from '../../main/contract/api.ts';
import { Activity } from './activity.ts';
import type { AppEngine } from './engine.ts';
import { offerTextMenu, setApplicationMenu } from './menu.ts';
import { notifyOfRooms } from './notifications.ts';
import { guardQuitting } from './quitting.ts';
import { showTray } from './tray.ts';
import type { MainWindow } from './window.ts';

function stayAwakeForWork(activity: Activity): void {
  let blocker: number | undefined;
  activity.on('change', () => {
    if (activity.working.length > 0) blocker ??= powerSaveBlocker.start('prevent-app-suspension');
    else if (blocker !== undefined) {
      powerSaveBlocker.stop(blocker);
      blocker = undefined;
    }
  });
}

function followTheme(api: Api): Promise<void> {
  const follow = async () => {
    nativeTheme.themeSource = (await api.call('settings.get', {})).config.theme;
  };
  api.subscribe(({ type }) => type === 'settings.changed' && follow());
  return follow();
}

/** All that a desktop app does around its window. The first paint waits for none of it. */
export async function takeUpHabits(engine: AppEngine, window: MainWindow): Promise<void> {
  const activity = new Activity(engine);
  guardQuitting(engine, activity, window);
  setApplicationMenu(window);
  // Elsewhere the system takes it from the installed app.
  if (process.platform === 'linux') {
    window.native.setIcon(nativeImage.createFromPath(join(import.meta.dirname, 'icon.png')).resize({ width: 128 }));
  }
  offerTextMenu(window.native.webContents);
  showTray(engine, activity, window);
  notifyOfRooms(engine, activity, window);
  stayAwakeForWork(activity);
  activity.on('change', () =>
    app.setBadgeCount(activity.waiting.filter(({ status }) => status === 'needs-you').length),
  );
  const attend = () => Promise.all([activity.load(), engine.call('rooms.attend', {})]);
  engine.on('takeover', attend);
  await Promise.all([followTheme(engine), attend()]);
}
