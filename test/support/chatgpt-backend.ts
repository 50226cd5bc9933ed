// ChatGPT's address is fixed, so a loopback provider stands in for it below the proxy.
import { randomBytes } from 'node:crypto';
import { expect } from 'vitest';
import { startProvider } from './provider.ts';
import { cleanUp } from './sandbox.ts';

let standIn = '';

/** For `vi.mock` of the proxy's outbound module. Nothing but loopback gets through it. */
export const redirected = (outbound) => ({
  ...outbound,
  send(address, options) {
    const url = String(address) === 'https://chatgpt.com/backend-api/codex/responses' ? standIn : String(address);
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
    return outbound.send(url, options);
  },
});

export async function startBackend(script) {
  const backend = await startProvider('openai-responses', script);
  cleanUp(() => backend.close());
  standIn = `${backend.config.baseUrl}/responses`;
  return backend;
}

/** Random bytes in the shape of a Fernet token. */
export const ciphertext = (blocks = 2) =>
  Buffer.concat([Buffer.from([0x80, 0, 0, 0, 0]), randomBytes(52 + 16 * blocks)]).toString('base64url');
