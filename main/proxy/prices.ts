import type { Price, Provider } from '../contract/config.ts';
import { entryOf } from '../contract/objects.ts';
import { inputTokens, NO_USAGE, type Tokens } from '../contract/usage.ts';
import { CHATGPT_BACKEND, hostOf, OPENAI_API } from '../settings/presets.ts';

/** OpenAI's models that are newer than the price list, which comes first. A test says when one can go. */
export const NEWER_OPENAI_PRICES: Record<string, Tokens> = {
  'gpt-6.3-astra': { input: 8, cacheRead: 0.4, cacheWrite: 10, output: 40 },
  'gpt-6.2-astra': { input: 8, cacheRead: 0.4, cacheWrite: 10, output: 40 },
  'gpt-6.2-sol': { input: 2, cacheRead: 0.1, cacheWrite: 2.5, output: 10 },
  'gpt-6.1-terra': { input: 1, cacheRead: 0.05, cacheWrite: 1.25, output: 5 },
};
const OPENAI_LONG_PROMPT = 272_000;

/** Dollars for one request, by `modelCosts` or else the vendor's list price. Null where neither is known. */
export async function costOf(provider: Provider, model: string, tokens: Tokens): Promise<number | null> {
  const own = entryOf(provider.modelCosts, model);
  if (own) return atRates(own, tokens);
  // A plan has no prices of its own; its use is worth what OpenAI's API would charge.
  const onPlan = provider.authMode === 'forward' || provider.baseUrl.startsWith(CHATGPT_BACKEND);
  const vendorUrl = onPlan ? OPENAI_API : provider.baseUrl;
  const listed = await atListPrice(vendorUrl, model, tokens);
  return listed ?? (hostOf(vendorUrl) === hostOf(OPENAI_API) ? atNewerOpenAiPrice(model, tokens) : null);
}

function atRates(
  { input, output, cacheRead = input, cacheWrite = input }: Pick<Price, keyof Tokens>,
  tokens: Tokens,
): number {
  return (
    (tokens.input * input + tokens.cacheRead * cacheRead + tokens.cacheWrite * cacheWrite + tokens.output * output) /
    1e6
  );
}

/** The vendor is known by its address, never by the model's name: a reseller of the same model has its own prices. */
async function atListPrice(providerApiUrl: string, model: string, tokens: Tokens): Promise<number | null> {
  // No vendor serves plain HTTP, so a server of the person's own never pays for loading the price list.
  if (!providerApiUrl.startsWith('https:')) return null;
  const { calcPrice } = await import('@pydantic/genai-prices');
  const usage = {
    input_tokens: inputTokens(tokens),
    cache_read_tokens: tokens.cacheRead,
    cache_write_tokens: tokens.cacheWrite,
    output_tokens: tokens.output,
  };
  const price = calcPrice(usage, model, { providerApiUrl });
  // The list leaves a model's rates empty both when it is free and when they are not published.
  const listed = price?.model_price.input_mtok !== undefined || model.endsWith(':free');
  return price && listed ? price.total_price : null;
}

/** With a long prompt, all of the input costs twice as much and the output half as much again. */
function atNewerOpenAiPrice(model: string, tokens: Tokens): number | null {
  const rates = entryOf(NEWER_OPENAI_PRICES, model);
  if (!rates) return null;
  if (inputTokens(tokens) <= OPENAI_LONG_PROMPT) return atRates(rates, tokens);
  return 2 * atRates(rates, { ...tokens, output: 0 }) + 1.5 * atRates(rates, { ...NO_USAGE, output: tokens.output });
}

/** Dollars per million tokens of each kind, in a short request and without any fee for the request itself. */
export async function ratesOf(provider: Provider, model: string): Promise<Tokens | null> {
  const fee = await costOf(provider, model, NO_USAGE);
  if (fee === null) return null;
  const rate = async (kind: keyof Tokens) =>
    (((await costOf(provider, model, { ...NO_USAGE, [kind]: 1_000 })) ?? fee) - fee) * 1_000;
  return {
    input: await rate('input'),
    cacheRead: await rate('cacheRead'),
    cacheWrite: await rate('cacheWrite'),
    output: await rate('output'),
  };
}

/** What these cache reads and writes saved against plain input, at the model's base rates. */
export async function cacheSavingsOf(provider: Provider, model: string, tokens: Tokens): Promise<number> {
  const rates = await ratesOf(provider, model);
  if (!rates) return 0;
  return atRates({ input: rates.input, output: rates.output }, tokens) - atRates(rates, tokens);
}
