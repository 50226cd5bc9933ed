import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Api } from '../contract/api.ts';
import { messageOf, Refusal } from '../contract/refusal.ts';
import type { Settings } from '../settings/settings.ts';
import type { Ledger } from '../store/ledger.ts';
import type { Availability } from './availability.ts';
import { readBody } from './body.ts';
import type { SeatCaller } from './caller.ts';
import { bearerOf, isForeign, isToken, tokenOf } from './guard.ts';
import { HttpRefusal, sendJson } from './http.ts';
import { Relay } from './relay.ts';

interface ProxyOptions {
  settings: Settings;
  ledger: Ledger;
  env: NodeJS.ProcessEnv;
  /** For every caller that is no seat. */
  token: string;
  api: Api;
}

interface Grant {
  token: string;
  /** Ends the token, and cuts its requests. */
  release(): void;
}

/** Longer than Codex keeps an idle connection, so that it never sends on one that we are closing. */
const KEEP_ALIVE_MS = 120_000;

export const urlAt = (port: number): string => `http://127.0.0.1:${port}/v1`;

const portOf = (server: Server) => (server.address() as AddressInfo).port;

async function stop(server: Server): Promise<void> {
  server.close().closeAllConnections();
  await once(server, 'close');
}

/** Serves the Responses API on loopback, from any provider. Keys go no further than this. */
export class ModelProxy {
  readonly availability: Availability;
  readonly #relay: Relay;
  /** The tokens that were handed out, each with its requests under way. */
  readonly #grants = new Map<string, { seat?: SeatCaller; responses: Set<ServerResponse> }>();
  /** The listeners that were asked for by port. */
  readonly #listeners = new Map<number, Server>();
  readonly #underWay = new Set<Promise<void>>();
  #own: Promise<Server> | undefined;

  constructor(private readonly options: ProxyOptions) {
    this.#relay = new Relay(options);
    this.availability = this.#relay.availability;
  }

  get ports(): number[] {
    return [...this.#listeners.keys()];
  }

  /** The base URL of a listener that lasts as long as the engine. */
  async url(): Promise<string> {
    this.#own ??= this.#start(0).catch((error: unknown) => {
      this.#own = undefined;
      throw error;
    });
    return urlAt(portOf(await this.#own));
  }

  /** Port 0 lets the system choose. */
  async listen(port: number): Promise<number> {
    if (this.#listeners.has(port)) return port;
    const server = await this.#start(port);
    this.#listeners.set(portOf(server), server);
    return portOf(server);
  }

  async unlisten(port: number): Promise<void> {
    const server = this.#listeners.get(port);
    this.#listeners.delete(port);
    if (server) await stop(server);
  }

  /** A token that marks requests as this seat's. */
  register(seat: SeatCaller): Grant {
    return this.grant(seat);
  }

  /** A token that is good for the models, but not for /api. */
  grant(seat?: SeatCaller): Grant {
    const token = randomBytes(32).toString('base64url');
    const responses = new Set<ServerResponse>();
    this.#grants.set(token, { seat, responses });
    const release = () => {
      this.#grants.delete(token);
      for (const response of responses) response.destroy();
    };
    return { token, release };
  }

  /** Cuts what is under way, and waits until the ledger has it. */
  async close(): Promise<void> {
    const own = this.#own;
    this.#own = undefined;
    await Promise.all([own?.then(stop, () => {}), ...this.ports.map((port) => this.unlisten(port))]);
    await Promise.all(this.#underWay);
  }

  async #start(port: number): Promise<Server> {
    const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
      const work = this.#answer(request, response).then(() => void this.#underWay.delete(work));
      this.#underWay.add(work);
    });
    await once(server.listen(port, '127.0.0.1'), 'listening').catch(({ code }: NodeJS.ErrnoException) => {
      if (port === 0)
        throw new Refusal(
          `The system gave the proxy no port on 127.0.0.1 (${code}). Check the firewall and the limit on open files.`,
        );
      const why = code === 'EADDRINUSE' ? 'another program is using it' : `the system refused (${code})`;
      throw new Refusal(`The proxy cannot listen on port ${port}: ${why}. Choose another, or 0 for any free one.`);
    });
    return server;
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [path = ''] = (request.url ?? '').split('?');
    try {
      await this.#route(path, request, response);
    } catch (error) {
      if (response.headersSent) return void response.destroy();
      const status = error instanceof HttpRefusal ? error.status : error instanceof Refusal ? 400 : 500;
      const message = this.options.settings.redact(messageOf(error));
      const type = status < 500 ? 'invalid_request_error' : 'server_error';
      sendJson(response, status, { error: path.startsWith('/api/') ? message : { message, type } });
    }
  }

  async #route(path: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method = '', headers } = request;
    const { settings, token, api } = this.options;
    if (isForeign(headers))
      throw new HttpRefusal(403, 'The proxy answers only programs on this machine, at 127.0.0.1 or localhost.');
    const shown = tokenOf(headers);
    const grant = this.#grants.get(shown);
    const isOurs = (text: string) => this.#grants.has(text) || isToken(text, token);
    if (!isOurs(shown)) {
      throw new HttpRefusal(401, 'The token is missing or wrong. Send it in x-roundtable-token, or as a bearer token.');
    }
    // Whatever is left in this header is the ChatGPT sign-in, and may be sent on.
    if (isOurs(bearerOf(headers))) delete headers.authorization;

    if (method === 'POST' && path === '/v1/responses') {
      grant?.responses.add(response);
      try {
        return await this.#relay.serve(await readBody(request), headers, response, grant?.seat);
      } finally {
        grant?.responses.delete(response);
      }
    }
    if (path.startsWith('/api/')) {
      if (grant)
        throw new HttpRefusal(403, "This token is good only for the models. /api needs the data folder's token.");
      const { handleApi } = await import('./api/routes.ts');
      const { status, body } = await handleApi(api, method, path, String(await readBody(request)));
      return sendJson(response, status, body);
    }
    if (method === 'GET' && path === '/healthz')
      return sendJson(response, 200, { status: 'ok', service: 'roundtable' });
    if (method === 'GET' && path === '/v1/models') {
      const data = settings
        .models()
        .map(({ id, provider }) => ({ id, object: 'model', created: 0, owned_by: provider }));
      return sendJson(response, 200, { object: 'list', data });
    }
    // On this status Codex falls back from a WebSocket to HTTP.
    if (headers.upgrade) throw new HttpRefusal(426, 'The proxy has no WebSocket. Use POST /v1/responses.');
    throw new HttpRefusal(
      404,
      `There is no ${method} ${path}. The proxy has POST /v1/responses, GET /v1/models, GET /healthz and /api/.`,
    );
  }
}
