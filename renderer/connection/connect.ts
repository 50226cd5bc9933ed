import type { Api } from '../../main/contract/api.ts';
import { type Bridge, type Host, isWebAddress } from '../../main/contract/host.ts';
import { RemoteApi } from '../../main/contract/wire.ts';
import { connectSocket } from './socket.ts';

declare global {
  interface Window {
    /** Set by the desktop app's preload. */
    roundtable?: Bridge<File>;
  }
}

const never = () => () => {};

const anywhere = {
  platform: /Mac/.test(navigator.platform) ? 'mac' : /Win/.test(navigator.platform) ? 'windows' : 'linux',
  saveFile({ fileName, content }) {
    const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
    Object.assign(document.createElement('a'), { href, download: fileName }).click();
    URL.revokeObjectURL(href);
  },
  openLink(url) {
    if (isWebAddress(url)) window.open(url, '_blank', 'noopener,noreferrer');
  },
} satisfies Partial<Host>;

/** Reaches the engine: through the preload in the desktop app, over a WebSocket in a browser. Call it once. */
export function connect(): { api: Api; host: Host<File> } {
  const bridge = window.roundtable;
  if (!bridge) {
    const { api, onConnection } = connectSocket(location.href, () => location.reload());
    return { api, host: { ...anywhere, desktop: null, onAction: never, onConnection } };
  }
  const api: RemoteApi = new RemoteApi(bridge.connect((frame) => api.receive(frame)));
  return { api, host: { ...anywhere, desktop: bridge, onAction: bridge.onAction, onConnection: never } };
}
