import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Api } from '../../main/contract/api.ts';
import { Refusal } from '../../main/contract/refusal.ts';
import { RemoteApi } from '../../main/contract/wire.ts';
import type { Engine, EngineOptions } from '../../main/engine/engine.ts';
import { newSecret, tokenOf } from './data-folder.ts';
import { tryLock } from './lock.ts';
import type { EngineServer } from './server.ts';

/** Long enough for an owner to migrate a large database, or to shut down. */
const PATIENCE_MS = 30_000;
const RETRY_MS = 25;

/** A process's hold on the one engine of a data folder, which is either its own or another's. */
export interface Connection {
  readonly api: Api;
  readonly owner: boolean;
  /** How many other processes use this one's engine. */
  guests(): number;
  /** Resolves when this process has no guest left. */
  idle(): Promise<void>;
  /** Resolves if the owner ends first. */
  readonly lost: Promise<Error>;
  /** An owner closes the engine on any guests, so wait for `idle` first. */
  close(): Promise<void>;
}

type Options = Omit<EngineOptions, 'token'>;

/** Where guests find the owner's address, with a secret that lasts as long as the owner does. */
const addressFile = (home: string) => join(home, 'engine.url');

export async function connectEngine(options: Options): Promise<Connection> {
  const deadline = Date.now() + PATIENCE_MS;
  do {
    const unlock = tryLock(options.home);
    const connection = unlock ? await own(options, unlock) : await attach(options.home).catch(() => null);
    if (connection) return connection;
    // The owner is starting or ending.
    await sleep(RETRY_MS);
  } while (Date.now() < deadline);
  throw new Refusal(
    `Another Roundtable holds ${options.home} and does not answer. End it, or set ROUNDTABLE_HOME to another folder.`,
  );
}

async function own(options: Options, unlock: () => void): Promise<Connection> {
  const file = addressFile(options.home);
  let engine: Engine | undefined;
  let server: EngineServer | undefined;
  async function close() {
    try {
      server?.close();
      rmSync(file, { force: true });
      await engine?.close();
    } finally {
      unlock();
    }
  }

  try {
    rmSync(file, { force: true });
    const [{ createEngine }, { serveEngine }] = await Promise.all([
      import('../../main/engine/engine.ts'),
      import('./server.ts'),
    ]);
    engine = createEngine({ ...options, token: tokenOf(options.home, options.env) });
    server = await serveEngine({ api: engine, token: newSecret(), port: 0, graceMs: 0 });
    writeFileSync(file, server.url, { mode: 0o600 });
    return { api: engine, owner: true, guests: server.clients, idle: server.idle, lost: new Promise(() => {}), close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function attach(home: string): Promise<Connection> {
  const url = readFileSync(addressFile(home), 'utf8');
  const { WebSocket } = await import('ws');
  const socket = new WebSocket(`${url}socket?session=${newSecret()}`, { handshakeTimeout: 5_000, maxPayload: 0 });
  const api = new RemoteApi((frame) => socket.send(frame));
  socket.on('message', (frame) => api.receive(String(frame))).on('error', () => socket.terminate());
  await once(socket, 'open');
  return {
    api,
    owner: false,
    guests: () => 0,
    idle: async () => {},
    lost: new Promise((resolve) =>
      socket.once('close', () => {
        const error = new Error('The Roundtable process that ran the engine has ended. Run this again to go on.');
        api.end(error);
        resolve(error);
      }),
    ),
    async close() {
      socket.removeAllListeners('close').close();
    },
  };
}
