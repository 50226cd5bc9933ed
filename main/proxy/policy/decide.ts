import type { Config, Model, Provider } from '../../contract/config.ts';
import { pollMsOf } from '../../contract/delegation.ts';
import { entryOf } from '../../contract/objects.ts';
import { Refusal } from '../../contract/refusal.ts';
import type { Reason } from '../../contract/usage.ts';
import { orderTargets, type Slot, type Standing } from './combo.ts';
import { type Destination, type EffortChange, resolveEffort } from './effort.ts';
import type { RequestFacts } from './facts.ts';

/** The settings, as policy reads them. */
export interface Catalog {
  readonly config: Config;
  models(): Model[];
  /** Refuses a model that is unknown or switched off. */
  model(id: string): Model;
  provider(id: string): Provider | undefined;
}

/** What earlier requests have shown. */
export interface Health {
  /** What went wrong with a model, for as long as it is cooling down. */
  trouble(model: string): string | undefined;
  standing(slot: Slot): Standing;
}

interface Candidate extends Destination {
  /** The name that led here: the model asked for or one from its fallback chain, either of which may be a combo. */
  via: string;
  /** Its place in that combo. */
  slot?: Slot;
}

export interface Attempt extends Candidate {
  /** The value for the wire. Null sends none. */
  effort: string | null;
  changes: EffortChange[];
  reasons: Reason[];
  /** How long to pass this model over after it fails. */
  cooldownMs: number;
  /** Whether an encrypted task must be made readable before it goes here. */
  needsRecovery: boolean;
}

const UNREADABLE =
  'This thread holds a task that ChatGPT encrypted, and only a ChatGPT model can read it, so nothing was sent. ' +
  'Use a ChatGPT model here, or start a new session with the parent on v1 ("roundtable v2 mode v1").';

export const readsCiphertext = ({ model, provider }: Destination): boolean =>
  model.chatgpt ||
  (provider.allowEncryptedV2AgentTasks === true &&
    provider.adapter === 'openai-responses' &&
    (provider.authMode ?? 'key') === 'key');

/** The names to try: only a sub-agent falls back, first along its model's own chain, then along the global one. */
const chainOf = ({ model, subagent }: RequestFacts, config: Config): string[] =>
  subagent
    ? [model, ...(entryOf(config.subagentModelFallbackByModel, model) ?? []), ...(config.subagentModelFallback ?? [])]
    : [model];

/** Every usable destination once, in order. With none, refuses for the cause that ruled out the first. */
function candidatesOf(facts: RequestFacts, catalog: Catalog, health: Health): Candidate[] {
  const found = new Map<string, Candidate>();
  let refusal: Refusal | undefined;
  const find = (id: string) => {
    try {
      return catalog.model(id);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refusal ??= error;
      return undefined;
    }
  };
  const add = (model: Model | undefined, way: Pick<Candidate, 'via' | 'combo' | 'slot'>) => {
    const provider = model && catalog.provider(model.provider);
    if (provider && !found.has(model.id)) found.set(model.id, { model, provider, ...way });
  };
  for (const via of chainOf(facts, catalog.config)) {
    const named = find(via);
    const combo = named?.provider === 'combo' && entryOf(catalog.config.combos, named.name);
    if (combo) {
      const slots = orderTargets(named.name, combo, (slot) => health.standing(slot));
      for (const slot of slots) add(find(slot.target), { via, combo, slot });
    } else add(named, { via });
  }
  if (found.size > 0) return [...found.values()];
  throw refusal ?? new Refusal(`"${facts.model}" leads to no model. Give it a target in config.json.`);
}

/** The same items, with those that pass the test at the end. */
const putLast = <Item>(items: Item[], test: (item: Item) => boolean): Item[] => [
  ...items.filter((item) => !test(item)),
  ...items.filter(test),
];

function routeReasons({ model, combo, via }: Candidate, facts: RequestFacts, health: Health): Reason[] {
  const reasons: Reason[] = [];
  if (via !== facts.model) {
    const why = health.trouble(facts.model) ?? 'could not take this request';
    reasons.push({ rule: 'fallback', text: `${facts.model} ${why}, so the sub-agent fell back to ${via}.` });
  }
  if (combo) reasons.push({ rule: 'combo', text: `${via} chose ${model.id}.` });
  return reasons;
}

/**
 * Where a request goes and at what effort: the attempts to make, in order, each with the reasons for any change. A
 * model that is cooling down goes last rather than out, so that a request is never refused untried.
 */
export function decide(facts: RequestFacts, catalog: Catalog, health: Health): Attempt[] {
  const { config } = catalog;
  const needsRecovery = (candidate: Candidate) => facts.encryptedTask && !readsCiphertext(candidate);
  let candidates = candidatesOf(facts, catalog, health);
  if (facts.encryptedTask) {
    candidates = config.agentTaskRecovery?.enabled
      ? // Recovery costs a request, so it waits for the targets of a combo that can do without it.
        putLast(candidates, (candidate) => candidate.combo !== undefined && needsRecovery(candidate))
      : candidates.filter(readsCiphertext);
    if (candidates.length === 0) throw new Refusal(UNREADABLE);
  }
  return putLast(candidates, ({ model }) => health.trouble(model.id) !== undefined).map((candidate) => {
    const { effort, changes } = resolveEffort(facts, candidate, config);
    return {
      ...candidate,
      effort,
      changes,
      reasons: [...routeReasons(candidate, facts, health), ...changes.map(({ rule, text }) => ({ rule, text }))],
      cooldownMs: candidate.combo?.cooldownMs ?? pollMsOf(config),
      needsRecovery: needsRecovery(candidate),
    };
  });
}

/** The reasons of one attempt, led by what became of the attempt before it. */
export function reasonsAfter(attempts: Attempt[], index: number, health: Health): Reason[] {
  const reasons = attempts[index]?.reasons ?? [];
  const failed = attempts[index - 1];
  if (!failed) return reasons;
  const text = `${failed.model.id} ${health.trouble(failed.model.id) ?? 'failed'}, so the next in line took over.`;
  const rule = failed.via === attempts[index]?.via ? 'combo' : 'fallback';
  return [{ rule, text }, ...reasons.filter((reason) => reason.rule !== 'fallback')];
}
