import type { Preset } from '../contract/settings.ts';

export const OPENAI = 'openai';
export const OPENAI_API = 'https://api.openai.com/v1';
export const CHATGPT_BACKEND = 'https://chatgpt.com/backend-api/codex';

const chat = (id: string, name: string, baseUrl: string, keyVariable: string, rest?: Partial<Preset>): Preset => ({
  id,
  name,
  adapter: 'openai-chat',
  baseUrl,
  keyVariables: [keyVariable],
  ...rest,
});

const local = (id: string, name: string, port: number): Preset => ({
  id,
  name,
  adapter: 'openai-chat',
  baseUrl: `http://127.0.0.1:${port}/v1`,
  local: true,
});

/** With several keys in the environment and no `defaultProvider`, the earlier one here is the default. */
export const PRESETS: readonly Preset[] = [
  {
    id: OPENAI,
    name: 'OpenAI',
    adapter: 'openai-responses',
    baseUrl: OPENAI_API,
    keyVariables: ['CODEX_API_KEY', 'OPENAI_API_KEY'],
  },
  {
    id: 'anthropic',
    name: 'Anthropic',
    adapter: 'anthropic',
    baseUrl: 'https://api.anthropic.com/v1',
    keyVariables: ['ANTHROPIC_API_KEY'],
    models: ['claude-sonnet-5-5', 'claude-opus-5-5', 'claude-haiku-5-5'],
    efforts: ['low', 'medium', 'high', 'xhigh', 'max'],
  },
  {
    id: 'google',
    name: 'Google Gemini',
    adapter: 'google',
    baseUrl: 'https://generativelanguage.googleapis.com',
    keyVariables: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'],
    models: ['gemini-3.8-flash', 'gemini-3.1-pro-preview', 'gemini-3.5-flash-lite'],
  },
  chat('xai', 'xAI', 'https://api.x.ai/v1', 'XAI_API_KEY', { models: ['grok-4.7', 'grok-4.3'] }),
  chat('deepseek', 'DeepSeek', 'https://api.deepseek.com', 'DEEPSEEK_API_KEY', {
    models: ['deepseek-v4-pro', 'deepseek-flash'],
    efforts: ['low', 'high', 'max'],
  }),
  chat('openrouter', 'OpenRouter', 'https://openrouter.ai/api/v1', 'OPENROUTER_API_KEY', {
    models: ['anthropic/claude-sonnet-5.5', 'openai/gpt-6.1-sol', 'z-ai/glm-5.3'],
  }),
  chat('moonshot', 'Moonshot', 'https://api.moonshot.ai/v1', 'MOONSHOT_API_KEY', {
    models: ['kimi-k3', 'kimi-k2.7-code'],
    efforts: [],
  }),
  chat('zai', 'Z.ai', 'https://api.z.ai/api/paas/v4', 'ZAI_API_KEY', {
    models: ['glm-5.3', 'glm-5.3-flash'],
    efforts: ['low', 'high', 'max'],
  }),
  chat('qwen', 'Qwen', 'https://dashscope-intl.aliyuncs.com/compatible-mode/v1', 'DASHSCOPE_API_KEY', {
    models: ['qwen3.8-max', 'qwen3.7-plus'],
    efforts: [],
  }),
  chat('mistral', 'Mistral', 'https://api.mistral.ai/v1', 'MISTRAL_API_KEY', {
    models: ['mistral-medium-latest', 'mistral-large-latest', 'mistral-small-latest'],
    efforts: [],
  }),
  {
    id: 'minimax',
    name: 'MiniMax',
    adapter: 'anthropic',
    baseUrl: 'https://api.minimax.io/anthropic/v1',
    keyVariables: ['MINIMAX_API_KEY'],
    models: ['MiniMax-M3', 'MiniMax-M2.7'],
    efforts: [],
  },
  chat('groq', 'Groq', 'https://api.groq.com/openai/v1', 'GROQ_API_KEY', {
    models: ['openai/gpt-oss-120b', 'openai/gpt-oss-20b'],
  }),
  chat('cerebras', 'Cerebras', 'https://api.cerebras.ai/v1', 'CEREBRAS_API_KEY', { models: ['gpt-oss-120b'] }),
  chat('together', 'Together', 'https://api.together.ai/v1', 'TOGETHER_API_KEY', { models: ['openai/gpt-oss-120b'] }),
  chat('fireworks', 'Fireworks', 'https://api.fireworks.ai/inference/v1', 'FIREWORKS_API_KEY', {
    models: ['accounts/fireworks/models/kimi-k3', 'accounts/fireworks/models/gpt-oss-120b'],
  }),
  chat('deepinfra', 'DeepInfra', 'https://api.deepinfra.com/v1/openai', 'DEEPINFRA_API_KEY', {
    models: ['openai/gpt-oss-120b'],
  }),
  chat('sambanova', 'SambaNova', 'https://api.sambanova.ai/v1', 'SAMBANOVA_API_KEY', { models: ['gpt-oss-120b'] }),
  chat('nvidia', 'NVIDIA', 'https://integrate.api.nvidia.com/v1', 'NVIDIA_API_KEY', { models: ['openai/gpt-oss-20b'] }),
  chat('baseten', 'Baseten', 'https://inference.baseten.co/v1', 'BASETEN_API_KEY', { models: ['openai/gpt-oss-120b'] }),
  chat('novita', 'Novita', 'https://api.novita.ai/openai/v1', 'NOVITA_API_KEY', { models: ['openai/gpt-oss-120b'] }),
  chat('cohere', 'Cohere', 'https://api.cohere.ai/compatibility/v1', 'COHERE_API_KEY', {
    keyVariables: ['COHERE_API_KEY', 'CO_API_KEY'],
    models: ['command-a-03-2025'],
    efforts: [],
  }),
  chat('vercel', 'Vercel AI Gateway', 'https://ai-gateway.vercel.sh/v1', 'AI_GATEWAY_API_KEY', {
    models: ['anthropic/claude-sonnet-5.5', 'openai/gpt-6.1-sol'],
  }),
  chat('huggingface', 'Hugging Face', 'https://router.huggingface.co/v1', 'HF_TOKEN', {
    models: ['openai/gpt-oss-120b'],
  }),
  {
    id: 'ollama-cloud',
    name: 'Ollama Cloud',
    adapter: 'ollama-native',
    baseUrl: 'https://ollama.com',
    keyVariables: ['OLLAMA_API_KEY'],
    models: ['gpt-oss:120b'],
  },
  {
    id: 'azure',
    name: 'Azure OpenAI',
    adapter: 'azure-openai',
    baseUrl: 'https://{resource}.openai.azure.com/openai/v1',
    keyVariables: ['AZURE_OPENAI_API_KEY'],
  },
  { id: 'ollama', name: 'Ollama', adapter: 'ollama-native', baseUrl: 'http://127.0.0.1:11434', local: true },
  local('lmstudio', 'LM Studio', 1234),
  local('llamacpp', 'llama.cpp', 8080),
  local('vllm', 'vLLM', 8000),
  local('sglang', 'SGLang', 30_000),
];

export const hostOf = (url: string): string => (URL.canParse(url) ? new URL(url).host : '');

/** A hosted preset is known by its address. A port on this machine could be anything, so there the id must match. */
export const presetOf = (id: string, baseUrl: string): Preset | undefined =>
  PRESETS.find((preset) =>
    preset.local || preset.baseUrl.includes('{') ? preset.id === id : hostOf(preset.baseUrl) === hostOf(baseUrl),
  );

/** Where to look for servers: the local presets, or only those that ROUNDTABLE_LOCAL_SERVERS gives as `id=url,…`. */
export function localServers({ ROUNDTABLE_LOCAL_SERVERS: named }: NodeJS.ProcessEnv): Preset[] {
  const presets = PRESETS.filter(({ local }) => local);
  if (named === undefined) return presets;
  return presets.flatMap((preset) => {
    const baseUrl = new RegExp(`\\b${preset.id}=([^,\\s]+)`).exec(named)?.[1];
    return baseUrl ? { ...preset, baseUrl } : [];
  });
}

/** Every preset, with each server at the address where it is looked for. */
export const presetsFor = (env: NodeJS.ProcessEnv): Preset[] =>
  PRESETS.map((preset) => localServers(env).find(({ id }) => id === preset.id) ?? preset);
