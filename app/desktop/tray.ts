import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { dialog, Menu, nativeTheme, Tray } from 'electron';
import type { Api } from '../../main/contract/api.ts';
import { messageOf } from '../../main/contract/refusal.ts';
import type { Activity } from './activity.ts';
import { trayIcon } from './tray-icon.ts';
import { trayContent } from './tray-menu.ts';
import type { MainWindow } from './window.ts';

/** Setting a menu closes the open one on some desktops, so a busy room's spending redraws it only this often. */
const SPEND_REDRAW_MS = 5_000;

export function showTray(api: Api, activity: Activity, window: MainWindow): void {
  const tray = new Tray(trayIcon('idle'));
  // On macOS a click opens the menu.
  if (process.platform !== 'darwin') tray.on('click', () => window.show());
  let drawn = '';
  let latest = 0;
  let spending: NodeJS.Timeout | undefined;

  async function update() {
    const turn = ++latest;
    const content = await trayContent(api, activity, window, apply).catch(console.error);
    if (!content || turn !== latest || JSON.stringify(content) === drawn) return;
    drawn = JSON.stringify(content);
    tray.setImage(trayIcon(content.mood));
    tray.setToolTip(`Roundtable: ${content.summary}`);
    tray.setContextMenu(Menu.buildFromTemplate(content.items));
  }

  function redraw() {
    drawn = '';
    void update();
  }

  /** A click ticks its item at once, so the menu is drawn again from what really came of it. */
  function apply(change: Promise<unknown>) {
    change.finally(redraw).catch((error) => {
      void dialog.showMessageBox({ type: 'warning', message: 'Nothing was changed.', detail: messageOf(error) });
    });
  }

  function updateAtMidnight() {
    setTimeout(() => update().then(updateAtMidnight), new Date().setHours(24, 0, 1) - Date.now()).unref();
  }

  api.subscribe(({ type }) => {
    if (type === 'settings.changed' || type === 'codex.changed') void update();
    if (type !== 'request' || spending) return;
    spending = setTimeout(() => {
      spending = undefined;
      void update();
    }, SPEND_REDRAW_MS).unref();
  });
  activity.on('change', update);
  nativeTheme.on('updated', redraw);
  updateAtMidnight();
}

/** Whether the icon can be seen. On Linux that takes a StatusNotifier host, which plain GNOME lacks. */
export async function hasTray(): Promise<boolean> {
  if (process.platform !== 'linux') return true;
  const question = [
    '--print-reply',
    '--dest=org.freedesktop.DBus',
    '/org/freedesktop/DBus',
    'org.freedesktop.DBus.NameHasOwner',
    'string:org.kde.StatusNotifierWatcher',
  ];
  return promisify(execFile)('dbus-send', question, { timeout: 1_000 }).then(
    ({ stdout }) => stdout.includes('boolean true'),
    () => false,
  );
}
