import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type Place, paths } from '../codex/paths.ts';
import { Combo, type Config, Provider, STRATEGIES } from '../contract/config.ts';
import { delegationKeys } from '../contract/delegation.ts';
import { isObject } from '../contract/objects.ts';
import { Refusal } from '../contract/refusal.ts';
import type { ImportReport } from '../contract/settings.ts';
import { upgradeRoster } from '../proxy/policy/roster.ts';
import { checkConfig, describeBrokenFile, describeFault, readText } from './config-file.ts';
import { type JsonObject, JsonText } from './json-text.ts';
import { OPENAI } from './presets.ts';
import { formFault } from './providers.ts';
import { storageOf } from './secrets.ts';
import type { Settings } from './settings.ts';

const SHARED_KEYS = ['defaultProvider', 'disabledModels', ...Object.keys(delegationKeys)];

/** Switches for a vendor's quirks, which the proxy handles without being told. */
const NEEDLESS = [
  'allowPrivateNetwork',
  'preserveReasoningContentModels',
  'inlineThinkTagModels',
  'foldDeveloperRoleToSystem',
  'singleLeadingSystemMessage',
  'requiresPairedResponsesToolResults',
];

const ALREADY_SET = 'Roundtable has its own, which was kept';

function readSource(place: Place, path?: string): { file: string; theirs: JsonObject } {
  const named = path ?? (place.env.OPENCODEX_HOME || '~/.opencodex');
  const given = named.replace(/^~(?=[\\/])/, () => paths(place).hostHome);
  const file = existsSync(given) && !statSync(given).isDirectory() ? given : join(given, 'config.json');
  if (!existsSync(file)) {
    throw new Refusal(`There is no opencodex config at ${given}. Name the file, or set OPENCODEX_HOME.`);
  }
  try {
    return { file, theirs: new JsonText(readText(file)).value };
  } catch (error) {
    throw new Refusal(describeBrokenFile(file, error));
  }
}

/** Copies what both programs have. Each entry stands or falls alone, and nothing already set is replaced. */
export function importOpencodex(settings: Settings, place: Place, path?: string, dryRun = false) {
  const { file, theirs } = readSource(place, path);
  settings.refresh();
  const plan = new ImportPlan(settings);
  for (const [id, entry] of entriesOf(theirs.providers))
    plan.consider(`provider ${id}`, () => plan.provider(id, entry));
  for (const [name, entry] of entriesOf(theirs.combos)) plan.consider(`combo ${name}`, () => plan.combo(name, entry));
  for (const key of SHARED_KEYS.filter((name) => name in theirs)) plan.consider(key, () => plan.setting(key, theirs));
  if ('port' in theirs) plan.leave('port', 'opencodex may still be listening there');
  plan.unknown('', theirs, ['port', 'providers', 'combos', 'subagentModelsVersion', ...SHARED_KEYS]);
  if (!dryRun) plan.apply();
  return { file, taken: plan.taken, left: plan.left } satisfies ImportReport;
}

const entriesOf = (table: unknown) => Object.entries(isObject(table) ? table : {});

const only = <Entry extends object>(entry: Entry, names: string[]) =>
  Object.fromEntries(Object.entries(entry).filter(([name]) => names.includes(name))) as Entry;

function checked(part: JsonObject): Config {
  const result = checkConfig(part);
  if ('fault' in result) throw new Refusal(describeFault(result.fault));
  return result.config;
}

class ImportPlan {
  readonly taken: string[] = [];
  readonly left: ImportReport['left'] = [];
  private readonly providers = new Map<string, Provider>();
  private readonly combos = new Map<string, Combo>();
  private readonly rest: JsonObject = {};

  constructor(private readonly settings: Settings) {}

  /** Records one entry as taken, or as left for the reason that `take` refuses it. */
  consider(what: string, take: () => void): void {
    try {
      take();
      this.taken.push(what);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.leave(what, error.message);
    }
  }

  provider(id: string, entry: unknown): void {
    const written = checked({ providers: { [id]: entry } }).providers[id] as Provider;
    const fault = Object.hasOwn(this.settings.config.providers, id) ? ALREADY_SET : formFault(id, written);
    if (fault) throw new Refusal(fault);

    const provider = only(written, Object.keys(Provider.shape));
    // A reference to opencodex's keychain entry means nothing here.
    const readable = (key = '') => storageOf(key) !== 'keychain';
    const pool = provider.apiKeyPool?.filter(({ key }) => readable(key));
    if (!readable(provider.apiKey) || pool?.length !== provider.apiKeyPool?.length) {
      this.leave(`the key of ${id}`, "It is in opencodex's keychain entry. Enter it under Models");
    }
    const { preset } = this.settings.trySource(id, provider);
    if (!provider.models?.length && !provider.defaultModel && !preset?.models && id !== OPENAI) {
      this.leave(`the models of ${id}`, 'Its entry names none. Fetch the list under Models');
    }
    const apiKey = readable(provider.apiKey) ? provider.apiKey : undefined;
    this.providers.set(id, { ...provider, apiKey, apiKeyPool: pool });
    this.unknown(`providers.${id}.`, written, [...Object.keys(Provider.shape), ...NEEDLESS]);
  }

  combo(name: string, entry: unknown): void {
    const what = `combo ${name}`;
    const written = checked({ combos: { [name]: entry } }).combos[name] as Combo;
    if (Object.hasOwn(this.settings.config.combos, name)) throw new Refusal(ALREADY_SET);
    const targets = written.targets.filter(({ provider }) => this.has(provider));
    if (targets.length === 0) throw new Refusal('None of its providers was taken');
    for (const { provider, model } of written.targets.filter((target) => !targets.includes(target))) {
      this.leave(`${provider}/${model} in ${what}`, 'Its provider was not taken');
    }
    const { strategy = 'failover' } = written;
    if (!STRATEGIES.some((known) => known === strategy)) {
      this.leave(`the ${strategy} strategy of ${what}`, 'It runs as failover here');
    }
    for (const { provider, model } of targets.filter(({ metered }) => metered === true)) {
      this.leave(`the metered mark of ${provider}/${model} in ${what}`, 'Here the target is used without asking');
    }
    this.combos.set(name, { ...only(written, Object.keys(Combo.shape)), targets });
    this.unknown(`combos.${name}.`, written, Object.keys(Combo.shape));
  }

  setting(key: string, theirs: JsonObject): void {
    const config = checked({ [key]: theirs[key] });
    const upgraded = upgradeRoster({ ...config, subagentModelsVersion: theirs.subagentModelsVersion });
    const value = key === 'subagentModels' ? upgraded : config[key];
    const ours = this.settings.config[key];
    if (ours !== undefined && !isDeepStrictEqual(ours, value)) throw new Refusal(ALREADY_SET);
    if (key === 'defaultProvider' && !this.has(String(value))) throw new Refusal(`No provider "${value}" was taken`);
    this.rest[key] = value;
    if (!isDeepStrictEqual(value, config[key])) this.taken.push("opencodex's one-time upgrade of the roster");
  }

  unknown(prefix: string, entry: object, known: string[]): void {
    const names = Object.keys(entry).filter((name) => !known.includes(name));
    if (names.length > 0) this.leave(names.map((name) => prefix + name).join(', '), 'Not used by Roundtable');
  }

  /** A literal key goes where a typed one would, and not into config.json. */
  apply(): void {
    const { secrets } = this.settings;
    const references = new Map<string, string>();
    const store = (key: string) => references.get(key) ?? references.set(key, secrets.store(key)).get(key);
    try {
      const providers = [...this.providers].map(([id, { apiKey, apiKeyPool, ...rest }]) => {
        const pool = apiKeyPool?.map((entry) => ({ ...entry, key: store(entry.key) }));
        return [id, { ...rest, apiKey: apiKey && store(apiKey), apiKeyPool: pool }];
      });
      this.settings.update({
        providers: providers.length > 0 ? Object.fromEntries(providers) : undefined,
        combos: this.combos.size > 0 ? Object.fromEntries(this.combos) : undefined,
        ...this.rest,
      });
    } catch (error) {
      secrets.forget([...references.values()]);
      throw error;
    }
  }

  private has(provider: string): boolean {
    return this.providers.has(provider) || this.settings.provider(provider) !== undefined;
  }

  leave(what: string, why: string): void {
    this.left.push({ what, why: why.replace(/\.?$/, '.') });
  }
}
