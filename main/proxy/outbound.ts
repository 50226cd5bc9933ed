import { readFile } from 'node:fs/promises';
import { Agent, type IncomingMessage, request } from 'node:http';
import { BlockList, isIP } from 'node:net';
import type { SecureContext } from 'node:tls';
import { messageOf, Refusal } from '../contract/refusal.ts';

interface Outbound {
  method?: string;
  headers?: Record<string, string>;
  body?: string | Buffer;
  signal?: AbortSignal;
  /** Holds HTTPS_PROXY and its kin, and the paths of extra CAs. */
  env: NodeJS.ProcessEnv;
}

/** A kept connection closed before any answer. A new one will probably work, but the server may have read the request. */
export class StaleConnection extends Error {}

const CA_VARIABLES = ['NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE', 'CODEX_CA_CERTIFICATE'];
const REDIRECTS = [301, 302, 307, 308];
const MAX_REDIRECTS = 5;
const POOLING = {
  keepAlive: true,
  // Drops an idle socket before a load balancer is likely to. It ends no request, but for a tunnel that does not open.
  timeout: 30_000,
  // Node gives up on each address of a host but the last after 250 ms, too soon for a provider across the world.
  autoSelectFamilyAttemptTimeout: 2_000,
};

const variable = (env: NodeJS.ProcessEnv, name: string) => (env[name] || env[name.toUpperCase()] || '').trim();

function inSubnet(host: string, subnet: string): boolean {
  const [, network = '', bits] = subnet.match(/^(.+)\/(\d+)$/) ?? [];
  const family = isIP(host) === 6 ? 'ipv6' : 'ipv4';
  if (!isIP(host) || isIP(network) !== isIP(host) || !(Number(bits) <= (family === 'ipv6' ? 128 : 32))) return false;
  const list = new BlockList();
  list.addSubnet(network, Number(bits), family);
  return list.check(host, family);
}

/** The proxy for an address, or '' for none. NO_PROXY reads as it does in curl: domains, ports and subnets. */
export function proxyFor(url: URL, env: NodeJS.ProcessEnv): string {
  const secure = url.protocol === 'https:';
  const proxy = variable(env, secure ? 'https_proxy' : 'http_proxy') || variable(env, 'all_proxy');
  if (!proxy) return '';
  const host = url.hostname.replace(/^\[|\]$|\.$/g, '');
  const hostAndPort = `${url.hostname}:${url.port || (secure ? 443 : 80)}`;
  const exempt = (entry: string) => {
    if (entry.includes('/')) return inSubnet(host, entry);
    const domain = entry.replace(/^\*?\./, '');
    return entry === '*' || [host, url.hostname, hostAndPort].some((name) => `.${name}`.endsWith(`.${domain}`));
  };
  const entries = [
    'localhost',
    '127.0.0.0/8',
    '::1',
    '0.0.0.0',
    ...variable(env, 'no_proxy')
      .toLowerCase()
      .split(/[\s,]+/),
  ];
  if (entries.filter(Boolean).some(exempt)) return '';
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}

async function trustedContext(env: NodeJS.ProcessEnv): Promise<SecureContext | undefined> {
  const named = CA_VARIABLES.filter((name) => env[name]);
  if (named.length === 0) return undefined;
  const read = (name: string) =>
    readFile(env[name] ?? '', 'utf8').catch((error: unknown) => {
      throw new Refusal(
        `The certificates that ${name} names cannot be read: ${messageOf(error)}. Correct or unset it.`,
      );
    });
  const { createSecureContext, rootCertificates } = await import('node:tls');
  return createSecureContext({ ca: [...rootCertificates, ...(await Promise.all(named.map(read)))] });
}

/** One way out: direct or through one proxy, plain or encrypted. */
interface Route {
  request: typeof request;
  options: { agent: Agent; secureContext?: SecureContext };
}

/** TLS and the proxy agents are loaded only by those who need them. */
async function createRoute(secure: boolean, proxy: string, env: NodeJS.ProcessEnv): Promise<Route> {
  if (proxy && !(/^https?:/i.test(proxy) && URL.canParse(proxy))) {
    throw new Refusal('The outbound proxy must be an http:// or https:// address. Correct HTTPS_PROXY or ALL_PROXY.');
  }
  const secureContext = secure || proxy ? await trustedContext(env) : undefined;
  const pooling = { ...POOLING, secureContext };
  if (!secure) {
    const agent = proxy ? new (await import('http-proxy-agent')).HttpProxyAgent(proxy, pooling) : new Agent(pooling);
    return { request, options: { agent } };
  }
  const https = await import('node:https');
  const agent = proxy
    ? new (await import('https-proxy-agent')).HttpsProxyAgent(proxy, pooling)
    : new https.Agent(pooling);
  // A proxy agent's own context covers only the way to the proxy; the request's covers the tunnel.
  return { request: https.request, options: { agent, secureContext } };
}

const routes = new WeakMap<NodeJS.ProcessEnv, Map<string, Promise<Route>>>();

function routeTo(url: URL, env: NodeJS.ProcessEnv): Promise<Route> {
  const proxy = proxyFor(url, env);
  const key = url.protocol + proxy;
  const known = routes.get(env) ?? new Map<string, Promise<Route>>();
  const route = known.get(key) ?? createRoute(url.protocol === 'https:', proxy, env);
  routes.set(env, known.set(key, route));
  // A certificate file that was missing may be there next time.
  route.catch(() => known.delete(key));
  return route;
}

function ask(route: Route, url: URL, outbound: Omit<Outbound, 'env'>): Promise<IncomingMessage> {
  const { method, headers, signal, body } = outbound;
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    let answered = false;
    // Node reports an abort only once the request has a socket, and behind a proxy that waits for the tunnel.
    const abort = () => reject(signal?.reason);
    const sent = route.request(url, { method, headers, signal, ...route.options }, (response) => {
      answered = true;
      resolve(response);
    });
    sent.on('error', (error: NodeJS.ErrnoException) => {
      const stale = sent.reusedSocket && (error.code === 'ECONNRESET' || error.code === 'EPIPE');
      if (!stale || answered) return reject(error);
      // After the computer's sleep they are all stale.
      for (const socket of Object.values(route.options.agent.freeSockets).flat()) socket?.destroy();
      reject(new StaleConnection(error.message));
    });
    signal?.addEventListener('abort', abort);
    sent.on('close', () => signal?.removeEventListener('abort', abort)).end(body);
  });
}

/**
 * Sends a request, and resolves once the answer's headers are in. A redirect is followed only within one origin,
 * since the headers hold a key; any other is handed back as the answer.
 */
export async function send(address: string | URL, options: Outbound): Promise<IncomingMessage> {
  const { env, body, headers, signal, method = body === undefined ? 'GET' : 'POST' } = options;
  let url = typeof address === 'string' ? new URL(address) : address;
  for (let hops = 0; ; hops++) {
    const route = await routeTo(url, env);
    const askOnce = () => ask(route, url, { method, headers, signal, body });
    const response = await askOnce().catch((error: unknown) => {
      // Any other request may be billed, so it is for the caller to count and repeat.
      if (error instanceof StaleConnection && method === 'GET') return askOnce();
      throw error;
    });
    if (response.statusCode === 407) {
      response.destroy();
      throw new Refusal('The outbound proxy wants a name and a password. Put them in the address in HTTPS_PROXY.');
    }
    const { location = '' } = response.headers;
    const redirected = REDIRECTS.includes(response.statusCode ?? 0) && location && URL.canParse(location, url.href);
    const next = redirected ? new URL(location, url) : undefined;
    if (next?.origin !== url.origin || hops === MAX_REDIRECTS) return response;
    response.resume();
    url = next;
  }
}
