import { existsSync, lstatSync, readFileSync, statSync, symlinkSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { type Place, paths } from './paths.ts';

export type SignIn =
  /** A ChatGPT plan. `login` changes with each new sign-in, but not when its tokens rotate. */
  | { kind: 'chatgpt'; file: string; login: string; email: string | null; plan: string | null }
  /** An OpenAI API key, which only the proxy may use. `source` is the variable or the file that holds it. */
  | { kind: 'key'; key: string; source: string }
  /** Codex files a keyring login under its home's path, so the seats' home cannot find it. */
  | { kind: 'keyring' }
  /** A login that the seats' home cannot link to. */
  | { kind: 'unlinkable' }
  | { kind: 'none' };

/** There is a `codex login`, but seats cannot use it. */
export const isUnshared = ({ kind }: Pick<SignIn, 'kind'>): boolean => kind === 'keyring' || kind === 'unlinkable';

const AuthFile = z.object({
  auth_mode: z.string().nullish(),
  OPENAI_API_KEY: z.string().nullish(),
  tokens: z
    .object({ id_token: z.string(), account_id: z.string().nullish(), login_owner_id: z.string().nullish() })
    .nullish(),
});

const Claims = z.object({
  email: z.string().nullish(),
  'https://api.openai.com/auth': z.object({ chatgpt_plan_type: z.string().nullish() }).nullish(),
});

function holderOf(idToken: string) {
  const claims = Claims.parse(JSON.parse(Buffer.from(idToken.split('.')[1] ?? '', 'base64url').toString()));
  return { email: claims.email ?? null, plan: claims['https://api.openai.com/auth']?.chatgpt_plan_type ?? null };
}

function readSignIn(file: string): SignIn | undefined {
  try {
    const { auth_mode: mode, OPENAI_API_KEY: key, tokens } = AuthFile.parse(JSON.parse(readFileSync(file, 'utf8')));
    // With no mode, Codex takes a key over tokens.
    if (tokens && (mode ? mode !== 'apikey' : !key)) {
      const login = [file, tokens.account_id, tokens.login_owner_id].join();
      return { kind: 'chatgpt', file, login, ...holderOf(tokens.id_token) };
    }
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
  return readSignIn(ownAuth) ?? { kind: usesKeyring(ownConfig) ? 'keyring' : 'none' };
}

/** Whether the seats' file only stands for the person's. On Windows a data folder may hold a hard link to it. */
function isLinked(place: Place): boolean {
  const { seatAuth, ownAuth } = paths(place);
  try {
    const seats = lstatSync(seatAuth, { bigint: true });
    return seats.isSymbolicLink() || (seats.nlink > 1 && seats.ino === statSync(ownAuth, { bigint: true }).ino);
  } catch {
    return false;
  }
}

const linksByFolder = new Map<string, boolean>();

/** Windows allows symbolic links only in Developer Mode, and some file systems have none. */
function allowsLinks(folder: string): boolean {
  if (!linksByFolder.has(folder)) {
    const trial = join(folder, `link-${process.pid}`);
    try {
      symlinkSync('nothing', trial, 'file');
      unlinkSync(trial);
      linksByFolder.set(folder, true);
    } catch (error) {
      linksByFolder.set(folder, (error as NodeJS.ErrnoException).code !== 'EPERM');
    }
  }
  return linksByFolder.get(folder) === true;
}

/** What seats use for OpenAI's models: `CODEX_API_KEY`, else a sign-in made in the app, else `codex login`'s. */
export function findSignIn(place: Place): SignIn {
  const key = place.env.CODEX_API_KEY?.trim();
  if (key) return { kind: 'key', key, source: 'CODEX_API_KEY' };
  const madeInApp = isLinked(place) ? undefined : readSignIn(paths(place).seatAuth);
  if (madeInApp) return madeInApp;
  const own = findOwnSignIn(place);
  return own.kind === 'chatgpt' && !allowsLinks(place.home) ? { kind: 'unlinkable' } : own;
}

/**
 * Links the seats' home to the person's login, where that is the one in use. Each refresh spends the token and saves
 * another, so a copy would sign the person out. So would a hard link, through which Codex refuses to save.
 */
export function linkSignIn(place: Place, signIn: SignIn): void {
  const { seatAuth } = paths(place);
  const wanted = signIn.kind === 'chatgpt' && signIn.file !== seatAuth;
  if (isLinked(place) || (wanted && existsSync(seatAuth))) unlinkSync(seatAuth);
  if (wanted) symlinkSync(signIn.file, seatAuth, 'file');
}
