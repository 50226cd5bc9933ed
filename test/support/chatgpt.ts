// OpenAI's sign-in and account services, on loopback and with dummy tokens.
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { cleanUp } from './sandbox.ts';

const jwt = (claims) =>
  [{ alg: 'none' }, claims, 'unsigned']
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');

let issued = 0;

const tokensFor = (account: string) => ({
  id_token: jwt({
    email: `${account}@example.test`,
    'https://api.openai.com/auth': { chatgpt_plan_type: 'plus', chatgpt_account_id: account, chatgpt_user_id: account },
  }),
  access_token: jwt({ serial: ++issued, exp: Math.floor(Date.now() / 1_000) + 86_400 }),
  refresh_token: `${account}:${issued}`,
});

/** Writes a file into the fake person's `~/.codex`, and returns its path. */
export function writeOwn({ userHome }, name: string, content: string | Buffer): string {
  const file = join(userHome, '.codex', name);
  mkdirSync(join(file, '..'), { recursive: true });
  writeFileSync(file, content);
  return file;
}

/** What `codex login` leaves behind. */
export function codexLogin(sandbox, account: string) {
  const tokens = { ...tokensFor(account), account_id: account };
  const content = JSON.stringify({ auth_mode: 'chatgpt', OPENAI_API_KEY: null, tokens, last_refresh: new Date() });
  return { file: writeOwn(sandbox, 'auth.json', content), content, tokens };
}

export const RESETS_AT = 2_000_000_000;

const window = (used_percent, limit_window_seconds) => ({
  used_percent,
  limit_window_seconds,
  reset_after_seconds: 60,
  reset_at: RESETS_AT,
});

/**
 * `env` points Codex here. It also makes this server Codex's HTTP proxy, which forwards nothing: an attempt to reach
 * any other host only lands in `outside`. A sign-in is to the account `app`, once `approved` is set.
 */
export async function startChatgpt() {
  const routes = {
    'deviceauth/usercode': () => ({ device_auth_id: 'device', user_code: 'WXYZ-1234', interval: '1' }),
    'deviceauth/token': () => mock.approved && { authorization_code: 'code', code_challenge: 'c', code_verifier: 'v' },
    'oauth/token': () => tokensFor('app'),
    refresh: (_request, body) => tokensFor(JSON.parse(body).refresh_token.split(':')[0]),
    revoke: () => ({}),
    'settings/user': () => ({ commit_attribution_enabled: false }),
    'accounts/check': ({ headers }) => ({
      accounts: [
        {
          id: headers['chatgpt-account-id'],
          workspace_backend_origin: 'https://backend.invalid',
          account_routing_override: 'NO_CONSTRAINT',
        },
      ],
    }),
    usage: () => ({
      plan_type: 'plus',
      rate_limit: {
        allowed: true,
        limit_reached: false,
        primary_window: window(42, 5 * 3_600),
        secondary_window: window(7, 7 * 86_400),
      },
    }),
  };
  const server = createServer(async (request, response) => {
    const body = await text(request);
    (request.url.startsWith('/') ? mock.requests : mock.outside).push(request.url);
    const route = Object.keys(routes).find((name) => request.url.endsWith(`/${name}`));
    const answer = !mock.down && routes[route]?.(request, body);
    response.writeHead(answer ? 200 : mock.down ? 503 : 404, { 'content-type': 'application/json' });
    response.end(JSON.stringify(answer || {}));
  });
  server.on('connect', (request, socket) => {
    mock.outside.push(request.url);
    socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  cleanUp(() => server.close().closeAllConnections());

  const url = `http://127.0.0.1:${server.address().port}`;
  const mock = {
    url,
    approved: false,
    down: false,
    requests: [],
    outside: [],
    env: {
      CODEX_APP_SERVER_LOGIN_ISSUER: url,
      CODEX_APP_SERVER_CHATGPT_BASE_URL: `${url}/backend-api`,
      CODEX_REFRESH_TOKEN_URL_OVERRIDE: `${url}/refresh`,
      CODEX_REVOKE_TOKEN_URL_OVERRIDE: `${url}/revoke`,
      HTTP_PROXY: url,
      HTTPS_PROXY: url,
    },
  };
  return mock;
}
