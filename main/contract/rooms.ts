import { z } from 'zod';
import { type Agent, AgentDraft, Team } from './agent.ts';
import type { Budgets } from './budgets.ts';
import { takes } from './command.ts';
import type { Failure } from './failure.ts';
import { Attachment, type Entry, Grant, type Message, type Outcome, type Pause, RoomSettings } from './journal.ts';
import type { Step } from './trace.ts';
import type { Usage } from './usage.ts';

/** `needs-you` is a question or an approval. */
export type RoomStatus = 'idle' | 'working' | 'needs-you' | 'paused' | 'failed';

export interface RoomSummary {
  id: string;
  name: string;
  workspace: string;
  archived: boolean;
  demo: boolean;
  status: RoomStatus;
  updatedAt: number;
}

export interface SeatView {
  agent: Agent;
  /** `waiting` is for a sub-agent or an approval. */
  state: 'idle' | 'thinking' | 'writing' | 'running' | 'waiting' | 'retrying' | 'paused' | 'failed';
  /** Why it is retrying (`retryAt` says when) or was given up. */
  failure?: Failure;
  context?: { used: number; window: number };
}

export interface Approval {
  id: string;
  seat: string;
  grant: Grant;
  /** The command, or the path to be written. */
  subject: string;
  reason: string;
}

export interface ExchangeView {
  number: number;
  openedAt: number;
  closedAt?: number;
  outcome?: Outcome;
  pause?: Pause;
  usage: Usage;
}

/** Everything about a room that does not grow with its age. */
export interface RoomView extends RoomSummary {
  settings: RoomSettings;
  /** The room's own budgets over the defaults. */
  budgets: Budgets;
  workspaceMissing: boolean;
  branch: string | null;
  seats: SeatView[];
  reserve: Agent[];
  /** The latest exchange, open or closed. */
  exchange: ExchangeView | null;
  /** True while any activation runs; a paused exchange lets requests under way finish. */
  busy: boolean;
  /** Billed dollars that count against `budgets.cost`. */
  spent: number;
  approvals: Approval[];
  scheduled: { seq: number; seat: string; text: string; dueAt: number }[];
}

/** What a seat did on the way to one message. */
export interface Work {
  model: string;
  effort: string | null;
  usage: Usage;
  /** Calls by tool name. */
  tools: Record<string, number>;
  firstStep: number | null;
}

/** A line of the conversation. An `ended` entry is one only when its seat was given up. */
export type Line =
  (Message & { work?: Work }) | Entry<'paused'> | Entry<'ended'> | (Entry<'closed'> & { usage: Usage });

interface SearchHit {
  room: string;
  roomName: string;
  seq: number;
  at: number;
  from: string | null;
  excerpt: string;
}

export type RoomEvent =
  | { type: 'room.changed'; room: RoomView }
  | { type: 'room.deleted'; room: string }
  /** A new line, or a known seq whose usage changed. */
  | { type: 'line'; room: string; line: Line }
  /** A new step, or the whole of a known one that changed. */
  | { type: 'step'; step: Step }
  /** More text for a step. `offset` is where it belongs in `text`, so a repeat does no harm. */
  | { type: 'step.delta'; room: string; id: number; offset: number; text: string }
  /** The say that a seat is writing, whole so far; null once it has landed or was missed. */
  | { type: 'preview'; room: string; seat: string; preview: { to: string[]; text: string } | null };

/** A room's id, or its name in any letter case. */
const room = z.string();
const inRoom = <Shape extends z.ZodRawShape>(shape: Shape) => takes(z.object({ room, ...shape }));
const nothing = takes(z.object({}));
const seq = z.number().int();
const limit = (usual: number) => z.number().int().positive().max(5_000).default(usual);
/** With nobody there to ask, these are granted for the exchange and all else is refused. */
const unattended = z.array(Grant).optional();

export const roomCommands = {
  /** For a caller that stays: starts Codex ahead of the first seat, and lets reminders return in every room. */
  'rooms.attend': nothing.returns(),
  'rooms.list': nothing.returns<RoomSummary[]>(),
  'rooms.search': takes(z.object({ query: z.string() })).returns<SearchHit[]>(),
  /** Pauses every open exchange and holds new ones, or lets go on what it paused. */
  'rooms.pauseAll': takes(z.object({ paused: z.boolean() })).returns(),

  /** With no `workspace` it gets a scratch folder, and with no `agents` the named or the default team. */
  'room.create': takes(
    z.object({
      workspace: z.string().optional(),
      name: RoomSettings.shape.name.optional(),
      team: z.string().optional(),
      agents: z.array(AgentDraft).optional(),
    }),
  ).returns<RoomView>(),
  /** Makes the demo's room. Send it `message` to start the script. */
  'room.demo': nothing.returns<{ room: RoomView; message: string }>(),
  'room.get': inRoom({}).returns<RoomView>(),
  'room.configure': inRoom({ settings: RoomSettings.omit({ demo: true }).partial() }).returns<RoomView>(),
  'room.delete': inRoom({}).returns(),
  'room.export': inRoom({ format: z.enum(['markdown', 'json']) }).returns<{ fileName: string; content: string }>(),
  /** Oldest first: the lines just after `after`, else those just before `before`, else the newest. */
  'room.lines': inRoom({ before: seq.optional(), after: seq.optional(), limit: limit(100) }).returns<Line[]>(),
  /** Newest first. */
  'room.exchanges': inRoom({ before: seq.optional(), limit: limit(50) }).returns<ExchangeView[]>(),

  /** Any `@name` or `@all` in the text adds to `to`. Sending a `key` again changes nothing. */
  'room.send': inRoom({
    key: z.string().min(1).max(200),
    text: z.string(),
    to: z.array(z.string()).optional(),
    images: z.array(Attachment).max(16).optional(),
    unattended,
  }).returns<{ seq: number; exchange: number }>(),
  'room.stop': inRoom({}).returns(),
  'room.pause': inRoom({}).returns(),
  /** Continues a paused exchange, and retries the seats that were given up. */
  'room.continue': inRoom({ unattended }).returns<{ exchange: number }>(),
  'room.approve': inRoom({ approval: z.string(), answer: z.enum(['once', 'always', 'no']) }).returns(),
  'room.dismiss': inRoom({ seq }).returns(),

  /** Adds or changes an agent. A new one is seated unless `seated` is false. */
  'seat.save': inRoom({ agent: AgentDraft, seated: z.boolean().optional() }).returns<RoomView>(),
  'seat.remove': inRoom({ name: z.string() }).returns<RoomView>(),
  /** The seat's next pass starts a fresh thread. */
  'seat.reset': inRoom({ name: z.string() }).returns(),

  /** Oldest first: the newest steps of an exchange, or those just before the step `before`. */
  'trace.list': inRoom({ exchange: seq, before: seq.optional(), limit: limit(500) }).returns<Step[]>(),
  'trace.step': inRoom({ id: seq }).returns<Step>(),

  'image.add': takes(z.object({ name: z.string(), base64: z.string() })).returns<Attachment>(),
  /** Gives a data URL. */
  'image.get': takes(z.object({ id: Attachment.shape.id })).returns<string>(),

  /** The presets, then the person's own teams and agents. */
  'teams.list': nothing.returns<{ teams: (Team & { preset: boolean })[]; defaultTeam: string; agents: AgentDraft[] }>(),
  'teams.save': takes(z.object({ team: Team })).returns(),
  'teams.delete': takes(z.object({ name: z.string() })).returns(),
  'agents.save': takes(z.object({ agent: AgentDraft })).returns(),
  'agents.delete': takes(z.object({ name: z.string() })).returns(),
};
