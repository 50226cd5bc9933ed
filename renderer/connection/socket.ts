import type { Api } from '../../main/contract/api.ts';
import type { ConnectionState, Host } from '../../main/contract/host.ts';
import { type Call, RemoteApi, SESSION_LOST } from '../../main/contract/wire.ts';

const FIRST_RETRY_MS = 100;
const LAST_RETRY_MS = 2_000;

/**
 * A line to `roundtable serve` that outlives its sockets. Each new socket says how many frames have arrived, and
 * repeats the unanswered calls; the server sends the frames that were missed, and runs no call twice.
 * Where the server no longer knows the session, `startOver` must load everything afresh.
 */
export function connectSocket(page: string, startOver: () => void): { api: Api } & Pick<Host, 'onConnection'> {
  const listeners = new Set<(state: ConnectionState) => void>();
  const announce = (state: ConnectionState) => {
    for (const listener of listeners) listener(state);
  };
  const session = crypto.randomUUID();
  let socket: WebSocket;
  let received = 0;
  let resuming = false;
  let retryMs = FIRST_RETRY_MS;

  const api = new RemoteApi((frame) => {
    if (socket.readyState === WebSocket.OPEN) socket.send(frame);
  });

  function open() {
    const address = new URL(`socket?session=${session}`, page.replace(/^http/, 'ws'));
    if (resuming) address.searchParams.set('received', String(received));
    socket = new WebSocket(address);
    socket.onopen = () => {
      resuming = true;
      retryMs = FIRST_RETRY_MS;
      for (const call of api.unanswered) socket.send(JSON.stringify(call));
      announce('connected');
    };
    socket.onmessage = ({ data }) => {
      received++;
      api.receive(data);
    };
    socket.onclose = ({ code }) => {
      if (code === SESSION_LOST) return void deliverMessages().finally(() => setTimeout(startOver));
      announce('reconnecting');
      setTimeout(open, retryMs);
      retryMs = Math.min(retryMs * 2, LAST_RETRY_MS);
    };
  }

  /** A message has a key that makes it safe to send again, even to a server that has forgotten us. */
  async function deliverMessages() {
    const messages = api.unanswered.filter(({ name }) => name === 'room.send');
    if (messages.length === 0) return;
    const fresh = connectSocket(page, startOver).api;
    // Its sender must hear that it landed, or the draft would be there to send again.
    const deliver = async ({ id, name, input }: Call) =>
      api.receive(JSON.stringify({ id, result: await fresh.call(name, input) }));
    await Promise.allSettled(messages.map(deliver));
  }

  open();
  return {
    api,
    onConnection(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}
