import type { Combo, Config, Model } from '../contract/config.ts';
import { Refusal } from '../contract/refusal.ts';
import { CODEX_MODELS, codexModel, describeCombo, describeModel, modelId } from './describe-model.ts';
import type { Listings } from './listings.ts';
import { OPENAI, PRESETS } from './presets.ts';
import type { Source } from './providers.ts';

/** A list longer than this is a marketplace, of which only the preset's picks are on until the person chooses. */
const MAX_UNASKED = 40;
const MAX_REMEMBERED = 4_096;

const NO_MODEL =
  'No model is set up. Sign in to Codex, set a key such as ANTHROPIC_API_KEY, or add a provider under Models.';

export const some = (names: string[]) =>
  names.length > 8 ? `${names.slice(0, 8).join(', ')} and ${names.length - 8} more` : names.join(', ');

const targetIds = ({ targets }: Combo) =>
  targets.filter(({ provider }) => provider !== 'combo').map(({ provider, model }) => `${provider}/${model}`);

/** An alias that is also a target would let a combo reach itself. */
function aliasesOf({ combos }: Config): Map<string, string> {
  const targets = new Set(Object.values(combos).flatMap(targetIds));
  return new Map(
    Object.entries(combos).flatMap(([name, { alias }]) => (alias && !targets.has(alias) ? [[alias, name]] : [])),
  );
}

/** The models of one state of the settings. Each answer is worked out once. */
export class Directory {
  readonly sources: ReadonlyMap<string, Source>;
  private readonly answers = new Map<string, Model | string>();
  private readonly names = new Map<Source, ReadonlySet<string>>();
  /** The name of the combo behind each alias. */
  private readonly aliases: ReadonlyMap<string, string>;
  private offered: Model[] | undefined;

  constructor(
    private readonly config: Config,
    sources: Source[],
    private readonly listings: Listings,
  ) {
    this.sources = new Map(sources.map((source) => [source.id, source]));
    this.aliases = aliasesOf(config);
  }

  /** The model, or why it cannot be asked. */
  find(id: string): Model | string {
    let answer = this.answers.get(id);
    if (answer === undefined) {
      answer = this.lookUp(id.trim());
      // The ids come from callers of the proxy, so there is no end to them.
      if (this.answers.size < MAX_REMEMBERED) this.answers.set(id, answer);
    }
    return answer;
  }

  models(): Model[] {
    this.offered ??= this.usable([
      ...new Set([
        ...this.listedSources().flatMap((source) => this.idsOf(source)),
        ...Object.keys(this.config.combos).map((name) => `combo/${name}`),
        ...this.aliases.keys(),
      ]),
    ]);
    return this.offered;
  }

  /** `defaultProvider`'s `defaultModel`, else its first. With no `defaultProvider`, the first provider that works. */
  defaultModel(): string {
    const { defaultProvider } = this.config;
    if (defaultProvider) return this.defaultOf(defaultProvider);
    const sources = this.listedSources();
    const working = sources.find((source) => this.usable(this.idsOf(source)).length > 0);
    const first = working ?? sources.find(({ origin, provider }) => origin === 'config' && !provider.disabled);
    if (!first) throw new Refusal(NO_MODEL);
    return this.defaultOf(first.id);
  }

  /** The names that a provider has on offer, before any is switched off. */
  namesOf(source: Source): ReadonlySet<string> {
    let names = this.names.get(source);
    if (!names) {
      const { models, defaultModel } = source.provider;
      const given = models?.length ? models : this.unaskedNames(source);
      names = new Set(defaultModel ? [...given, defaultModel] : given);
      this.names.set(source, names);
    }
    return names;
  }

  describe(source: Source, name: string): Model {
    return describeModel(source, name, this.listings.of(source)?.get(name));
  }

  listedSources(): Source[] {
    return [...this.sources.values()].filter(({ origin }) => origin !== 'added');
  }

  private unaskedNames(source: Source): string[] {
    if (source.id === OPENAI || source.provider.authMode === 'forward') return CODEX_MODELS;
    const picks = source.preset?.models ?? [];
    const listed = this.listings.of(source);
    if (!listed) return picks;
    const served = picks.filter((name) => listed.has(name));
    if (listed.size <= MAX_UNASKED) return [...served, ...listed.keys()];
    return served.length > 0 ? served : [...listed.keys()].slice(0, 1);
  }

  private idsOf(source: Source): string[] {
    return Array.from(this.namesOf(source), (name) => modelId(source.id, name));
  }

  private usable(ids: string[]): Model[] {
    return ids.map((id) => this.find(id)).filter((answer) => typeof answer !== 'string');
  }

  private defaultOf(id: string): string {
    const source = this.sources.get(id);
    if (!source) throw new Refusal(`defaultProvider is "${id}", and there is no such provider. ${this.providerHint()}`);
    const { defaultModel } = source.provider;
    const ids = defaultModel ? [modelId(id, defaultModel)] : this.idsOf(source);
    const [model] = this.usable(ids);
    if (model) return model.id;
    const none = `Provider "${id}" names no model. Fetch its list under Models, or set its "models" in config.json.`;
    throw new Refusal(ids[0] ? String(this.find(ids[0])) : none);
  }

  private lookUp(id: string): Model | string {
    const slash = id.indexOf('/');
    if (slash < 0) return this.lookUpBare(id);
    const [providerId, name] = [id.slice(0, slash), id.slice(slash + 1)];
    if (providerId === 'combo') return this.lookUpCombo(name);
    const source = this.sources.get(providerId);
    if (source) return this.lookUpAt(source, name);
    if (this.aliases.has(id)) return this.lookUpAlias(id);
    const variable = PRESETS.find((preset) => preset.id === providerId && preset.models)?.keyVariables?.[0];
    const fix = variable ? `Set ${variable}, or add it under Models.` : (this.nearMiss(id) ?? this.providerHint());
    return `Unknown model "${id}": there is no provider "${providerId}". ${fix}`;
  }

  private lookUpBare(name: string): Model | string {
    const openai = this.sources.get(OPENAI);
    if (openai && (codexModel(name) || this.namesOf(openai).has(name))) return this.lookUpAt(openai, name);
    if (this.aliases.has(name)) return this.lookUpAlias(name);
    const ids = this.models().map(({ id }) => id);
    const offer = ids.length > 0 ? `Write it as provider/model, or pick one of ${some(ids)}.` : NO_MODEL;
    return `Unknown model "${name}". ${this.nearMiss(name) ?? offer}`;
  }

  private lookUpAt(source: Source, name: string): Model | string {
    const { id: providerId, provider, problem } = source;
    const id = modelId(providerId, name);
    if (provider.disabled) return `"${id}" cannot be used: provider "${providerId}" is off. Turn it on under Models.`;
    if (problem) return `"${id}" cannot be used: provider "${providerId}" is not ready. ${problem}`;
    if (this.config.disabledModels?.includes(id)) return `"${id}" is switched off. Turn it on under Models.`;
    const names = this.namesOf(source);
    if (!name || (provider.models?.length && !names.has(name))) {
      const offer = names.size > 0 ? `has ${some([...names])}` : "needs a model's name";
      return `Unknown model "${id}": provider "${providerId}" ${offer}. Pick one, or add it under Models.`;
    }
    return this.describe(source, name);
  }

  private lookUpCombo(name: string): Model | string {
    const { combos } = this.config;
    const combo = Object.hasOwn(combos, name) ? combos[name] : undefined;
    if (!combo) {
      const names = Object.keys(combos);
      return `Unknown model "combo/${name}". ${names.length > 0 ? `The combos are ${some(names)}.` : 'Add it under Models.'}`;
    }
    const ids = targetIds(combo);
    const [first, ...rest] = this.usable(ids);
    if (first) return describeCombo(name, [first, ...rest]);
    return `"combo/${name}" has no target that works. ${ids[0] ? this.find(ids[0]) : 'Add one under Models.'}`;
  }

  private lookUpAlias(alias: string): Model | string {
    const answer = this.find(`combo/${this.aliases.get(alias)}`);
    return typeof answer === 'string' ? answer : { ...answer, id: alias };
  }

  private nearMiss(asked: string): string | undefined {
    const wanted = asked.toLowerCase();
    const match = this.listedSources()
      .flatMap((source) => this.idsOf(source))
      .find((id) => `/${id.toLowerCase()}`.endsWith(`/${wanted}`));
    return match && `Did you mean "${match}"?`;
  }

  private providerHint(): string {
    return `The providers are ${some(this.listedSources().map(({ id }) => id))}; add others under Models.`;
  }
}
