import { z } from 'zod';
import { takes } from './command.ts';
import { Effort } from './effort.ts';
import type { Reason } from './usage.ts';

/** The efforts that a cap or a preference may name, from lowest to highest. */
export const CAPS = ['low', 'medium', 'high', 'xhigh', 'max', 'ultra'] as const;
/** A pin of `none` sends no effort, which leaves it to the provider. */
export const PINS = ['none', 'minimal', ...CAPS] as const;
export const SURFACE_MODES = ['v1', 'default', 'v2'] as const;
export const GUIDANCE_VARIABLES = ['model', 'effort', 'roster', 'fallback'] as const;
export const MAX_ROSTER = 16;

/** Codex's two sets of collaboration tools. */
export type Surface = 'v1' | 'v2';

/** The text that "delegate proactively" stores as the mode hint. */
export const PROACTIVE_HINT =
  'You may spawn sub-agents without being asked, whenever a part of the work stands alone and would finish sooner or ' +
  'better that way. Give each a complete task, and do small or tightly linked steps yourself. Delegating widens ' +
  "nothing: the user's instructions, the scope of the task, your permissions and the rules of your tools all still hold.";

const oneOf = <const Values extends readonly string[]>(values: Values) =>
  z.string().trim().toLowerCase().pipe(z.enum(values));
const Cap = oneOf(CAPS);
const Pin = oneOf(PINS);
const Mode = oneOf([...SURFACE_MODES, 'v2-plaintext']);
const PinnedMode = oneOf(['v1', 'v2', 'v2-plaintext']);
const ModelId = z.string().trim().min(1, 'Name a model, such as "anthropic/claude-sonnet-5"');
const Chain = z.array(ModelId);
const Text = z.string().regex(/\S/, 'Write some text, or clear it with null');

const blankAs = (replacement: null | undefined) => (value: unknown) =>
  value === null || value === '' ? replacement : value;
/** In the file, null and "" read as unset. */
const stored = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess(blankAs(undefined), schema.optional()).optional();
/** In an update, null and "" clear the key. */
const clearable = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess<unknown, z.ZodNullable<Schema>, z.input<Schema> | null>(blankAs(null), schema.nullable());

const Recovery = z.looseObject({
  enabled: z.boolean().optional(),
  model: ModelId.optional(),
  timeoutMs: z.number().int().positive().max(600_000).optional(),
  cacheEntries: z.number().int().positive().optional(),
});

const commonKeys = {
  multiAgentMode: stored(Mode),
  multiAgentModeByModel: stored(z.record(z.string(), PinnedMode)),
  keepNativeChatGptOnV1: stored(z.boolean()),
  subagentModels: stored(Chain),
  subagentAnyModel: stored(z.boolean()),
  injectionModel: stored(ModelId),
  injectionEffort: stored(Cap),
  injectionPrompt: stored(z.string()),
  multiAgentGuidanceEnabled: stored(z.boolean()),
  syncCodexSubagentDefaults: stored(z.boolean()),
  subagentModelFallback: stored(Chain),
  subagentModelFallbackByModel: stored(z.record(z.string(), Chain)),
  subagentModelFallbackPollMs: stored(z.number()),
  effortCap: stored(Cap),
  subagentEffortCap: stored(Cap),
  modelPinnedEfforts: stored(z.record(z.string(), Pin)),
  plaintextV2AgentMessages: stored(z.boolean()),
  agentTaskRecovery: stored(Recovery),
  // The rest stand for keys of Codex's own config.
  multiAgentV2Enabled: stored(z.boolean()),
  /** Counts the parent's thread too. */
  maxConcurrentThreadsPerSession: stored(z.number().int().min(1)),
  multiAgentModeHintText: stored(Text),
  agentsEnabled: stored(z.boolean()),
  agentsMaxDepth: stored(z.number().int().min(1)),
  subagentDeveloperInstructions: stored(z.string()),
  defaultModeRequestUserInput: stored(z.boolean()),
};

/** What a room can have of its own: the settings that the proxy applies by itself, request by request. */
export const ROOM_KEYS = {
  subagentModelFallback: true,
  subagentModelFallbackByModel: true,
  effortCap: true,
  subagentEffortCap: true,
  modelPinnedEfforts: true,
  multiAgentModeHintText: true,
  multiAgentGuidanceEnabled: true,
  injectionPrompt: true,
} as const;

export const RoomDelegation = z.object(commonKeys).pick(ROOM_KEYS);
export type RoomDelegation = z.output<typeof RoomDelegation>;

/** The sub-agent and effort keys of config.json. `delegationByRoom` goes by the room's id. */
export const delegationKeys = { ...commonKeys, delegationByRoom: stored(z.record(z.string(), RoomDelegation)) };

export const DelegationSettings = z.object(delegationKeys);
export type DelegationSettings = z.output<typeof DelegationSettings>;

/** How long a model that failed is passed over. */
export const pollMsOf = ({ subagentModelFallbackPollMs: ms = 0 }: DelegationSettings): number =>
  ms >= 1_000 ? ms : 60_000;

/** Only the keys named change. Maps merge by key, and null removes a key or an entry. */
const DelegationUpdate = z
  .strictObject({
    multiAgentMode: clearable(Mode),
    multiAgentModeByModel: z.record(ModelId, clearable(PinnedMode)).nullable(),
    keepNativeChatGptOnV1: z.boolean().nullable(),
    subagentModels: Chain.max(MAX_ROSTER, `A roster holds at most ${MAX_ROSTER} models`).nullable(),
    subagentAnyModel: z.boolean().nullable(),
    injectionModel: clearable(ModelId),
    injectionEffort: clearable(Cap),
    injectionPrompt: clearable(z.string()),
    multiAgentGuidanceEnabled: z.boolean().nullable(),
    syncCodexSubagentDefaults: z.boolean().nullable(),
    subagentModelFallback: Chain.nullable(),
    subagentModelFallbackByModel: z.record(ModelId, Chain.nullable()).nullable(),
    subagentModelFallbackPollMs: z.number().int().min(5_000).max(600_000).nullable(),
    effortCap: clearable(Cap),
    subagentEffortCap: clearable(Cap),
    modelPinnedEfforts: z.record(ModelId, clearable(Pin)).nullable(),
    plaintextV2AgentMessages: z.boolean().nullable(),
    agentTaskRecovery: Recovery.nullable(),
    multiAgentV2Enabled: z.boolean().nullable(),
    maxConcurrentThreadsPerSession: z.number().int().min(1).nullable(),
    multiAgentModeHintText: Text.nullable(),
    agentsEnabled: z.boolean().nullable(),
    agentsMaxDepth: z.number().int().min(1).nullable(),
    subagentDeveloperInstructions: clearable(z.string()),
    defaultModeRequestUserInput: z.boolean().nullable(),
    /** Sets the mode hint to `PROACTIVE_HINT` where there is none, or clears it. */
    proactive: z.boolean(),
  })
  .partial();
export type DelegationUpdate = z.output<typeof DelegationUpdate>;

const RoomUpdate = DelegationUpdate.pick({ ...ROOM_KEYS, proactive: true });
export type RoomUpdate = z.output<typeof RoomUpdate>;

export interface Delegation {
  settings: DelegationSettings;
  /** The models that a parent is told about, in order. */
  roster: string[];
  proactive: boolean;
  /** Whether the person's own Codex is given the flag that forces v2. */
  v2Enabled: boolean;
  /** The guidance as a parent now gets it, or null where it gets none. */
  guidance: string | null;
  warnings: string[];
}

/** One rule that a request passes on its way out. */
export interface PolicyStep {
  title: string;
  value: string;
  text: string;
  changed: boolean;
}

export interface Explanation {
  steps: PolicyStep[];
  /** In the order in which they would be tried. A null effort leaves it to the provider. */
  attempts: { model: string; effort: string | null; effortRule?: Reason['rule']; reasons: Reason[] }[];
}

const Question = z.object({
  /** `codex` is the person's own Codex, through the proxy. */
  caller: z.enum(['seat', 'codex']),
  subagent: z.boolean(),
  model: ModelId,
  effort: Effort,
  /** The seat's room, by id or name. */
  room: z.string().optional(),
});
export type Question = z.output<typeof Question>;

export type DelegationEvent = never;

export const delegationCommands = {
  /** For all rooms, or as they are set for one. */
  'delegation.get': takes(z.object({ room: z.string().optional() })).returns<Delegation>(),
  'delegation.update': takes(DelegationUpdate).returns<Delegation>(),
  /** A null update makes the room follow the settings of all rooms again. */
  'delegation.updateRoom': takes(z.object({ room: z.string(), update: RoomUpdate.nullable() })).returns<Delegation>(),
  /** What the proxy would do with such a request now. Nothing is sent. */
  'delegation.explain': takes(Question).returns<Explanation>(),
};
