import { timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';

const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

/** Whether a request came from another site's page, or by a name that was made to point at this machine. */
export const isForeign = ({ host = '', origin }: IncomingHttpHeaders): boolean =>
  !LOOPBACK_HOST.test(host) || (origin !== undefined && origin !== `http://${host}`);

export function isToken(shown: string, token: string): boolean {
  const [a, b] = [Buffer.from(shown), Buffer.from(token)];
  return a.length > 0 && a.length === b.length && timingSafeEqual(a, b);
}

export const bearerOf = ({ authorization = '' }: IncomingHttpHeaders): string =>
  authorization.replace(/^bearer +/i, '');

/** Codex sends ours in a header of its own, since `Authorization` may carry the ChatGPT sign-in. */
export const tokenOf = (headers: IncomingHttpHeaders): string =>
  String(headers['x-roundtable-token'] ?? bearerOf(headers));
