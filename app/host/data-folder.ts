import { randomBytes } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { messageOf, Refusal } from '../../main/contract/refusal.ts';

/** The real path of the data folder, made if need be, and closed to other users. */
export function openDataFolder(env: NodeJS.ProcessEnv): string {
  const path = env.ROUNDTABLE_HOME || join(homedir(), '.roundtable');
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    chmodSync(path, 0o700);
    // As the workspace resolves paths: only the native call mends letter case and Windows' short names.
    return realpathSync.native(path);
  } catch (error) {
    throw new Refusal(
      `${path} cannot be the data folder (${messageOf(error)}). Set ROUNDTABLE_HOME to a folder of your own.`,
    );
  }
}

export const newSecret = (): string => randomBytes(24).toString('hex');

/** What callers of the proxy and of `serve` must show. */
export function tokenOf(home: string, env: NodeJS.ProcessEnv): string {
  const file = join(home, 'token');
  const known = env.ROUNDTABLE_TOKEN?.trim() || (existsSync(file) && readFileSync(file, 'utf8').trim());
  if (known) return known;
  const token = newSecret();
  writeFileSync(file, `${token}\n`, { mode: 0o600 });
  return token;
}
