import { join } from 'node:path';
import { app } from 'electron';
import { openDataFolder } from '../host/data-folder.ts';
import { answerWindow } from './ipc.ts';
import { MainWindow, prepareSession, registerScheme } from './window.ts';

const home = openDataFolder(process.env);
app.setPath('userData', join(home, 'desktop'));
registerScheme();
void app.whenReady().then(async () => {
  prepareSession();
  const window = new MainWindow(() => {});
  window.show();
  const connection = import('../host/connection.ts').then(({ connectEngine }) =>
    connectEngine({ home, env: process.env }),
  );
  answerWindow(window, async () => (await connection).api);
  app.once('will-quit', async (event) => {
    event.preventDefault();
    await (await connection).close();
    app.exit();
  });
});
