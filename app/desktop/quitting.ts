import { once } from 'node:events';
import { app, dialog, powerMonitor } from 'electron';
import { plural } from '../../main/contract/format.ts';
import type { Activity } from './activity.ts';
import type { AppEngine } from './engine.ts';
import { hasTray } from './tray.ts';
import type { MainWindow } from './window.ts';

/** What closing the window and quitting do. Neither ends work unasked, or leaves the app out of reach. */
export function guardQuitting(engine: AppEngine, activity: Activity, window: MainWindow): void {
  let settled = false;
  let asking = false;

  function quitNow() {
    settled = true;
    app.quit();
  }

  async function isConfirmed(): Promise<boolean> {
    if (activity.working.length === 0) return true;
    window.show();
    asking = true;
    const { response } = await dialog.showMessageBox(window.native, {
      type: 'question',
      message: `Seats are working in ${plural(activity.working.length, 'room')}. Quit anyway?`,
      detail: 'Their work will be paused, and you can continue it later.',
      buttons: ['Keep Working', 'Quit'],
      defaultId: 0,
      cancelId: 0,
    });
    asking = false;
    return response === 1;
  }

  async function quitPolitely() {
    if (asking || !(await isConfirmed())) return;
    const { owner, guests, idle } = await engine.connection;
    // Closing the engine pauses all work, but an engine that other processes use does not close yet.
    if (!owner || guests() > 0) {
      await Promise.allSettled(activity.working.map(({ id }) => engine.call('room.pause', { room: id })));
    }
    if (guests() === 0) return quitNow();
    await window.hide();
    const cameBack = await Promise.race([idle(), once(window.native, 'show')]);
    if (!cameBack) quitNow();
  }

  async function putAway() {
    if (await hasTray()) return window.hide();
    const isNeeded = activity.working.length > 0 || (await engine.call('codex.connection', {})).connected;
    if (isNeeded) window.native.minimize();
    else app.quit();
  }

  window.native.on('close', (event) => {
    if (settled) return;
    event.preventDefault();
    void putAway();
  });
  app.on('before-quit', (event) => {
    if (settled) return;
    event.preventDefault();
    void quitPolitely();
  });
  powerMonitor.on('shutdown', quitNow);
  window.native.on('session-end', quitNow);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, quitNow);
}
