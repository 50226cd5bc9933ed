import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
};

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  "img-src 'self' data: blob:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

interface Page {
  status: number;
  headers: Record<string, string>;
  body: Buffer<ArrayBuffer> | string;
}

/** A file of the built renderer, as the desktop app and `serve` both send it. */
export async function readPage(path: string): Promise<Page> {
  const name = path === '/' ? '/index.html' : path;
  const isPlainName = /^(\/[\w-][\w.-]*)+$/.test(name);
  const body = isPlainName && (await readFile(join(import.meta.dirname, 'renderer', name)).catch(() => null));
  if (!body) return { status: 404, headers: { 'content-type': 'text/plain' }, body: 'There is no such page.' };
  return {
    status: 200,
    headers: {
      'content-type': TYPES[extname(name)] ?? 'application/octet-stream',
      'content-security-policy': POLICY,
      // The build names each asset after its content.
      'cache-control': name.startsWith('/assets/') ? 'private, max-age=31536000, immutable' : 'no-store',
      'referrer-policy': 'no-referrer',
      'x-content-type-options': 'nosniff',
    },
    body,
  };
}
