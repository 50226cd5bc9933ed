import { once } from 'node:events';
import { request } from 'node:http';
import { connect, createServer } from 'node:net';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { serveEngine } from '../../app/host/server.ts';
import { Refusal } from '../../main/contract/refusal.ts';
import { connectSocket } from '../../renderer/connection/socket.ts';
import { cleanUp } from '../support/sandbox.ts';

/** A page tries for as long as it is open, so each gets sockets only until its test ends. */
const openPages = new Set<string>();
function PageSocket(address: URL) {
  return openPages.has(address.port) ? new WebSocket(address).on('error', () => {}) : {};
}
vi.stubGlobal('WebSocket', Object.assign(PageSocket, { OPEN: WebSocket.OPEN }));

/** An engine that tells of each call, then echoes it. */
async function startServer({ port = 0, graceMs = 60_000 } = {}) {
  const listeners = new Set<(event) => void>();
  const calls = [];
  const emit = (event) => {
    for (const listener of listeners) listener(event);
  };
  const api = {
    async call(name, input) {
      calls.push(input);
      if (name === 'refuse') throw new Refusal('No.');
      emit(input);
      return input;
    },
    subscribe: (listener) => listeners.add(listener) && (() => listeners.delete(listener)),
  };
  const server = await serveEngine({ api, token: 'the/token', port, graceMs });
  cleanUp(server.close);
  return { server, calls, emit, listeners };
}

/** A network between the two that breaks each connection after the next number of bytes in `cuts`. */
async function startLine(url: string, cuts: number[] = []) {
  const target = new URL(url);
  const sockets = new Set();
  const line = { url: '', down: false, cut: () => [...sockets].map((socket) => socket.destroy()) };
  const relay = createServer((near) => {
    if (line.down) return near.destroy();
    const far = connect(Number(target.port), '127.0.0.1');
    let left = cuts.shift() ?? Infinity;
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.on('data', (data) => {
        to.write(data.subarray(0, Math.max(left, 0)));
        left -= data.length;
        if (left <= 0) to.end();
      });
      from.on('error', () => {}).on('close', () => to.destroy());
    }
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  cleanUp(() => relay.close() && line.cut());
  line.url = url.replace(target.port, relay.address().port);
  return line;
}

function startClient(url: string) {
  const { port } = new URL(url);
  openPages.add(port);
  cleanUp(() => openPages.delete(port));
  const startOver = vi.fn();
  const { api, onConnection } = connectSocket(url, startOver);
  const events = [];
  const states = [];
  api.subscribe((event) => events.push(event));
  onConnection((state) => states.push(state));
  return { api, events, states, startOver };
}

test('wherever the line breaks, each call runs once and each event arrives once, in order', async () => {
  const cuts = fc.array(fc.integer({ min: 500, max: 4_000 }), { minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(cuts, async (bytes) => {
    const { server, calls } = await startServer();
    const { api, events, states, startOver } = startClient((await startLine(server.url, [...bytes])).url);
    const inputs = Array.from({ length: 60 }, (_, n) => ({ n, text: 'é\u2028😀' }));
    expect(await Promise.all(inputs.map((input) => api.call('echo', input)))).toEqual(inputs);
    expect({ calls, events }).toEqual({ calls: inputs, events: inputs });
    expect(states).toContain('reconnecting');
    expect(startOver).not.toHaveBeenCalled();
  });
  await fc.assert(property, { seed: 7, numRuns: 8 });
});

test('a refusal is still a refusal on the other side', async () => {
  const { api } = startClient((await startServer()).server.url);
  await expect(api.call('refuse', {})).rejects.toEqual(new Refusal('No.'));
});

test('a client that missed more than is kept starts over', async () => {
  const { server, emit } = await startServer();
  const line = await startLine(server.url);
  const { api, startOver } = startClient(line.url);
  await api.call('echo', {});
  line.cut();
  for (let n = 0; n < 9; n++) emit({ text: 'x'.repeat(1_000_000) });
  await vi.waitFor(() => expect(startOver).toHaveBeenCalledOnce(), 10_000);
});

test('a new server gets the unanswered message, and no other old call', async () => {
  const first = await startServer();
  const { api, startOver } = startClient(first.server.url);
  await api.call('echo', {});
  first.server.close();
  api.call('room.delete', { room: 'r' });
  const sent = api.call('room.send', { key: 'k' });
  const second = await startServer({ port: Number(new URL(first.server.url).port) });
  await vi.waitFor(() => expect(startOver).toHaveBeenCalledOnce(), 10_000);
  expect([second.calls, await sent]).toEqual([[{ key: 'k' }], { key: 'k' }]);
});

test('a client that stays away is forgotten', async () => {
  const { server, listeners } = await startServer({ graceMs: 0 });
  const line = await startLine(server.url);
  await startClient(line.url).api.call('echo', {});
  line.down = true;
  line.cut();
  await server.idle();
  expect(listeners.size).toBe(0);
});

test.each([
  ['no token', '/', {}, 401],
  ['a wrong token', '/the%2Ftoken2/', {}, 401],
  ['a foreign Origin', '/the%2Ftoken/', { origin: 'https://example.com' }, 403],
  ['the Origin of another local port', '/the%2Ftoken/', { origin: 'http://127.0.0.1:1' }, 403],
  ['a foreign Host', '/the%2Ftoken/', { host: 'example.com' }, 403],
])('%s is refused, for pages and for the socket', async (_name, path, headers, status) => {
  const { port } = new URL((await startServer()).server.url);
  for (const upgrade of [{}, { connection: 'upgrade', upgrade: 'websocket' }]) {
    const asked = request({ host: '127.0.0.1', port, path: `${path}socket`, headers: { ...headers, ...upgrade } });
    const [response] = await once(asked.end(), 'response');
    expect(response.resume().statusCode).toBe(status);
  }
});

test('no path leads out of the renderer', async () => {
  const { port } = new URL((await startServer()).server.url);
  const [response] = await once(
    request({ host: '127.0.0.1', port, path: '/the%2Ftoken/../pages.ts' }).end(),
    'response',
  );
  expect(response.resume().statusCode).toBe(404);
});
