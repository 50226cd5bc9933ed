import type { Config, Model } from '../../contract/config.ts';
import { GUIDANCE_VARIABLES, PROACTIVE_HINT } from '../../contract/delegation.ts';
import { isObject } from '../../contract/objects.ts';
import type { Catalog } from './decide.ts';
import type { RequestFacts } from './facts.ts';
import { rosterOf } from './roster.ts';
import { editInput, inputText, type Json, objectsIn, type RequestBody } from './wire.ts';

const GUIDANCE_TAG = 'roundtable_subagent_guidance';
/** Codex's own, for when a parent may delegate. */
const MODE_TAG = 'multi_agent_mode';
const BUDGET = 700;
const PLACEHOLDER = new RegExp(`\\{\\{\\s*(${GUIDANCE_VARIABLES.join('|')})\\s*\\}\\}`, 'g');

type Variables = Record<(typeof GUIDANCE_VARIABLES)[number], string>;

/** States the settings and prescribes nothing. Over its budget it drops the roster, then the chain. */
function builtIn({ model, effort, roster, fallback }: Variables): string {
  const lines = [
    model && `The preferred model for sub-agents is ${model}${effort && `, at ${effort} effort`}.`,
    fallback && `A sub-agent whose model fails is moved along this chain: ${fallback}.`,
    roster && `Models for sub-agents: ${roster}.`,
  ].filter(Boolean);
  while (lines.join('\n').length > BUDGET) lines.pop();
  return lines.join('\n');
}

/** What a parent is told about its sub-agents' models, or null where there is nothing to tell. */
export function guidanceOf(config: Config, models: Model[]): string | null {
  if (config.multiAgentGuidanceEnabled === false) return null;
  const variables: Variables = {
    model: config.injectionModel ?? '',
    effort: (config.injectionModel && config.injectionEffort) ?? '',
    roster: rosterOf(config, models).join(', '),
    fallback: config.subagentModelFallback?.join(', ') ?? '',
  };
  if (!variables.model && !variables.roster && !variables.fallback) return null;
  const custom = config.injectionPrompt?.replace(PLACEHOLDER, (_, name: keyof Variables) => variables[name]);
  return (custom?.trim() ? custom : builtIn(variables)) || null;
}

const tagged = (tag: string, text: string): string => `<${tag}>${text}</${tag}>`;

const isInstruction = (item: unknown): boolean =>
  isObject(item) && (item.role === 'developer' || item.role === 'system');

const partsTagged = (item: unknown, tag: string): Json[] =>
  isObject(item) && isInstruction(item)
    ? objectsIn(item.content).filter(({ text }) => typeof text === 'string' && text.startsWith(`<${tag}>`))
    : [];

/**
 * Adds a developer message, unless the latest one with its tag already says the same. Its place is after the opening
 * instructions, where each request of a thread has it too: the provider's prompt cache stays valid.
 */
function instruct<Body extends RequestBody>(body: Body, tag: string, text: string): Body {
  if (!Array.isArray(body.input)) return body;
  const input: unknown[] = body.input;
  const latest = input.findLastIndex((item) => partsTagged(item, tag).length > 0);
  if (partsTagged(input[latest], tag).at(-1)?.text === tagged(tag, text)) return body;
  const next = input.findIndex((item, index) => index > latest && !isInstruction(item));
  const message = { type: 'message', role: 'developer', content: [inputText(tagged(tag, text))] };
  return { ...body, input: input.toSpliced(next < 0 ? input.length : next, 0, message) };
}

/** Puts the hint in place of Codex's own rule, as its `multi_agent_mode_hint_text` would on a new v2 thread. */
function setMode<Body extends RequestBody>(body: Body, hint: string): Body {
  const replaced = editInput(body, (item) => {
    const modes = partsTagged(item, MODE_TAG);
    if (modes.length === 0) return item;
    const swap = (part: Json) => (modes.includes(part) ? inputText(tagged(MODE_TAG, hint)) : part);
    return { ...item, content: objectsIn(item.content).map(swap) };
  });
  return instruct(replaced, MODE_TAG, hint);
}

/** The request with what its model should know about delegating. */
export function guide<Body extends RequestBody>(body: Body, facts: RequestFacts, catalog: Catalog): Body {
  if (!facts.surface) return body;
  const { config } = catalog;
  // Codex turns proactive at `ultra` by itself, but only under v2.
  const eager =
    facts.surface === 'v1' &&
    (facts.effort === 'max' || facts.effort === 'ultra') &&
    config.multiAgentGuidanceEnabled !== false;
  const hint = (facts.seat ? config.multiAgentModeHintText : undefined) ?? (eager ? PROACTIVE_HINT : undefined);
  const hinted = hint ? setMode(body, hint) : body;
  const guidance = facts.seat || facts.surface === 'v2' ? guidanceOf(config, catalog.models()) : null;
  return guidance ? instruct(hinted, GUIDANCE_TAG, guidance) : hinted;
}
