import { type Agent, type AgentDraft, MAX_SEATS } from '../contract/agent.ts';
import type { EntryBody, RoomSettings } from '../contract/journal.ts';
import { defined } from '../contract/objects.ts';
import { Refusal } from '../contract/refusal.ts';
import { watchers } from './attention.ts';
import { findMember, type RoomState, requireActivation, requireMember, roster } from './state.ts';

const alike = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

export function configure(state: RoomState, command: { settings: Partial<RoomSettings> }): EntryBody[] {
  const settings = defined(command.settings);
  if (settings.summaryWriter) settings.summaryWriter = requireMember(state, settings.summaryWriter).agent.name;
  return alike({ ...state.settings, ...settings }, state.settings) ? [] : [{ kind: 'configured', settings }];
}

/** Adds an agent, or changes the one of that name. */
export function define(state: RoomState, { draft }: { draft: AgentDraft }): EntryBody[] {
  const known = findMember(state, draft.name)?.agent;
  const model = draft.model ?? known?.model;
  if (!model) throw new Refusal(`${draft.name} needs a model.`);
  const agent: Agent = {
    ...(known ?? newAgent(state, draft.name, model)),
    ...defined(draft),
    name: known?.name ?? draft.name,
  };
  return alike(agent, known) ? [] : [{ kind: 'defined', agent }];
}

const newAgent = (state: RoomState, name: string, model: string): Agent => ({
  name,
  identity: '',
  instructions: '',
  model,
  effort: null,
  reasoningSummary: 'auto',
  attention: roster(state).length === 0 ? 'broadcast' : 'named',
  access: 'write',
  delegate: false,
  trace: { thinking: 'full', toolOutput: 'full' },
});

interface Move {
  name: string;
  /** Absent where the person does it. */
  activation?: number;
}

const moverOf = (state: RoomState, { activation }: Move) =>
  activation === undefined ? undefined : requireActivation(state, activation).agent.name;

export function seat(state: RoomState, move: Move): EntryBody[] {
  const from = moverOf(state, move);
  const { agent, seated } = requireMember(state, move.name);
  if (seated) return [];
  if (roster(state).length >= MAX_SEATS) throw new Refusal(`A room has ${MAX_SEATS} seats at most. Unseat one first.`);
  const newcomer = from ? [agent.name] : [];
  return [{ kind: 'seated', subject: agent.name, from, wakes: [...watchers(state, agent.name, from), ...newcomer] }];
}

export function unseat(state: RoomState, move: Move): EntryBody[] {
  const from = moverOf(state, move);
  const { agent, seated, activation } = requireMember(state, move.name);
  if (!seated) return [];
  const [lead, next] = roster(state);
  if (!next) throw new Refusal(`${agent.name} holds the only seat. Add another seat first.`);
  const bodies: EntryBody[] = [];
  if (activation) bodies.push({ kind: 'ended', seat: agent.name, ending: 'cut' });
  bodies.push({ kind: 'unseated', subject: agent.name, from, wakes: watchers(state, agent.name, from) });
  // The next seat becomes the lead, and a lead must hear the person.
  if (lead?.agent === agent && next.agent.attention === 'named') {
    bodies.push({ kind: 'defined', agent: { ...next.agent, attention: 'broadcast' } });
  }
  return bodies;
}

export function remove(state: RoomState, { name }: { name: string }): EntryBody[] {
  const subject = requireMember(state, name).agent.name;
  const wasWriter = state.settings.summaryWriter === subject;
  return [
    ...unseat(state, { name }),
    ...(wasWriter ? configure(state, { settings: { summaryWriter: null } }) : []),
    { kind: 'removed', subject },
  ];
}
