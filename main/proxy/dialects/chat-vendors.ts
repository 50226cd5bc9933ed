import type { Model, Provider } from '../../contract/config.ts';

/** Where a server that speaks Chat Completions departs from the common ground. */
export interface Quirks {
  /** The fields that carry an effort. */
  effort(effort: string): object;
  /** It reports usage unasked, and refuses `stream_options`. */
  refusesStreamOptions?: boolean;
  /** OpenAI's own name for the output limit, and its cache key. */
  openai?: boolean;
  /** Call ids must be nine letters or digits, and no user message may follow a result. */
  mistral?: boolean;
  /** Tool schemas must keep to Gemini's keywords, and calls need a thought signature. */
  gemini?: boolean;
  /** Every assistant message must have `reasoning_content`, if only an empty one. */
  requiresReasoning?: boolean;
  /** Nothing is cached without a `cache_control` mark. */
  marksCache?: boolean;
}

const withThinkingSwitch = (effort: string) =>
  effort === 'none' ? { thinking: { type: 'disabled' } } : { thinking: { type: 'enabled' }, reasoning_effort: effort };

/** Matched against `host model`. Later rows add to earlier ones. */
const VENDORS: [RegExp, Partial<Quirks>][] = [
  [/^(api\.openai\.com|\S+\.azure\.com) /, { openai: true }],
  [/^openrouter\.ai /, { effort: (effort) => ({ reasoning: { effort } }) }],
  [/^openrouter\.ai anthropic\//, { marksCache: true }],
  [/^(api\.z\.ai|open\.bigmodel\.cn|api\.deepseek\.com) /, { effort: withThinkingSwitch }],
  [/^\S*dashscope\S*\.aliyuncs\.com /, { effort: (effort) => ({ enable_thinking: effort !== 'none' }) }],
  [/^\S+\.mistral\.ai /, { refusesStreamOptions: true, mistral: true }],
  [/[ /](mistral|mixtral|codestral|devstral|magistral|ministral|pixtral)/i, { mistral: true }],
  [/[ /]gemini-/i, { gemini: true }],
  [/^api\.deepseek\.com | (deepseek-(reasoner|chat|flash|v\d)|kimi-|mimo-)/, { requiresReasoning: true }],
];

export const listed = (provider: Provider, setting: string, model: Model): boolean => {
  const names = provider[setting];
  return Array.isArray(names) && names.includes(model.name);
};

export function quirksOf(url: URL, provider: Provider, model: Model): Quirks {
  const quirks: Quirks = {
    effort: (effort) => ({ reasoning_effort: effort }),
    requiresReasoning: listed(provider, 'preserveReasoningContentModels', model),
  };
  for (const [pattern, row] of VENDORS) if (pattern.test(`${url.hostname} ${model.name}`)) Object.assign(quirks, row);
  return quirks;
}
