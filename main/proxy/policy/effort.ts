import type { Combo, Config, Model, Provider } from '../../contract/config.ts';
import { EFFORTS } from '../../contract/effort.ts';
import { entryOf } from '../../contract/objects.ts';
import type { Reason } from '../../contract/usage.ts';
import type { RequestFacts } from './facts.ts';

export interface Destination {
  model: Model;
  provider: Provider;
  /** The combo through which it was reached. */
  combo?: Combo;
}

export interface EffortChange extends Reason {
  stage: 'combo' | 'pin' | 'cap' | 'wire';
  from: string | null;
  to: string | null;
}

interface Cap {
  name: 'effort cap' | 'sub-agent cap';
  effort: string;
}

/** How Codex spells `persistent` in a request. */
const PERSISTENT_ON_WIRE = 'disabled';
const OMIT = '__omit__';
/** What a seat that names no effort is taken to get from its provider. */
const USUAL_DEFAULT = 'medium';

/** -1 for a label that is not on the ladder. */
const rank = (effort: string): number =>
  (EFFORTS as readonly string[]).indexOf(effort === PERSISTENT_ON_WIRE ? 'persistent' : effort);

const highestUpTo = (rungs: string[], limit: string): string | null =>
  rungs.findLast((rung) => rank(rung) >= 0 && rank(rung) <= rank(limit)) ?? null;

export function pinOf({ model, provider }: Destination, config: Config): string | undefined {
  const pins = config.modelPinnedEfforts;
  return (
    entryOf(provider.modelPinnedReasoningEfforts, model.name) ??
    provider.pinnedReasoningEffort ??
    entryOf(pins, model.id) ??
    entryOf(pins, `${model.provider}/${model.name}`) ??
    entryOf(pins, model.name)
  );
}

/** The lowest cap that binds the request. They bind every seat; other callers, only where they use v2. */
export function capOf({ purpose, seat, subagent, surface }: RequestFacts, config: Config): Cap | null {
  const binds = seat || (config.multiAgentMode !== 'v1' && (subagent || surface === 'v2'));
  if (purpose !== 'turn' || !binds) return null;
  const { effortCap, subagentEffortCap } = config;
  if (subagent && subagentEffortCap && (!effortCap || rank(subagentEffortCap) <= rank(effortCap))) {
    return { name: 'sub-agent cap', effort: subagentEffortCap };
  }
  return effortCap ? { name: 'effort cap', effort: effortCap } : null;
}

/** The nearest rung that the model offers. It goes up only where there is none below, and never past the cap. */
function clamp(effort: string, rungs: string[], cap: Cap | null): string | null {
  if (rungs.includes(effort)) return effort;
  if (effort === 'none' || rank(effort) < 0) return null;
  const nearest = highestUpTo(rungs, effort) ?? rungs[0] ?? null;
  return nearest && cap && rank(nearest) > rank(cap.effort) ? null : nearest;
}

function onWire(effort: string, { model, provider }: Destination, cap: Cap | null): string | null {
  if (model.efforts.length === 0) return null;
  const persistent = rank(effort) === rank('persistent');
  if (persistent && model.efforts.includes('persistent')) return PERSISTENT_ON_WIRE;
  const mapped = (label: string) =>
    entryOf(entryOf(provider.modelReasoningEffortMap, model.name), label) ??
    entryOf(provider.reasoningEffortMap, label);
  // `ultra` is a mode of Codex's, and no provider's value.
  const spell = (label: string) => (label === 'ultra' ? 'max' : label);
  const wanted = persistent ? 'max' : spell(effort);
  const rung = mapped(wanted) === undefined ? clamp(wanted, model.efforts.map(spell), cap) : wanted;
  const value = rung && (mapped(rung) ?? rung);
  return value === OMIT ? null : value;
}

/** The effort to send to one destination: a combo's default, then the pin, the caps, and the model's ladder and map. */
export function resolveEffort(
  facts: RequestFacts,
  destination: Destination,
  config: Config,
): { effort: string | null; changes: EffortChange[] } {
  const { model, combo } = destination;
  const changes: EffortChange[] = [];
  let { effort } = facts;
  const change = (stage: EffortChange['stage'], to: string | null, why: string) => {
    if (to === effort) return;
    const rule = to === null ? 'omitted' : stage === 'wire' ? 'clamp' : stage;
    const text = to === null ? `${why}, so no effort is sent.` : `${why}, so ${effort ?? 'the default'} became ${to}.`;
    changes.push({ rule, text, stage, from: effort, to });
    effort = to;
  };

  if (combo?.defaultEffort && (effort === null || combo.defaultEffortMode === 'force')) {
    change('combo', combo.defaultEffort, 'The combo sets the effort');
  }

  const pin = facts.purpose === 'compaction' ? undefined : pinOf(destination, config);
  if (pin) change('pin', pin === 'none' ? null : pin, `${model.id} is pinned to ${pin}`);

  const cap = capOf(facts, config);
  const level = effort ?? (facts.seat && !pin ? USUAL_DEFAULT : null);
  // Codex has already translated `ultra` for the model that it asked for.
  const translated = changes.length === 0 && model.id === facts.model ? facts.wireEffort : null;
  // Nothing says that a label from outside the ladder is under the cap.
  if (cap && level !== null && (rank(level) > rank(cap.effort) || rank(level) < 0)) {
    const rung = highestUpTo(model.efforts, cap.effort);
    const lacks = rung === cap.effort ? '' : `, which ${model.id} does not offer`;
    const wouldRaise = rung && translated && rank(translated) >= 0 && rank(translated) < rank(rung);
    if (!wouldRaise) change('cap', rung, `The ${cap.name} is ${cap.effort}${lacks}`);
  }

  if (effort !== null) {
    const value = onWire(changes.length === 0 ? (translated ?? effort) : effort, destination, cap);
    const offered = model.efforts.includes(effort) ? `takes ${effort} under another name` : `does not offer ${effort}`;
    change('wire', value, `${model.id} ${model.efforts.length === 0 ? 'has no effort control' : offered}`);
  }
  return { effort, changes };
}
