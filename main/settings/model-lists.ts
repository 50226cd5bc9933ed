import { z } from 'zod';
import type { Provider } from '../contract/config.ts';
import { bearer } from '../proxy/dialects/dialect.ts';
import type { Listed } from './listings.ts';

// How each vendor lists its models. Only a model's name is required; any other field may be missing or odd.

/** Sends a request below the base URL, a POST if it has a body, and gives the JSON of the answer. */
export type Ask = (path: string, query?: Record<string, string>, body?: object) => Promise<unknown>;

interface Page {
  models: Listed[];
  /** The query for the next page. */
  next?: Record<string, string>;
}

type ListPage = (ask: Ask, query: Record<string, string>) => Promise<Page>;

const maybe = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);
const tokens = maybe(z.number().int().positive());
const words = maybe(z.array(z.string()));
const flag = maybe(z.boolean());
const support = maybe(z.object({ supported: z.boolean() }));

/** OpenAI's and Anthropic's shape, with the fields that others add to it. */
const Entry = z.object({
  id: z.string(),
  type: maybe(z.string()),
  /** Anthropic. */
  max_input_tokens: tokens,
  /** OpenRouter, Together, Moonshot. */
  context_length: tokens,
  /** Groq, Vercel. */
  context_window: tokens,
  /** Mistral. */
  max_context_length: tokens,
  /** vLLM, SGLang. */
  max_model_len: tokens,
  /** DeepInfra. */
  metadata: maybe(z.object({ context_length: tokens })),
  /** llama.cpp. */
  meta: maybe(z.object({ n_ctx: tokens })),
  capabilities: maybe(z.object({ image_input: support, thinking: support, vision: flag, completion_chat: flag })),
  architecture: maybe(z.object({ input_modalities: words })),
  supported_parameters: words,
});

/** Together gives the list alone. */
const Entries = z.preprocess(
  (answer) => (Array.isArray(answer) ? { data: answer } : answer),
  z.object({
    data: z.array(Entry),
    has_more: flag,
    last_id: maybe(z.string()),
    /** OpenRouter. */
    links: maybe(z.object({ next: z.string() })),
  }),
);

const NOT_FOR_CHAT = /embed|rerank|moderation|whisper|transcribe|realtime|dall-e|\b(?:tts|audio|image|video|ocr)\b/i;

const entries =
  (cursor: string, first: Record<string, string>): ListPage =>
  async (ask, query) => {
    const {
      data,
      links,
      has_more,
      last_id = data.at(-1)?.id,
    } = Entries.parse(await ask('/models', { ...first, ...query }));
    const models = data
      .filter(
        ({ id, type, capabilities }) => !NOT_FOR_CHAT.test(`${id} ${type}`) && capabilities?.completion_chat !== false,
      )
      .map(({ capabilities, ...entry }) => ({
        name: entry.id,
        contextWindow:
          entry.max_input_tokens ??
          entry.context_length ??
          entry.context_window ??
          entry.max_context_length ??
          entry.max_model_len ??
          entry.metadata?.context_length ??
          entry.meta?.n_ctx,
        vision:
          capabilities?.image_input?.supported ??
          capabilities?.vision ??
          entry.architecture?.input_modalities?.includes('image'),
        reasoning: capabilities?.thinking?.supported ?? entry.supported_parameters?.includes('reasoning'),
      }));
    // Only the query is taken from a link, so that the key goes to no other address.
    if (links) return { models, next: Object.fromEntries(new URLSearchParams(links.next.split('?')[1])) };
    return { models, next: has_more && last_id ? { [cursor]: last_id } : undefined };
  };

const GooglePage = z.object({
  models: z.array(
    z.object({ name: z.string(), inputTokenLimit: tokens, supportedGenerationMethods: words, thinking: flag }),
  ),
  nextPageToken: maybe(z.string()),
});

const google: ListPage = async (ask, query) => {
  const page = GooglePage.parse(await ask('/models', { pageSize: '1000', ...query }));
  const models = page.models
    .filter((model) => model.supportedGenerationMethods?.includes('generateContent') && !NOT_FOR_CHAT.test(model.name))
    .map((model) => ({
      name: model.name.replace(/^models\//, ''),
      contextWindow: model.inputTokenLimit,
      reasoning: model.thinking ?? false,
    }));
  return { models, next: page.nextPageToken ? { pageToken: page.nextPageToken } : undefined };
};

const OllamaTags = z.object({ models: z.array(z.object({ name: z.string() })) });
const OllamaModel = z.object({ capabilities: words, model_info: maybe(z.record(z.string(), z.unknown())) });

const ollama: ListPage = async (ask) => {
  const { models: tags } = OllamaTags.parse(await ask('/api/tags'));
  const shown = tags.map(async ({ name }) => {
    // One model that Ollama cannot describe should not hide the others.
    const details = await ask('/api/show', {}, { model: name }).catch(() => ({}));
    const { capabilities, model_info: info = {} } = OllamaModel.parse(details);
    if (capabilities && !capabilities.includes('completion')) return [];
    return {
      name,
      contextWindow: tokens.parse(info[`${info['general.architecture']}.context_length`]),
      vision: capabilities?.includes('vision'),
      reasoning: capabilities?.includes('thinking'),
    };
  });
  return { models: (await Promise.all(shown)).flat() };
};

export interface ListApi {
  /** The base URL's path, as leniently as requests read it. */
  basePath(given: string): string;
  headers(key: string | undefined, provider: Provider): Record<string, string>;
  page: ListPage;
}

const openAi: ListApi = {
  basePath: (given) => given.replace(/\/(chat\/completions|responses)$/, ''),
  headers: bearer,
  page: entries('after', {}),
};

/** Azure is missing: it lists the models that could be deployed, while a request must name a deployment. */
export const LIST_APIS: Record<string, ListApi> = {
  'openai-chat': openAi,
  'openai-responses': openAi,
  anthropic: {
    basePath: (given) => `${given.replace(/\/v1(\/messages)?$/, '')}/v1`,
    headers: (key, { apiKeyTransport }) => ({
      ...(key && apiKeyTransport !== 'bearer' ? { 'x-api-key': key } : bearer(key)),
      'anthropic-version': '2023-06-01',
    }),
    page: entries('after_id', { limit: '1000' }),
  },
  google: {
    basePath: (given) => (/\/v\d/.test(given) ? given : `${given}/v1beta`),
    headers: (key) => ({ ...(key && { 'x-goog-api-key': key }) }),
    page: google,
  },
  'ollama-native': { basePath: (given) => given.replace(/\/(v1|api(\/chat)?)$/, ''), headers: bearer, page: ollama },
};
