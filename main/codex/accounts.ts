import { existsSync, renameSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Account, PendingSignIn, PlanLimit } from '../contract/codex.ts';
import { messageOf, Refusal } from '../contract/refusal.ts';
import type { Settings } from '../settings/settings.ts';
import type { AppServer } from './app-server.ts';
import type { Codex } from './codex.ts';
import type { RateLimitSnapshot } from './generated/protocol.ts';
import { type Place, paths } from './paths.ts';
import { probe, seatBinary } from './probe.ts';
import { inTurn } from './queue.ts';
import { startSealed } from './seal.ts';
import { findSignIn, type SignIn } from './sign-in.ts';

const HOUR = 60;
const DAY = 24 * HOUR;

function describe(signIn: SignIn, madeInApp: boolean): string {
  switch (signIn.kind) {
    case 'chatgpt':
      return madeInApp
        ? 'Signed in to ChatGPT in Roundtable. Your own Codex keeps its own sign-in.'
        : `Signed in to ChatGPT through your Codex login. ${signIn.file} is linked, never copied.`;
    case 'key':
      return `OpenAI's models are billed to the API key in ${signIn.source}.`;
    case 'keyring':
      return (
        'Your Codex keeps its login in the system keyring, where seats cannot share it. Sign in from Settings, or set ' +
        'cli_auth_credentials_store = "file" in its config.toml and run `codex login` again.'
      );
    case 'unlinkable':
      return (
        'Seats cannot share your Codex login, since this system allows no symbolic link to it. Sign in from Settings, ' +
        'or on Windows turn on Developer Mode and start Roundtable again.'
      );
    case 'none':
      return 'Not signed in. To use a ChatGPT plan, sign in from Settings or run `codex login`.';
  }
}

function windowName(minutes: number | null): string {
  if (!minutes) return 'Plan';
  if (minutes === 7 * DAY) return 'Weekly';
  return minutes >= DAY ? `${Math.round(minutes / DAY)}-day` : `${Math.ceil(minutes / HOUR)}-hour`;
}

const limitsOf = ({ limitName, primary, secondary }: RateLimitSnapshot): PlanLimit[] =>
  [primary, secondary]
    .filter((window) => window !== null)
    .map(({ usedPercent, windowDurationMins, resetsAt }) => ({
      label: `${windowName(windowDurationMins)} limit${limitName ? `, ${limitName}` : ''}`,
      usedPercent,
      resetsAt: resetsAt && resetsAt * 1_000,
    }));

interface Options extends Place {
  settings: Settings;
  codex: Codex;
  onChange(): void;
}

/**
 * The ChatGPT sign-in, as the person sees it. Signing in and out takes an app-server with a home of its own: the
 * seats' one would write through its link, over the person's `codex login`.
 */
export class Accounts {
  readonly #options: Options;
  readonly #inTurn = inTurn();
  readonly #stopListening: () => void;
  #waiting: { server: AppServer; pending: PendingSignIn } | undefined;
  #problem: string | null = null;

  constructor(options: Options) {
    this.#options = options;
    this.#adopt();
    // The settings notice a `codex login` made elsewhere.
    let known = findSignIn(options);
    this.#stopListening = options.settings.onChange(() => {
      const before = known;
      known = findSignIn(options);
      if (!isDeepStrictEqual(known, before)) options.onChange();
    });
  }

  account(): Account {
    const signIn = findSignIn(this.#options);
    const chatgpt = signIn.kind === 'chatgpt' ? signIn : undefined;
    const madeInApp = chatgpt?.file === paths(this.#options).seatAuth;
    return {
      kind: signIn.kind,
      detail: describe(signIn, madeInApp),
      email: chatgpt?.email ?? null,
      plan: chatgpt?.plan ?? null,
      canSignOut: madeInApp,
      pending: this.#waiting?.pending ?? null,
      problem: this.#problem,
    };
  }

  async limits(): Promise<PlanLimit[]> {
    this.#options.settings.refresh();
    if (findSignIn(this.#options).kind !== 'chatgpt') return [];
    try {
      const server = await this.#options.codex.server();
      const { rateLimits, rateLimitsByLimitId } = await server.request('account/rateLimits/read', {});
      const others = Object.values(rateLimitsByLimitId ?? {}).filter((other) => other?.limitId !== rateLimits.limitId);
      return [rateLimits, ...others].flatMap((snapshot) => (snapshot ? limitsOf(snapshot) : []));
    } catch (error) {
      throw new Refusal(`Could not read the plan's limits (${messageOf(error)}). Check the network, or sign in again.`);
    }
  }

  signIn(method: 'browser' | 'device'): Promise<PendingSignIn> {
    return this.#inTurn(async () => {
      await this.#finish(null);
      const server = await this.#startServer();
      const end = (problem: string | null) =>
        this.#inTurn(async () => this.#waiting?.server === server && this.#finish(problem));
      server.onExit(end);
      server.onNotification(({ method, params }) => {
        if (method === 'account/login/completed') void end(params.success ? null : (params.error ?? 'It was refused.'));
      });
      try {
        const type = method === 'browser' ? 'chatgpt' : 'chatgptDeviceCode';
        const login = await server.request('account/login/start', { type });
        if (!('loginId' in login)) throw new Error('Codex gave no page to open');
        const pending =
          login.type === 'chatgpt'
            ? { url: login.authUrl, code: null }
            : { url: login.verificationUrl, code: login.userCode };
        this.#waiting = { server, pending };
        this.#options.onChange();
        return pending;
      } catch (error) {
        await server.close();
        throw new Refusal(
          `Could not start the sign-in (${messageOf(error)}). Check the network, or try the other way.`,
        );
      }
    });
  }

  cancel(): Promise<void> {
    return this.#inTurn(async () => this.#waiting && this.#finish(null));
  }

  signOut(): Promise<void> {
    return this.#inTurn(async () => {
      if (!this.account().canSignOut) throw new Refusal('No sign-in was made in Roundtable. Use `codex logout`.');
      await this.#finish(null);
      const { seatAuth, signInHome, signInAuth } = paths(this.#options);
      await mkdir(signInHome, { recursive: true, mode: 0o700 });
      await rename(seatAuth, signInAuth);
      // Codex revokes the tokens where it can. Signing out must also work offline, and with no working Codex.
      await this.#revoke().catch(() => {});
      await rm(signInAuth, { force: true });
      await this.#finish(null);
    });
  }

  close(): Promise<void> {
    this.#stopListening();
    return this.cancel();
  }

  async #startServer(): Promise<AppServer> {
    const place = this.#options;
    const binary = await probe(place, seatBinary(place.env, place.settings.config.codexPath));
    const { signInHome, probes } = paths(place);
    // Without a catalog, Codex would ask ChatGPT for one.
    const catalog = join(probes, 'sign-in-catalog.json');
    await writeFile(catalog, JSON.stringify({ models: binary.models.slice(0, 1) }));
    return startSealed(place, binary, signInHome, { model_catalog_json: catalog });
  }

  async #revoke(): Promise<void> {
    const server = await this.#startServer();
    await server.request('account/logout', undefined).finally(() => server.close());
  }

  /** Moves a new sign-in into the seats' home, in the place of any link: Windows lets few people make one. */
  #adopt(): void {
    const { seatAuth, signInAuth } = paths(this.#options);
    if (existsSync(signInAuth)) renameSync(signInAuth, seatAuth);
    this.#options.settings.refresh();
  }

  /** Ends any wait, and has the settings take in the result, which restarts the seats' Codex. */
  async #finish(problem: string | null): Promise<void> {
    await this.#waiting?.server.close();
    this.#waiting = undefined;
    this.#problem = problem;
    this.#adopt();
    this.#options.onChange();
  }
}
