import { type Agent, sameName } from '../contract/agent.ts';
import type { Failure } from '../contract/failure.ts';
import type { Ending, HeldAnswer, Outcome, Pause, RoomSettings } from '../contract/journal.ts';
import { Refusal } from '../contract/refusal.ts';

export type Range = [first: number, last: number];

export interface Activation {
  /** The seq of its `started` entry. */
  id: number;
  summarizes?: Range;
}

/** An agent of the room, on the roster or in the reserve. */
export interface Member {
  agent: Agent;
  seated: boolean;
  /** The read position: every message up to this seq has reached the model. */
  read: number;
  /** The messages beyond `read` that concern it. */
  owed: number[];
  held: HeldAnswer[];
  /** What ended its last pass early, if anything did. */
  unfinished: Exclude<Ending, 'done' | 'cut'> | null;
  /** When its present work began, or it last spoke. Work that is taken up after a pause is the same work. */
  since: number;
  givenUp: { failure: Failure; exchange: number } | null;
  /** Whoever last gave it work. */
  giver: string | null;
  /** Its present work includes a message that named it. */
  addressed: boolean;
  activation: Activation | null;
}

export interface Exchange {
  number: number;
  firstSeq: number;
  openedAt: number;
  pause: Pause | null;
  /** When the present pause began, and how long the earlier ones took. */
  pausedAt: number;
  pausedMs: number;
  /** The last say asks the person something. */
  asks: boolean;
  closed: { at: number; outcome: Outcome } | null;
}

export interface Reminder {
  seq: number;
  seat: string;
  text: string;
  dueAt: number;
}

/** The fold of a journal. It holds no past messages, so its size does not grow with the room's age. */
export interface RoomState {
  seq: number;
  at: number;
  messages: number;
  settings: RoomSettings;
  members: Member[];
  /** The latest exchange, open or closed. */
  exchange: Exchange | null;
  scheduled: Reminder[];
  /** Since the person last spoke or continued. */
  agentMessages: number;
  /** Budgets count from this time. Only the person moves it, so no chain of reminders escapes them. */
  allowanceFrom: number;
  /** The seq of the person's last Stop. */
  stoppedAt: number;
  /** The closed exchange that waits for its summary. */
  unsummarized: Range | null;
}

export const emptyRoom = (): RoomState => ({
  seq: 0,
  at: 0,
  messages: 0,
  settings: {
    name: 'Untitled',
    workspace: '',
    goal: '',
    budgets: {},
    summaryWriter: null,
    readPaths: [],
    grants: [],
    archived: false,
    demo: false,
  },
  members: [],
  exchange: null,
  scheduled: [],
  agentMessages: 0,
  allowanceFrom: 0,
  stoppedAt: 0,
  unsummarized: null,
});

/** The first seat is the lead. */
export const roster = (state: RoomState): Member[] => state.members.filter((member) => member.seated);

export const reserve = (state: RoomState): Member[] => state.members.filter((member) => !member.seated);

export const namesOf = (members: Member[]): string[] => members.map((member) => member.agent.name);

export const findMember = (state: RoomState, name: string): Member | undefined =>
  state.members.find((member) => sameName(member.agent.name, name));

export const openExchange = ({ exchange }: RoomState): Exchange | null => (exchange?.closed ? null : exchange);

export const timePaused = ({ pause, pausedAt, pausedMs }: Exchange, now: number): number =>
  pausedMs + (pause ? now - pausedAt : 0);

export const owes = (member: Member): boolean =>
  !member.givenUp && (member.owed.length > 0 || member.unfinished !== null);

/** At work on the open exchange, which a summary is no part of. */
export const isWorking = ({ activation }: Member): boolean => activation !== null && !activation.summarizes;

export function requireMember(state: RoomState, name: string): Member {
  const member = findMember(state, name);
  if (member) return member;
  throw new Refusal(`Nobody here is called "${name}". The room has: ${namesOf(state.members).join(', ')}.`);
}

export function requireActivation(state: RoomState, id: number): Member & { activation: Activation } {
  const member = state.members.find(({ activation }) => activation?.id === id);
  if (!member?.activation) throw new Refusal('This work was stopped. Do nothing more.');
  return { ...member, activation: member.activation };
}
