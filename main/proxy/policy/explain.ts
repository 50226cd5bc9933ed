import type { Config, Model } from '../../contract/config.ts';
import type { Explanation, PolicyStep, Question, Surface } from '../../contract/delegation.ts';
import { chosenSurface, seatSurface, v2FlagOf } from './codex-config.ts';
import { type Attempt, type Catalog, decide, type Health } from './decide.ts';
import { capOf, type EffortChange, pinOf } from './effort.ts';
import type { RequestFacts } from './facts.ts';
import { rosterOf } from './roster.ts';

const unchanged = (title: string, value: string, text: string): PolicyStep => ({ title, value, text, changed: false });

const changedBy = (title: string, change: EffortChange | undefined): PolicyStep | undefined =>
  change && { title, value: `${change.from ?? 'none'} → ${change.to ?? 'none'}`, text: change.text, changed: true };

function surfaceStep(surface: Surface, { caller }: Question, model: Model, config: Config): PolicyStep {
  if (chosenSurface(config, model)) return unchanged('Surface', surface, `Your settings put this model on ${surface}.`);
  if (caller === 'codex') return unchanged('Surface', surface, "By default, Codex's own choice stands.");
  const why = model.chatgpt ? 'a ChatGPT seat gets v1, so its tasks stay readable' : 'a routed seat gets v2';
  return unchanged('Surface', surface, `By default, ${why}.`);
}

function rosterStep({ id }: Model, catalog: Catalog): PolicyStep {
  const place = rosterOf(catalog.config, catalog.models()).indexOf(id);
  return place < 0
    ? unchanged('Roster', 'Not listed', 'A parent is not told about this model, but may still name it.')
    : unchanged('Roster', `No. ${place + 1}`, 'Parents are told about this model.');
}

function effortSteps(attempt: Attempt, facts: RequestFacts, config: Config): PolicyStep[] {
  const at = (stage: EffortChange['stage']) => attempt.changes.find((change) => change.stage === stage);
  const pin = pinOf(attempt, config);
  const cap = capOf(facts, config);
  const capTitle = cap?.name === 'sub-agent cap' ? 'Sub-agent cap' : 'Effort cap';
  const exempt = capOf({ ...facts, seat: true }, config) && 'Outside a room, caps bind only under v2.';
  return [
    changedBy('Combo', at('combo')),
    changedBy('Pin', at('pin')) ??
      unchanged('Pin', pin ?? 'None', pin ? 'It asks for its pin.' : 'This model has no pin.'),
    changedBy(capTitle, at('cap')) ??
      unchanged(capTitle, cap?.effort ?? 'None', cap ? 'The effort is within the cap.' : (exempt ?? 'No cap is set.')),
    changedBy('Ladder', at('wire')),
  ].filter((step) => step !== undefined);
}

function routeStep({ model, reasons, changes }: Attempt, health: Health): PolicyStep {
  const detours = reasons.slice(0, reasons.length - changes.length).map(({ text }) => text);
  const trouble = health.trouble(model.id);
  const state = trouble
    ? `When last asked it ${trouble}, but no other model is in better shape.`
    : 'The model is ready.';
  const text = detours.join(' ') || state;
  return { title: 'Route', value: model.provider, text, changed: detours.length > 0 };
}

/** What Codex ships for a model of its own: its surface, and the effort that it sends for `ultra`. */
type Shipped = { pin: string | null; ultra: string | null };

/** Puts a made-up request through `decide`, and says what each rule did. */
export function explain(question: Question, catalog: Catalog, health: Health, shipped?: Shipped): Explanation {
  const { config } = catalog;
  const { subagent, effort } = question;
  const model = catalog.model(question.model);
  const seat = question.caller === 'seat';
  const own = v2FlagOf(config) ? 'v2' : (chosenSurface(config, model) ?? (shipped?.pin === 'v2' ? 'v2' : 'v1'));
  const surface = seat ? seatSurface(config, model) : own;
  const facts: RequestFacts = {
    model: model.id,
    effort,
    wireEffort: (effort === 'ultra' && shipped?.ultra) || effort,
    threadId: null,
    parentThreadId: null,
    purpose: 'turn',
    subagent,
    seat,
    surface,
    encryptedTask: false,
    reporters: [],
  };
  const attempts = decide(facts, catalog, health);
  return {
    steps: [
      subagent ? rosterStep(model, catalog) : surfaceStep(surface, question, model, config),
      ...attempts.slice(0, 1).flatMap((first) => [...effortSteps(first, facts, config), routeStep(first, health)]),
    ],
    attempts: attempts.map(({ model, effort, changes, reasons }) => ({
      model: model.id,
      effort,
      effortRule: changes[0]?.rule,
      reasons,
    })),
  };
}
