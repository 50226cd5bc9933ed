import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import writeFileAtomic from 'write-file-atomic';
import { findSignIn, type SignIn } from '../codex/sign-in.ts';
import { Config, FORMAT_VERSION, type Model, type Provider } from '../contract/config.ts';
import { Refusal } from '../contract/refusal.ts';
import { checkConfig, describeBrokenFile, describeFault, readConfig, readText } from './config-file.ts';
import { Directory } from './directory.ts';
import { type JsonObject, JsonText } from './json-text.ts';
import { type Listed, Listings } from './listings.ts';
import { findSources, formFault, keyReferences, type Source, sourceOf } from './providers.ts';
import { HIDDEN, holdsHidden, redact } from './redact.ts';
import { RefusedKeys } from './refused-keys.ts';
import { type SecretCipher, Secrets } from './secrets.ts';

/** Polling sees every way of saving a file: in place, by rename, through a link, on a network drive. */
const POLL_MS = 250;

interface SettingsOptions {
  home: string;
  env: NodeJS.ProcessEnv;
  cipher?: SecretCipher;
}

/** config.json, and the providers and models that follow from it, the environment and the Codex sign-in. */
export class Settings {
  /** The last good one, and a new object after each change. */
  config: Config = Config.parse({});
  /** Why config.json cannot be used, while it cannot. */
  problem: string | null = null;
  /** What looks like a slip in the file that `config` came from. */
  warnings: string[] = [];
  readonly path: string;
  readonly secrets: Secrets;
  readonly listings: Listings;
  readonly refusedKeys = new RefusedKeys();

  /** The text that `config` came from. */
  private text: string | undefined;
  private signIn: SignIn = { kind: 'none' };
  private current: Directory | undefined;
  private readonly added = new Map<string, Provider>();
  private readonly listeners = new Set<() => void>();
  private readonly timer = setInterval(() => this.refresh(), POLL_MS).unref();

  constructor(private readonly options: SettingsOptions) {
    this.path = join(options.home, 'config.json');
    this.secrets = new Secrets(options.home, options.env, options.cipher);
    this.listings = new Listings(options.home);
    this.refresh();
  }

  /** Takes in a hand edit or a new sign-in now, rather than at the next poll. */
  refresh(): void {
    const { config, problem, signIn } = this;
    this.signIn = findSignIn(this.options);
    try {
      const text = readText(this.path);
      if (text !== this.text) ({ config: this.config, warnings: this.warnings } = readConfig(new JsonText(text)));
      this.text = text;
      this.problem = null;
    } catch (error) {
      this.problem = describeBrokenFile(this.path, error);
    }
    if (config !== this.config || problem !== this.problem || !isDeepStrictEqual(signIn, this.signIn)) this.changed();
  }

  /** Applies a JSON merge patch, whole or not at all. */
  update(patch: JsonObject): void {
    this.refresh();
    if (this.problem) throw new Refusal(`${this.problem} Put that right first.`);
    if (holdsHidden(patch)) {
      throw new Refusal(`${HIDDEN} only stands for a secret. Leave that setting out, or give its real value.`);
    }
    const before = new JsonText(this.text ?? '');
    if (before.patched(patch) === before.patched({})) return;
    const text = before.patched({ formatVersion: FORMAT_VERSION, ...patch });
    const checked = checkConfig(new JsonText(text).value);
    if ('fault' in checked) throw new Refusal(`${describeFault(checked.fault)}. Nothing was changed.`);
    this.requireSoundProviders(checked.config);

    writeFileAtomic.sync(this.path, text, { mode: 0o600 });
    const replaced = Object.values(this.config.providers).flatMap(keyReferences);
    this.refresh();
    this.secrets.forget(replaced.filter((reference) => !text.includes(reference)));
  }

  onChange(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  get directory(): Directory {
    if (!this.current) {
      // A config.json that has never loaded may hold budgets and routes, so nothing is sent on a guess at them.
      const found = this.text === undefined ? [] : findSources(this.config, this.surroundings());
      const added = [...this.added].map(([id, provider]) => this.trySource(id, provider));
      this.current = new Directory(this.config, [...found, ...added], this.listings);
    }
    return this.current;
  }

  source(id: string): Source {
    const source = this.directory.sources.get(id);
    if (!source) throw new Refusal(this.problem ?? `There is no provider "${id}". Add it under Models.`);
    return source;
  }

  /** With `$NAME` in its headers filled in. Its keys come from `keys`. */
  provider(id: string): Provider | undefined {
    return this.directory.sources.get(id)?.provider;
  }

  /** The key, then the pool's. Empty for a provider that needs none. */
  keys(id: string): string[] {
    return this.directory.sources.get(id)?.keys ?? [];
  }

  /** The text without any provider's key or secret header. */
  redact(text: string): string {
    const secrets = [...this.directory.sources.values()].flatMap((source) => source.secrets);
    return redact(text, secrets);
  }

  /** A provider for this process alone, which is never listed and never the default. */
  addProvider(id: string, provider: Provider): void {
    this.added.set(id, provider);
    this.current = undefined;
  }

  /** What an entry would come to, without saving it. */
  trySource(id: string, provider: Provider): Source {
    return sourceOf(id, provider, 'added', this.surroundings());
  }

  setListing(source: Source, models: Listed[]): void {
    this.listings.set(source, models);
    this.changed();
  }

  /** Those that can be asked now. */
  models(): Model[] {
    return this.directory.models();
  }

  model(id: string): Model {
    const answer = this.directory.find(id);
    if (typeof answer !== 'string') return answer;
    throw new Refusal(this.problem ?? answer);
  }

  defaultModel(): string {
    if (this.problem && this.text === undefined) throw new Refusal(this.problem);
    return this.directory.defaultModel();
  }

  /** Undefined where `defaultModel` refuses. */
  findDefault(): Model | undefined {
    try {
      return this.model(this.defaultModel());
    } catch (error) {
      if (error instanceof Refusal) return undefined;
      throw error;
    }
  }

  close(): void {
    clearInterval(this.timer);
    this.listeners.clear();
    this.refusedKeys.removeAllListeners();
  }

  private surroundings() {
    return { env: this.options.env, secrets: this.secrets, signIn: this.signIn };
  }

  /** A file may hold an entry that only another program can use, but an update may not make one. */
  private requireSoundProviders({ providers }: Config): void {
    for (const [id, provider] of Object.entries(providers)) {
      const fault = formFault(id, provider);
      const before = Object.hasOwn(this.config.providers, id) ? this.config.providers[id] : undefined;
      if (fault && fault !== (before && formFault(id, before))) throw new Refusal(`Provider "${id}": ${fault}`);
    }
  }

  private changed(): void {
    this.current = undefined;
    // Others cache by the identity of the config, and what follows from it has changed even where the file has not.
    this.config = { ...this.config };
    for (const listener of this.listeners) listener();
  }
}
