import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { Agent } from '../contract/agent.ts';
import type { Config, Model } from '../contract/config.ts';
import { seatKeys } from '../proxy/policy/codex-config.ts';
import type { Settings } from '../settings/settings.ts';
import type { AppServer } from './app-server.ts';
import { seatCatalog } from './catalog.ts';
import { quickCertificates } from './certificates.ts';
import type { ThreadStartParams } from './generated/protocol.ts';
import { type Place, paths } from './paths.ts';
import { digest, type Probe, probe, seatBinary } from './probe.ts';
import { PROVIDER, providerAt, startSealed, TOKEN_HEADER } from './seal.ts';
import { findSignIn, linkSignIn } from './sign-in.ts';

interface CodexOptions extends Place {
  settings: Settings;
  proxyUrl(): Promise<string>;
}

interface ThreadRequest extends Pick<Agent, 'model' | 'effort' | 'reasoningSummary'> {
  /** The seat's token for the proxy. */
  token: string;
  delegation: { maxChildren: number } | null;
}

type ThreadOptions = Required<
  Pick<ThreadStartParams, 'model' | 'modelProvider' | 'cwd' | 'sandbox' | 'approvalPolicy' | 'config'>
>;

/** A process, and what it was started with. */
interface Running {
  server: AppServer;
  binary: Probe;
  signedIn: boolean;
}

/** The one warm Codex that serves every seat. */
export class Codex {
  readonly #options: CodexOptions;
  readonly #paths: ReturnType<typeof paths>;
  readonly #stopListening: () => void;
  readonly #closers: (() => Promise<void>)[] = [];
  #running: Promise<Running> | undefined;
  /** Settles when the last process has ended: two must not share the home. */
  #stopped: Promise<unknown> = Promise.resolve();
  #closed = false;
  /** Catalog files for the present settings, by the model that each must hold. */
  #catalogs: { binary: Probe; config: Config; models: Model[]; files: Map<string | undefined, string> } | undefined;

  constructor(options: CodexOptions) {
    this.#options = options;
    this.#paths = paths(options);
    let basis = this.#basis();
    this.#stopListening = options.settings.onChange(() => {
      const [before, now] = [basis, this.#basis()];
      basis = now;
      if (now.codexPath !== before.codexPath) void this.#stop('Codex restarted on another binary.');
      else if (now.login !== before.login) void this.#stop('Codex restarted, because the sign-in changed.');
    });
  }

  /** A failure shows at the first real use, which tries again. */
  warm(): void {
    this.server().catch(() => {});
  }

  async server(): Promise<AppServer> {
    return (await this.#run()).server;
  }

  /** All of `thread/start` and `thread/resume` but instructions and tools. It differs only if the thread must reload. */
  async threadOptions({
    model: id,
    effort,
    reasoningSummary,
    token,
    delegation,
  }: ThreadRequest): Promise<ThreadOptions> {
    const { settings } = this.#options;
    const model = settings.model(id);
    const { binary, signedIn } = await this.#run();
    // Codex answers any 401 by refreshing the sign-in, so only a thread that may reach ChatGPT carries it.
    const mayReachChatgpt = model.chatgpt || model.provider === 'combo' || delegation !== null;
    return {
      model: model.id,
      modelProvider: PROVIDER,
      cwd: this.#paths.cwd,
      sandbox: 'read-only',
      approvalPolicy: 'never',
      config: {
        model_catalog_json: this.#catalogFile(binary, model),
        model_reasoning_summary: reasoningSummary,
        ...(effort && { model_reasoning_effort: effort }),
        [`model_providers.${PROVIDER}.http_headers`]: { [TOKEN_HEADER]: token },
        [`model_providers.${PROVIDER}.requires_openai_auth`]: signedIn && mayReachChatgpt,
        ...(delegation && seatKeys(settings.config, model, settings.models(), delegation.maxChildren)),
      },
    };
  }

  /** Has `close` wait for this too. */
  onClose(closer: () => Promise<void>): void {
    this.#closers.push(closer);
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#stopListening();
    await Promise.all([this.#stop(), ...this.#closers.map((closer) => closer())]);
  }

  /** What a process cannot take in while it runs. */
  #basis() {
    const signIn = findSignIn(this.#options);
    return { codexPath: this.#options.settings.config.codexPath, login: signIn.kind === 'chatgpt' && signIn.login };
  }

  /** Ends the process, with `reason` for the seats at work. The next use starts another. */
  async #stop(reason?: string): Promise<void> {
    const running = this.#running;
    this.#running = undefined;
    if (running) this.#stopped = running.then(({ server }) => server.close(reason)).catch(() => {});
    await this.#stopped;
  }

  #run(): Promise<Running> {
    if (this.#closed) return Promise.reject(new Error('Codex was shut down.'));
    if (this.#running) return this.#running;
    const running = this.#stopped.then(() => this.#start());
    const forget = () => {
      if (this.#running === running) this.#running = undefined;
    };
    running.then(({ server }) => server.onExit(forget), forget);
    this.#running = running;
    return running;
  }

  async #start(): Promise<Running> {
    const place = this.#options;
    const { settings, env } = place;
    const [binary, url] = await Promise.all([
      probe(place, seatBinary(env, settings.config.codexPath)),
      place.proxyUrl(),
    ]);
    const signIn = findSignIn(place);
    const signedIn = signIn.kind === 'chatgpt';
    linkSignIn(place, signIn);
    // Files of an earlier run can go, but a thread that is about to start may name one of this run's.
    if (!this.#catalogs) rmSync(this.#paths.catalogs, { recursive: true, force: true });
    const { codexHome } = this.#paths;
    const config = {
      model_provider: PROVIDER,
      model_catalog_json: this.#catalogFile(binary),
      // A sign-in made in the app stays in the home while CODEX_API_KEY overrules it.
      ...(!signedIn && { cli_auth_credentials_store: 'ephemeral' }),
      // The driver's retries are the only ones.
      model_providers: { [PROVIDER]: { ...providerAt(url, signedIn), request_max_retries: 0, stream_max_retries: 0 } },
    };
    const certificates = await quickCertificates(env, codexHome, signedIn);
    const server = await startSealed(place, binary, codexHome, config, certificates);
    return { server, binary, signedIn };
  }

  /** A file is named after its content, so a changed catalog changes the options of every thread. */
  #catalogFile(binary: Probe, model?: Model): string {
    const { settings } = this.#options;
    const [config, models] = [settings.config, settings.models()];
    if (this.#catalogs?.binary !== binary || this.#catalogs.config !== config || this.#catalogs.models !== models) {
      this.#catalogs = { binary, config, models, files: new Map() };
    }
    const known = this.#catalogs.files.get(model?.id);
    if (known) return known;

    const all = !model || models.some(({ id }) => id === model.id) ? models : [...models, model];
    const text = JSON.stringify({ models: seatCatalog(binary, config, all).models });
    const file = join(this.#paths.catalogs, `${digest(text)}.json`);
    if (!existsSync(file)) {
      mkdirSync(this.#paths.catalogs, { recursive: true });
      writeFileAtomic.sync(file, text, { fsync: false });
    }
    this.#catalogs.files.set(model?.id, file);
    return file;
  }
}
