import { linkSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { messageOf, Refusal } from '../contract/refusal.ts';
import { type Place, paths } from './paths.ts';

export type SignIn =
  /** A ChatGPT plan. `shared` is the person's `codex login`; the other kind was made in the app. */
  | { kind: 'chatgpt'; file: string; account: string; shared: boolean }
  /** An OpenAI API key, which only the proxy may use. `source` is the variable or the file that holds it. */
  | { kind: 'key'; key: string; source: string }
  /** Codex files a keyring login under its home's path, so the seats' home cannot find it. */
  | { kind: 'keyring' }
  | { kind: 'none' };

const AuthFile = z.object({
  auth_mode: z.string().nullish(),
  OPENAI_API_KEY: z.string().nullish(),
  tokens: z.object({ account_id: z.string().nullish() }).nullish(),
});

function readSignIn(file: string, shared: boolean): SignIn | undefined {
  try {
    const { auth_mode: mode, OPENAI_API_KEY: key, tokens } = AuthFile.parse(JSON.parse(readFileSync(file, 'utf8')));
    if (tokens && mode !== 'apikey') return { kind: 'chatgpt', file, account: tokens.account_id ?? '', shared };
    return key ? { kind: 'key', key, source: file } : undefined;
  } catch {
    // Missing or unreadable: Codex takes either for signed out.
    return undefined;
  }
}

function usesKeyring(configFile: string): boolean {
  try {
    return /^\s*cli_auth_credentials_store\s*=\s*["'](keyring|auto)["']/m.test(readFileSync(configFile, 'utf8'));
  } catch {
    return false;
  }
}

/** The sign-in of the person's own Codex. */
export function findOwnSignIn(place: Place): SignIn {
  const { ownAuth, ownConfig } = paths(place);
  return readSignIn(ownAuth, true) ?? { kind: usesKeyring(ownConfig) ? 'keyring' : 'none' };
}

/** What seats use for OpenAI's models: `CODEX_API_KEY`, else a sign-in made in the app, else `codex login`'s. */
export function findSignIn(place: Place): SignIn {
  const key = place.env.CODEX_API_KEY?.trim();
  if (key) return { kind: 'key', key, source: 'CODEX_API_KEY' };
  return readSignIn(paths(place).appAuth, false) ?? findOwnSignIn(place);
}

/**
 * Gives the seats' home the ChatGPT sign-in, or none. It is a link because Codex rotates the refresh token in place:
 * a copy would spend the token, and sign the person out.
 */
export function linkSignIn(place: Place, signIn: SignIn): void {
  const link = join(paths(place).codexHome, 'auth.json');
  rmSync(link, { force: true });
  if (signIn.kind !== 'chatgpt') return;
  try {
    // Windows lets few people make symbolic links.
    (process.platform === 'win32' ? linkSync : symlinkSync)(signIn.file, link);
  } catch (error) {
    throw new Refusal(`Could not link ${link} to ${signIn.file}: ${messageOf(error)}. Sign in from Settings instead.`);
  }
}
