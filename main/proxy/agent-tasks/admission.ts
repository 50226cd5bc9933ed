import type { IncomingHttpHeaders } from 'node:http';
import { isObject } from '../../contract/objects.ts';
import { parseObject } from '../policy/wire.ts';
import { Unrecovered } from './unrecovered.ts';

const ISSUER = 'https://auth.openai.com';
const AUDIENCE = 'https://api.openai.com/v1';
const CODEX_CLIENT = 'app_EMoamEEZ73f0CkXaXp7hrann';
const ACCOUNT_CLAIM = 'https://api.openai.com/auth';
const CLOCK_SKEW_S = 60;

const KEY_HEADERS = ['x-api-key', 'x-opencodex-api-key'];
const FORWARDED = ['authorization', 'chatgpt-account-id', 'originator', 'openai-beta', 'user-agent'];

/** The account of a ChatGPT token that Codex holds and that is valid now. Its signature is for ChatGPT to check. */
function accountOf(authorization: string | undefined, now: number): unknown {
  const payload = /^Bearer +[\w-]+\.([\w-]+)\.[\w-]+$/i.exec(authorization ?? '')?.[1] ?? '';
  const claims = parseObject(Buffer.from(payload, 'base64url').toString()) ?? {};
  const { iss, aud, client_id, azp, exp, nbf = 0, [ACCOUNT_CLAIM]: account } = claims;
  const valid =
    (iss === ISSUER || iss === `${ISSUER}/`) &&
    [aud].flat().includes(AUDIENCE) &&
    [client_id, azp].includes(CODEX_CLIENT) &&
    typeof exp === 'number' &&
    exp > now &&
    typeof nbf === 'number' &&
    nbf <= now + CLOCK_SKEW_S;
  return valid && isObject(account) ? account.chatgpt_account_id : undefined;
}

/**
 * The only headers that go to ChatGPT with a recovery. They are the caller's own: no stored credential ever stands in,
 * so a caller can have read out only what its own sign-in could read.
 */
export function admit(headers: IncomingHttpHeaders): Record<string, string> {
  const account = accountOf(headers.authorization, Date.now() / 1_000);
  const isCodex = headers.originator && KEY_HEADERS.every((name) => headers[name] === undefined);
  if (!isCodex || !account || account !== headers['chatgpt-account-id']) {
    throw new Unrecovered('the request does not come from a Codex with a current ChatGPT sign-in');
  }
  return Object.fromEntries(FORWARDED.flatMap((name) => (headers[name] ? [[name, String(headers[name])]] : [])));
}
