import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { Bridge, HostAction } from '../../main/contract/host.ts';

const bridge: Bridge<File> = {
  connect(receive) {
    // A port dies with its page, so an answer can never reach the page that replaces it.
    const { port1, port2 } = new MessageChannel();
    port1.addEventListener('message', (event) => {
      for (const frame of (event as MessageEvent).data) receive(frame);
    });
    port1.start();
    ipcRenderer.postMessage('connect', null, [port2 as never]);
    return (frame) => port1.postMessage(frame);
  },
  onAction(listener) {
    const forward = (_event: unknown, action: HostAction) => listener(action);
    ipcRenderer.on('action', forward).send('listening');
    return () => void ipcRenderer.off('action', forward);
  },
  pathOf: (file) => webUtils.getPathForFile(file),
  chooseFolder: () => ipcRenderer.invoke('choose-folder'),
  openPath: (path) => ipcRenderer.invoke('open-path', path),
};

contextBridge.exposeInMainWorld('roundtable', bridge);
