import { z } from 'zod';
import { Effort } from './effort.ts';

/** The person's name in every room. */
export const PERSON = 'you';
/** The name that addresses every seat. */
export const EVERYONE = 'all';
export const MAX_SEATS = 32;

/** Not the `@` of an address, a package or a file: `a@b.c`, `@lead/utils`, `@lead.ts`. */
export const MENTION = /(?<![\p{L}\p{N}_@/.-])@([\p{L}\p{N}_-]+)(?![\p{L}\p{N}_/-]|\.[\p{L}\p{N}])/gu;

export const sameName = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

const AgentName = z
  .string()
  .trim()
  .regex(/^[\p{L}\p{N}][\p{L}\p{N}_-]{0,31}$/u, 'A name has 1 to 32 letters, digits, "-" or "_", such as "reviewer"')
  .refine(
    (name) => !sameName(name, PERSON) && !sameName(name, EVERYONE),
    '"you" and "all" are taken: pick another name',
  );

export const ATTENTIONS = ['none', 'named', 'broadcast', 'presence'] as const;
export type Attention = (typeof ATTENTIONS)[number];

const TraceDetail = z.enum(['full', 'short', 'omit']);
export type TraceDetail = z.output<typeof TraceDetail>;

export const Agent = z.object({
  name: AgentName,
  /** What the other seats are told about it. */
  identity: z.string().max(2_000),
  /** What only it is told. */
  instructions: z.string().max(64_000),
  model: z.string().trim().min(1),
  /** Null leaves it to the model's default. */
  effort: Effort.nullable(),
  reasoningSummary: z.enum(['auto', 'concise', 'detailed', 'none']),
  attention: z.enum(ATTENTIONS),
  access: z.enum(['read', 'write']),
  delegate: z.boolean(),
  trace: z.object({ thinking: TraceDetail, toolOutput: TraceDetail }),
});
export type Agent = z.output<typeof Agent>;

/** A name and whatever else differs from the agent of that name, or from the defaults for a new one. */
export const AgentDraft = Agent.partial().required({ name: true });
export type AgentDraft = z.output<typeof AgentDraft>;

export const Team = z.object({
  name: z.string().trim().min(1).max(80),
  description: z.string().max(200).default(''),
  /** The first one leads. An agent with no model gets the default model. */
  agents: z.array(AgentDraft).min(1).max(MAX_SEATS),
});
export type Team = z.output<typeof Team>;
