import type { Adapter, Model, Provider } from '../../contract/config.ts';
import { entryOf } from '../../contract/objects.ts';
import { Fault } from '../faults.ts';
import { anthropic } from './anthropic.ts';
import { chat } from './chat.ts';
import type { Dialect } from './dialect.ts';
import { google } from './google.ts';
import { ollama } from './ollama.ts';
import { openai } from './openai.ts';
import { responses } from './responses.ts';

const DIALECTS: Record<Adapter, Dialect> = {
  'openai-chat': chat,
  'openai-responses': responses,
  anthropic,
  google,
  'ollama-native': ollama,
  'azure-openai': openai,
};

/** Whether OpenAI is at the other end, if only through a gateway. */
const reachesOpenAi = (model: Model, provider: Provider) =>
  model.chatgpt ||
  provider.allowEncryptedV2AgentTasks ||
  provider.baseUrl.startsWith('https://api.openai.com/') ||
  /^(gpt-\d|o\d|codex-)/.test(model.name);

export function dialectFor(model: Model, provider: Provider): Dialect {
  const adapter = entryOf(provider.modelAdapters, model.name) ?? provider.adapter;
  const dialect = entryOf(DIALECTS, adapter);
  if (!dialect) throw new Fault('setup', `there is no "${adapter}" adapter. Correct "modelAdapters" in config.json`);
  return dialect === responses && reachesOpenAi(model, provider) ? openai : dialect;
}
