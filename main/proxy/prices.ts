import type { Price, Provider } from '../contract/config.ts';
import { inputTokens, NO_USAGE, type Tokens } from '../contract/usage.ts';

/** A plan has no prices of its own; its use is worth what OpenAI's API would charge. */
const CHATGPT_BACKEND = 'https://chatgpt.com/';

/** Dollars for one request, by `modelCosts` or else the vendor's list price. Null where neither is known. */
export async function costOf(provider: Provider, model: string, tokens: Tokens): Promise<number | null> {
  const own = provider.modelCosts && Object.hasOwn(provider.modelCosts, model) && provider.modelCosts[model];
  return own ? atOwnPrice(own, tokens) : await atListPrice(provider, model, tokens);
}

function atOwnPrice({ input, output, cacheRead = input, cacheWrite = input }: Price, tokens: Tokens): number {
  return (
    (tokens.input * input + tokens.cacheRead * cacheRead + tokens.cacheWrite * cacheWrite + tokens.output * output) /
    1e6
  );
}

/** The vendor is known by its address, never by the model's name: a reseller of the same model has its own prices. */
async function atListPrice({ baseUrl, authMode }: Provider, model: string, tokens: Tokens): Promise<number | null> {
  const onPlan = authMode === 'forward' || baseUrl.startsWith(CHATGPT_BACKEND);
  // No vendor serves plain HTTP, so a server of the person's own never pays for loading the price list.
  if (!onPlan && !baseUrl.startsWith('https:')) return null;
  const { calcPrice } = await import('@pydantic/genai-prices');
  const usage = {
    input_tokens: inputTokens(tokens),
    cache_read_tokens: tokens.cacheRead,
    cache_write_tokens: tokens.cacheWrite,
    output_tokens: tokens.output,
  };
  const price = calcPrice(usage, model, onPlan ? { providerId: 'openai' } : { providerApiUrl: baseUrl });
  // The list leaves a model's rates empty both when it is free and when they are not published.
  const listed = price?.model_price.input_mtok !== undefined || model.endsWith(':free');
  return price && listed ? price.total_price : null;
}

/** What these cache reads and writes saved against plain input, at the model's base rates. */
export async function cacheSavingsOf(provider: Provider, model: string, tokens: Tokens): Promise<number> {
  const rate = async (kind: keyof Tokens) => (await costOf(provider, model, { ...NO_USAGE, [kind]: 1 })) ?? 0;
  const input = await rate('input');
  return (
    tokens.cacheRead * (input - (await rate('cacheRead'))) + tokens.cacheWrite * (input - (await rate('cacheWrite')))
  );
}
