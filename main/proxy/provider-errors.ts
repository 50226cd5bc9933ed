// What a provider's error means. Vendors agree on neither statuses nor codes, so their wording is read too.

import type { IncomingHttpHeaders } from 'node:http';
import { isObject } from '../contract/objects.ts';
import { Fault, type FaultKind } from './faults.ts';
import { type Json, parseObject } from './policy/wire.ts';

const OVERFLOW = new RegExp(
  [
    'context_length_exceeded|context_window_exceeded|exceed_context_size|request_too_large',
    'maximum (context|prompt) length', // OpenAI, DeepSeek, OpenRouter, vLLM, Mistral, xAI
    '(prompt|input) (is )?too long', // Anthropic, Bedrock, Ollama
    'exceeds? (the )?(\\w+.s )?(available |maximum |max )?(context|model token limit)', // OpenAI, llama.cpp, MiniMax
    'exceeded model token limit', // Moonshot
    'input token count.{0,40}exceeds', // Gemini
    'reduce the length of the messages', // Groq, Cerebras
    'greater than the context length|context (length|window|size) (exceed|has been exceeded|overflow)', // LM Studio
    'range of input length should be', // Qwen
    'prompt exceeds max length|longer than the (maximum )?model', // Z.ai, SGLang, Together
    'tokens in the prompt cannot exceed', // Cohere
    'prompt token count.{0,40}exceeds|exceeds (the )?maximum allowed input length', // gateways
  ].join('|'),
  'i',
);
const NO_CREDIT =
  /insufficient.(quota|balance|credits?|funds)|credit balance|billing_(error|hard_limit|not_active)|out of credits|usage_not_included|exceeded_current_quota|Arrearage/i;
/** DashScope words its limit of tokens a minute as OpenAI words an empty account. Only its link differs. */
const THROTTLED = /error-code#token-limit/;
/** Groq and OpenAI, for a request that no wait would let through. */
const OVER_TIER = /request too large.{0,200}tokens per min/i;
const USAGE_LIMIT = /usage.limit/i;
const BAD_KEY = /API_KEY_INVALID|(invalid|incorrect).(x-)?api.key|api key (not valid|expired)/i;
const NO_MODEL =
  /model_not_found|DeploymentNotFound|(unknown|invalid|no such) model|model.{0,80}(not exist|not found)/i;
const BAD_SIGNATURE =
  /signature|encrypted.content|thinking.{0,40}block|item.{0,80}(not found|reasoning)|reasoning_(details|content)/i;
const BAD_EFFORT =
  /reasoning.?effort|effort (level|parameter)|thinking.?(level|budget)|support thinking|think value|adaptive thinking|output_config/i;
const BAD_IMAGE = /(?<!view_)image|\bvision|multimodal/i;
/** llama.cpp says so with a 500. */
const TEXT_ONLY = /image input is not supported/i;
const FILTERED = /content.(filter|policy|management)|moderation|cyber_policy|data.?inspection.?failed/i;

/** The status that an error inside a stream stands for, by its type or code. */
const STREAM_STATUSES: [RegExp, number][] = [
  [/rate.?limit|RESOURCE_EXHAUSTED|usage.limit|too_many_requests/i, 429],
  [/authentication|UNAUTHENTICATED/i, 401],
  [/permission/i, 403],
  [/invalid_(request|prompt|argument)|BadRequest|content.filter|policy/i, 400],
];

/** A wait of this length is a limit to pause for, not a hiccup to sit out. */
const LONG_WAIT_MS = 10 * 60_000;

function kindOf(status: number, text: string, waitMs: number): FaultKind {
  if (THROTTLED.test(text)) return 'rate';
  if (OVER_TIER.test(text)) return 'tier';
  if (TEXT_ONLY.test(text)) return 'image';
  if (status === 402 || (status < 500 && NO_CREDIT.test(text))) return 'credit';
  if (status < 500 && waitMs > 0 && USAGE_LIMIT.test(text)) return 'limit';
  if (status === 429) return waitMs > LONG_WAIT_MS ? 'limit' : 'rate';
  if (status === 413 || OVERFLOW.test(text)) return 'context';
  if (status >= 500 || [408, 409, 425, 498, 499].includes(status)) return 'down';
  if (status === 401 || BAD_KEY.test(text)) return 'key';
  if (status < 400 || status === 405) return 'address';
  if (FILTERED.test(text)) return 'filter';
  if (status === 403) return 'access';
  if (NO_MODEL.test(text)) return 'model';
  if (BAD_SIGNATURE.test(text)) return 'signature';
  if (BAD_EFFORT.test(text)) return 'effort';
  if (BAD_IMAGE.test(text) && /support|unknown variant|not a |invalid|exceed|process/i.test(text)) return 'image';
  return status === 404 ? 'model' : 'invalid';
}

function retryAtOf(error: Json, text: string, headers: IncomingHttpHeaders): number | undefined {
  const after = headers['retry-after'] || undefined;
  // Gemini's RetryInfo, and OpenAI's wording inside a stream.
  const [, amount, unit] = text.match(/(?:"retryDelay": ?"|try again in )([\d.]+) ?(ms|s)/i) ?? [];
  // Anthropic's wording for a spent monthly limit.
  const [, day, time] = text.match(/regain access on ([\d-]+) at ([\d:]+) UTC/) ?? [];
  // Z.ai's, in China's time.
  const [, reset] = text.match(/limit will reset at ([\d-]+ [\d:]+)/) ?? [];
  const now = Date.now();
  return [
    Number(error.resets_at ?? Number.NaN) * 1000,
    now + Number(error.resets_in_seconds ?? Number.NaN) * 1000,
    now + Number(headers['retry-after-ms']),
    now + Number(after) * 1000,
    Date.parse(after ?? ''),
    Date.parse(`${day}T${time}Z`),
    Date.parse(`${reset?.replace(' ', 'T')}+08:00`),
    now + Number(amount) * (unit === 'ms' ? 1 : 1000),
  ]
    .map(Math.round)
    .find(Number.isSafeInteger);
}

/** The error object of any vendor's body. Gemini's compatible endpoint wraps its body in a list. */
function errorIn(text: string): Json {
  const body = parseObject(text.trim().replace(/^\[|\]$/g, ''));
  if (!body) return { message: text.match(/<title>(.*?)<\/title>/i)?.[1] ?? text };
  return isObject(body.error) ? body.error : { ...body, message: body.error ?? body.message ?? body.detail };
}

/** Reads an error answer. A null status stands for an error that came inside a stream. */
export function faultOfAnswer(status: number | null, text: string, headers: IncomingHttpHeaders = {}): Fault {
  const error = errorIn(text);
  const said = typeof error.message === 'string' ? error.message : text;
  // OpenRouter keeps the real provider's words apart from its own.
  const inner = isObject(error.metadata) && typeof error.metadata.raw === 'string' ? ` ${error.metadata.raw}` : '';
  const labels = `${error.type} ${error.code} ${error.status}`;
  const implied = Number(
    labels.match(/\b[45]\d\d\b/)?.[0] ?? STREAM_STATUSES.find(([label]) => label.test(labels))?.[1] ?? 500,
  );
  const retryAt = retryAtOf(error, text, headers);
  const evidence = `${labels} ${said}${inner}`.slice(0, 4_000);
  const kind = kindOf(status ?? (NO_CREDIT.test(labels) ? 402 : implied), evidence, (retryAt ?? 0) - Date.now());
  const moved = headers.location ? `it redirects to ${headers.location.split('?')[0]}` : '';
  return new Fault(kind, moved || said + inner, status, retryAt);
}

export const faultInStream = (error: unknown): Fault => faultOfAnswer(null, JSON.stringify({ error }));
