import { calcPrice } from '@pydantic/genai-prices';
import { expect, test } from 'vitest';
import { cacheSavingsOf, costOf, NEWER_OPENAI_PRICES, ratesOf } from '../../main/proxy/prices.ts';
import { CODEX_MODELS } from '../../main/settings/describe-model.ts';

const at = (baseUrl, more = {}) => ({ adapter: 'openai-chat', baseUrl, ...more });
const anthropic = at('https://api.anthropic.com');
const openai = at('https://api.openai.com/v1');
const tokens = { input: 1_000, cacheRead: 10_000, cacheWrite: 2_000, output: 500 };
const dollars = (perMillion) => expect.closeTo(perMillion / 1e6, 10);

test('cache reads and writes have prices of their own', async () => {
  expect(await costOf(anthropic, 'claude-sonnet-4-5', tokens)).toEqual(
    dollars(1_000 * 3 + 10_000 * 0.3 + 2_000 * 3.75 + 500 * 15),
  );
});

test('a long prompt takes the higher tier for all its tokens, and cached ones count towards it', async () => {
  const google = at('https://generativelanguage.googleapis.com/v1beta');
  const long = { input: 1_000, cacheRead: 250_000, cacheWrite: 0, output: 500 };
  expect(await costOf(google, 'gemini-2.5-pro', long)).toEqual(dollars(1_000 * 2.5 + 250_000 * 0.25 + 500 * 15));
});

test("the person's price wins, and its missing cache rates are the input rate", async () => {
  const own = {
    ...anthropic,
    modelCosts: { 'claude-sonnet-4-5': { input: 2, output: 8 }, free: { input: 0, output: 0 } },
  };
  expect(await costOf(own, 'claude-sonnet-4-5', tokens)).toEqual(dollars(13_000 * 2 + 500 * 8));
  expect(await costOf(own, 'free', tokens)).toBe(0);
});

test('use on a ChatGPT plan is worth the API price', async () => {
  const onPlan = await costOf(at('https://chatgpt.com/backend-api/codex'), 'gpt-5', tokens);
  expect(onPlan).toEqual(dollars(3_000 * 1.25 + 10_000 * 0.125 + 500 * 10));
});

test.each(CODEX_MODELS)('%s, which Codex offers, has a price (else add it to NEWER_OPENAI_PRICES)', async (model) => {
  expect(await costOf(openai, model, tokens)).toBeGreaterThan(0);
});

test('no price is kept by hand that the list has', () => {
  expect(Object.keys(NEWER_OPENAI_PRICES).filter((model) => calcPrice({}, model, { providerId: 'openai' }))).toEqual(
    [],
  );
});

test.each([259_999, 260_000, 260_001])(
  'a newer model is priced as a listed one of the same rates, with %i more tokens',
  async (input) => {
    const cost = (model) => costOf(openai, model, { ...tokens, input });
    expect(await cost('gpt-6.2-sol')).toBeCloseTo(await cost('gpt-6.1-sol'), 10);
  },
);

test('a fee for each request is no part of the rates', async () => {
  const perplexity = at('https://api.perplexity.ai');
  expect(await costOf(perplexity, 'sonar', { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 })).toBeGreaterThan(0);
  expect(await ratesOf(perplexity, 'sonar')).toMatchObject({ input: expect.closeTo(1), output: expect.closeTo(1) });
});

test.each([
  ['a newer model at a reseller', at('https://models.example/v1'), 'gpt-6.2-sol'],
  ['an unlisted model', anthropic, 'no-such-model'],
  ['a listed model at an unlisted reseller', at('https://models.example/v1'), 'gpt-5'],
  ['a server on plain HTTP', at('http://127.0.0.1:1/v1'), 'gpt-5'],
  ['a model listed with no rates', at('https://api.cerebras.ai/v1'), 'qwen-3-coder-480b'],
  ['a name that every object has', { ...anthropic, modelCosts: {} }, 'constructor'],
])('%s has an unknown price, not a price of zero', async (_, provider, model) => {
  expect(await costOf(provider, model, tokens)).toBeNull();
});

test('what the cache saved is less what writing it cost', async () => {
  expect(await cacheSavingsOf(anthropic, 'claude-sonnet-4-5', tokens)).toEqual(dollars(10_000 * 2.7 - 2_000 * 0.75));
});
