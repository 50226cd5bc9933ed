import { realpath, stat } from 'node:fs/promises';
import { extname } from 'node:path';
import { type IpcMainEvent, type IpcMainInvokeEvent, ipcMain, type MessagePortMain, shell } from 'electron';
import type { Api } from '../../main/contract/api.ts';
import { answerCalls } from '../../main/contract/wire.ts';
import { type MainWindow, PAGE } from './window.ts';

/** Kinds of file that no system runs when it opens them. Seats write files, so any other is only shown. */
const INERT = /^\.(md|txt|log|json|toml|ya?ml|css|tsx?|c|h|cc|cpp|hpp|cs|go|rs|java|kt|swift|sql|png|jpe?g|gif|webp)$/i;

async function openPath(link: string): Promise<void> {
  const path = await realpath(link);
  const info = await stat(path);
  // On macOS a folder with an extension may be an application.
  const isInert = info.isDirectory() ? extname(path) === '' : INERT.test(extname(path)) && (info.mode & 0o111) === 0;
  const isOpened = isInert && (await shell.openPath(path)) === '';
  if (!isOpened) shell.showItemInFolder(path);
}

const STREAMED = /^\{"event":\{"type":"(preview|step\.delta)"/;
const HOLD_MS = 50;

/** Each message wakes the page, so streamed text waits a moment for more. Any other frame takes it along, in order. */
function batching(port: MessagePortMain): (frame: string) => void {
  const frames: string[] = [];
  let timer: NodeJS.Timeout | undefined;
  function flush() {
    clearTimeout(timer);
    timer = undefined;
    port.postMessage(frames.splice(0));
  }
  return (frame) => {
    frames.push(frame);
    if (STREAMED.test(frame)) timer ??= setTimeout(flush, HOLD_MS);
    else flush();
  };
}

/** The main process's side of the preload. It hears only the top frame of our own page in our own window. */
export function answerWindow(window: MainWindow, api: Api): void {
  const page = window.native.webContents;
  const isOurs = ({ sender, senderFrame }: IpcMainEvent | IpcMainInvokeEvent) =>
    sender === page && senderFrame === sender.mainFrame && senderFrame.url.startsWith(PAGE);
  const on = (channel: string, listener: (event: IpcMainEvent) => void) =>
    ipcMain.on(channel, (event) => isOurs(event) && listener(event));
  const handle = (channel: string, handler: (argument: string) => unknown) =>
    ipcMain.handle(channel, (event, argument) => {
      if (!isOurs(event)) throw new Error('Only the app’s own page may ask this.');
      return handler(String(argument));
    });

  on('connect', ({ ports: [port] }) => {
    if (!port) return;
    const answerer = answerCalls(api, batching(port));
    port.on('message', ({ data }) => answerer.receive(data));
    port.on('close', answerer.close);
    port.start();
  });
  on('listening', () => window.pageListens());
  handle('choose-folder', () => window.chooseFolder());
  handle('open-path', openPath);
}
