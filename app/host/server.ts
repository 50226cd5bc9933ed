import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import type { Api } from '../../main/contract/api.ts';
import { SESSION_LOST } from '../../main/contract/wire.ts';
import { isForeign, isToken } from '../../main/proxy/guard.ts';
import { readPage } from './pages.ts';
import { Session } from './session.ts';

interface ServerOptions {
  api: Api;
  /** The first segment of every path. Unlike a cookie, a path is not shown to the machine's other ports. */
  token: string;
  port: number;
  /** How long a client may be away and still take up its session. */
  graceMs: number;
}

export interface EngineServer {
  /** Holds the token. */
  readonly url: string;
  clients(): number;
  /** Resolves when no client is left. */
  idle(): Promise<void>;
  close(): void;
}

/** Offers an engine on loopback: the interface's pages, and the contract over a WebSocket. */
export async function serveEngine({ api, token, port, graceMs }: ServerOptions): Promise<EngineServer> {
  const secret = encodeURIComponent(token);
  const sessions = new Map<string, Session>();
  const sockets = new Set<Duplex>();
  const waitingForIdle: (() => void)[] = [];

  function denial({ url = '', headers }: IncomingMessage) {
    if (isForeign(headers)) {
      return { status: 403, text: 'Roundtable answers only its own pages, on this machine.' };
    }
    if (!isToken(url.split('/')[1] ?? '', secret)) {
      return { status: 401, text: 'The token is missing or wrong. Open the address that "roundtable serve" printed.' };
    }
    return null;
  }

  async function answer(request: IncomingMessage, response: ServerResponse) {
    const denied = denial(request);
    if (denied) return void response.writeHead(denied.status, { 'content-type': 'text/plain' }).end(denied.text);
    const path = request.url?.slice(secret.length + 1).split('?')[0];
    if (!path) return void response.writeHead(308, { location: `/${secret}/` }).end();
    const { status, headers, body } = await readPage(path);
    response.writeHead(status, headers).end(body);
  }

  function begin(id: string): Session {
    sessions.get(id)?.end();
    const session = new Session(api, graceMs, () => {
      sessions.delete(id);
      if (sessions.size === 0) for (const resolve of waitingForIdle.splice(0)) resolve();
    });
    sessions.set(id, session);
    return session;
  }

  async function upgrade(request: IncomingMessage, stream: Duplex, head: Buffer) {
    stream.on('error', () => stream.destroy());
    const denied = denial(request);
    if (denied) return void stream.end(`HTTP/1.1 ${denied.status} Refused\r\nconnection: close\r\n\r\n${denied.text}`);
    const { WebSocketServer } = await import('ws');
    if (!server.listening) return void stream.destroy();
    new WebSocketServer({ noServer: true }).handleUpgrade(request, stream, head, (socket) => {
      socket.on('error', () => socket.terminate());
      const query = new URLSearchParams(request.url?.split('?')[1]);
      const id = query.get('session') ?? '';
      const session = query.has('received') ? sessions.get(id) : begin(id);
      if (session) session.attach(socket, Number(query.get('received')));
      else socket.close(SESSION_LOST);
    });
  }

  const server = createServer(answer).on('upgrade', upgrade);
  server.on('connection', (socket) => sockets.add(socket.on('close', () => sockets.delete(socket))));
  await once(server.listen(port, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/${secret}/`,
    clients: () => sessions.size,
    idle: () => new Promise((resolve) => (sessions.size === 0 ? resolve() : waitingForIdle.push(resolve))),
    close() {
      server.close();
      // Cut rather than closed, so that a browser waits for the server to come back.
      for (const socket of sockets) socket.destroy();
      for (const session of sessions.values()) session.end();
    },
  };
}
