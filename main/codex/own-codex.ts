import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { Connection, OwnLaunch } from '../contract/codex.ts';
import { messageOf, Refusal } from '../contract/refusal.ts';
import { ownCodexKeys } from '../proxy/policy/codex-config.ts';
import type { ModelProxy } from '../proxy/proxy.ts';
import type { Settings } from '../settings/settings.ts';
import { ownCatalog } from './catalog.ts';
import type { Clamped } from './clamp.ts';
import { loopbackBypass } from './environment.ts';
import { applyEdits, type Keys, namesModel, type Run, undoEdits, yieldToOwn } from './own-config.ts';
import { type Place, paths } from './paths.ts';
import { type Choice, digest, ownBinary, type Probe, probe, runCodex } from './probe.ts';
import { inTurn } from './queue.ts';
import { PROVIDER, providerAt, TOKEN_HEADER } from './seal.ts';
import { findOwnSignIn, findSignIn, isUnshared } from './sign-in.ts';
import { inline } from './toml-edit.ts';

/** Other users can read a process's arguments, so one run gets its token through this variable. */
const TOKEN_VARIABLE = 'ROUNDTABLE_CODEX_TOKEN';

const UNSHARED_NOTE =
  "Roundtable cannot share your Codex login, so the proxy does not offer your ChatGPT plan's models. " +
  'Sign in from Settings to keep them.';

const NO_LOGIN_NOTE =
  "Your Codex has no ChatGPT login, and a sign-in from Settings serves only seats. For your plan's models, run `codex login`.";

const asArguments = (keys: Keys) => Object.entries(keys).flatMap(([key, value]) => ['-c', `${key}=${inline(value)}`]);

interface Options extends Place {
  settings: Settings;
  proxy: ModelProxy;
  onChange(): void;
}

/** The Codex that the person runs themselves, on routed models. A `place` says whose shell is asking. */
export class OwnCodex {
  /** What became of the edits that a crash left behind, until the next connect or disconnect. */
  recovery: { ok: boolean; text: string } | undefined;
  readonly #options: Options;
  readonly #inTurn = inTurn();
  readonly #stopListening: () => void;
  #connected: Place | undefined;
  #notes: string[] = [];
  #token: string | undefined;

  constructor(options: Options) {
    this.#options = options;
    try {
      const file = undoEdits(options);
      if (file) this.recovery = { ok: true, text: `Roundtable last ended while connected. ${file} is restored.` };
    } catch (error) {
      this.recovery = { ok: false, text: `Your Codex still points at a proxy that has stopped. ${messageOf(error)}` };
    }
    this.#stopListening = options.settings.onChange(() => void this.#inTurn(() => this.#follow()));
  }

  connection(): Connection {
    const file = paths(this.#connected ?? this.#options).ownConfig;
    return { connected: this.#connected !== undefined, file, notes: this.#notes };
  }

  async catalog(place: Place, choice?: Choice): Promise<Clamped & { binary: Probe }> {
    const { settings } = this.#options;
    if (settings.problem) throw new Refusal(settings.problem);
    const binary = await probe(place, choice ?? ownBinary(place.env, settings.config.codexPath));
    return { binary, ...ownCatalog(binary, settings.config, settings.models()) };
  }

  async launch(place: Place, run: Run): Promise<OwnLaunch> {
    const { settings } = this.#options;
    const { path, keys, notes } = await this.#prepare(place, { env_http_headers: { [TOKEN_HEADER]: TOKEN_VARIABLE } });
    // An argument beats every file of theirs.
    if (!namesModel(place, run) && settings.models().length > 0) keys.model = settings.defaultModel();
    const env = { ...loopbackBypass(place.env), [TOKEN_VARIABLE]: this.#grant() };
    return { path, args: asArguments(keys), env, notes };
  }

  connect(place: Place): Promise<Connection> {
    return this.#inTurn(() => this.#apply(place));
  }

  disconnect(place: Place): Promise<Connection> {
    return this.#inTurn(async () => {
      const file = undoEdits(place, paths(place).ownConfig) ?? paths(place).ownConfig;
      return { ...this.#settle(undefined, []), file };
    });
  }

  /** Edits that cannot be undone now stay on record, and the next start tries again. */
  async close(): Promise<void> {
    this.#stopListening();
    await this.#inTurn(async () => this.#connected && undoEdits(this.#options)).catch(() => {});
  }

  async #apply(place: Place): Promise<Connection> {
    const { keys, notes } = await this.#prepare(place, { http_headers: { [TOKEN_HEADER]: this.#grant() } });
    applyEdits(place, keys);
    return this.#settle(place, notes);
  }

  /** Keeps a connected Codex in step with the settings. Where that fails, it stays as it was. */
  async #follow(): Promise<void> {
    const place = this.#connected;
    if (!place) return;
    await this.#apply(place).catch((error) =>
      this.#settle(place, [`It lacks the latest settings. ${messageOf(error)}`]),
    );
  }

  #settle(connected: Place | undefined, notes: string[]): Connection {
    this.#connected = connected;
    this.#notes = notes;
    this.recovery = undefined;
    this.#options.onChange();
    return this.connection();
  }

  /** Good for models alone, and only while this engine lives. */
  #grant(): string {
    this.#token ??= this.#options.proxy.grant().token;
    return this.#token;
  }

  /** The keys that route this Codex through the proxy, once it has shown that it loads them. */
  async #prepare(place: Place, credentials: Keys): Promise<{ path: string; keys: Keys; notes: string[] }> {
    const { settings, proxy } = this.#options;
    const { binary, models, notes } = await this.catalog(place);
    const catalog = join(paths(place).probes, `${digest(binary.path)}-catalog.json`);
    await writeFileAtomic(catalog, JSON.stringify({ models }));

    const wanted = yieldToOwn(paths(place).ownConfig, ownCodexKeys(settings.config, settings.models()));
    const { kind } = findOwnSignIn(place);
    const sendsSignIn = kind === 'chatgpt' || kind === 'keyring';
    if (isUnshared(findSignIn(place))) notes.push(UNSHARED_NOTE);
    if (!sendsSignIn && settings.models().some(({ chatgpt }) => chatgpt)) notes.push(NO_LOGIN_NOTE);
    const keys = {
      model_provider: PROVIDER,
      model_catalog_json: catalog,
      [`model_providers.${PROVIDER}`]: { ...providerAt(await proxy.url(), sendsSignIn), ...credentials },
      ...wanted.keys,
    };
    try {
      // Codex passes over a flag that it does not know.
      const flags = Object.keys(keys).flatMap((key) => key.match(/^features\.(\w+)/)?.[1] ?? []);
      const unknown = flags.find((flag) => !binary.features.includes(flag));
      if (unknown) throw new Error(`it has no ${unknown} feature`);
      await runCodex(place, binary.path, [
        ...asArguments({ model_catalog_json: catalog, ...wanted.keys }),
        'debug',
        'models',
      ]);
    } catch (error) {
      throw new Refusal(
        `Codex ${binary.version} at ${binary.path} cannot take these settings: ${messageOf(error)}. ` +
          'Update it, or clear that setting under Delegation.',
      );
    }
    return { path: binary.path, keys, notes: [...notes, ...wanted.notes] };
  }
}
