/// <reference lib="es2024.string" />

import type { IncomingHttpHeaders } from 'node:http';
import type { Model } from '../contract/config.ts';
import type { Failure } from '../contract/failure.ts';
import { isObject } from '../contract/objects.ts';
import { messageOf, Refusal } from '../contract/refusal.ts';
import { type Json, parseObject } from './policy/wire.ts';

interface Kind {
  class: Failure['class'];
  /** What Codex is told, chosen so that it retries only what is worth it and keeps our wording where it can. */
  status: number;
  code: string;
  /** Who might do better: another key of the pool (and then another model), or only another model. */
  next?: 'key' | 'model';
  cause: string;
  fix: string;
}

const permanent = { class: 'permanent', status: 400, code: 'invalid_prompt' } as const;
const transient = { class: 'transient', status: 502, code: 'server_error', next: 'model' } as const;

const KINDS = {
  key: { ...permanent, status: 401, next: 'key', cause: 'refused the API key', fix: 'Check the key under Models.' },
  signIn: {
    ...permanent,
    status: 401,
    next: 'model',
    cause: 'refused the ChatGPT sign-in',
    fix: 'Sign in again under Models, or with "codex login".',
  },
  access: {
    ...permanent,
    status: 403,
    next: 'key',
    cause: 'denied access',
    fix: 'Check that this account may use the model, or choose another.',
  },
  credit: {
    ...permanent,
    status: 402,
    next: 'key',
    cause: 'has no credit left for this account',
    fix: 'Add credit with the provider, or choose another model.',
  },
  model: {
    ...permanent,
    status: 404,
    next: 'model',
    cause: 'does not know this model or address',
    fix: "Check the model's name and the base URL under Models.",
  },
  address: {
    ...permanent,
    next: 'model',
    cause: 'did not answer as a model API does',
    fix: 'Check the base URL and the adapter under Models.',
  },
  certificate: {
    ...permanent,
    next: 'model',
    cause: 'showed a certificate that is not trusted',
    fix: 'Behind a company proxy, point NODE_EXTRA_CA_CERTS at its CA.',
  },
  setup: { ...permanent, next: 'model', cause: 'could not be asked', fix: '' },
  internal: { ...permanent, cause: 'could not be served by the proxy', fix: 'Start a fresh thread.' },
  signature: { ...permanent, cause: 'refused its own earlier reasoning', fix: 'Start a fresh thread.' },
  image: { ...permanent, cause: 'refused an image', fix: 'If the model reads only text, add it to "noVisionModels".' },
  effort: { ...permanent, cause: 'refused the reasoning effort', fix: "Correct the model's efforts under Models." },
  filter: { ...permanent, cause: 'declined to answer', fix: 'Reword the request, or choose another model.' },
  invalid: {
    ...permanent,
    cause: 'rejected the request',
    fix: 'Check the provider under Models, or choose another model.',
  },
  context: {
    class: 'length',
    status: 400,
    code: 'context_length_exceeded',
    cause: 'found the conversation too long for its context',
    fix: "If this recurs, lower the model's context window under Models.",
  },
  output: {
    class: 'length',
    status: 200,
    code: 'max_output_tokens',
    cause: 'reached its output limit',
    fix: 'Ask for less at a time.',
  },
  limit: {
    class: 'limit',
    status: 429,
    code: 'usage_limit_reached',
    next: 'key',
    cause: 'has reached its usage limit',
    fix: 'Wait for the reset, or choose another model.',
  },
  rate: {
    ...transient,
    status: 429,
    code: 'rate_limit_exceeded',
    next: 'key',
    cause: 'is limiting the rate of requests',
    fix: 'Wait a little, or run fewer seats on it.',
  },
  down: { ...transient, cause: 'is overloaded or failing', fix: 'Try again shortly.' },
  unreachable: {
    ...transient,
    cause: 'could not be reached',
    fix: 'Check that it is running, and the network and the base URL.',
  },
  broken: { ...transient, cause: 'broke off its answer', fix: 'Try again.' },
} satisfies Record<string, Kind>;

export type FaultKind = keyof typeof KINDS;

/** Why an upstream request came to nothing. `message` is the provider's or the system's own wording. */
export class Fault extends Error {
  constructor(
    readonly kind: FaultKind,
    detail = '',
    readonly httpStatus: number | null = null,
    readonly retryAt?: number,
  ) {
    super(detail);
  }

  get handling(): Kind {
    return KINDS[this.kind];
  }

  describe({ provider, name }: Model, redact: (text: string) => string): Failure {
    const { cause, fix, class: failureClass } = this.handling;
    const status = this.httpStatus ? ` (HTTP ${this.httpStatus})` : '';
    // Redacted before it is cut, or the first half of a key could stay.
    const said = redact(this.message).replace(/\s+/g, ' ').trim().slice(0, 600).toWellFormed();
    const detail = said ? `: ${said}${/[.!?]$/.test(said) ? '' : '.'}` : '.';
    return {
      class: failureClass,
      message: `${provider} (${name}) ${cause}${status}${detail} ${fix}`.trim(),
      ...(this.retryAt !== undefined && { retryAt: this.retryAt }),
      ...((this.kind === 'context' || this.kind === 'output') && { full: this.kind }),
    };
  }
}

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
    'prompt exceeds max length|longer than the (maximum )?model', // Z.ai, SGLang
  ].join('|'),
  'i',
);
const NO_CREDIT =
  /insufficient.(quota|balance|credits?|funds)|credit balance|billing_(error|hard_limit|not_active)|out of credits|usage_not_included|exceeded_current_quota/i;
const USAGE_LIMIT = /usage.limit/i;
const BAD_KEY = /API_KEY_INVALID|(invalid|incorrect).(x-)?api.key|api key (not valid|expired)/i;
const NO_MODEL =
  /model_not_found|DeploymentNotFound|(unknown|invalid|no such) model|model.{0,80}(not exist|not found)/i;
const BAD_SIGNATURE =
  /signature|encrypted.content|thinking.{0,40}block|item.{0,80}(not found|reasoning)|reasoning_details/i;
const BAD_EFFORT =
  /reasoning.?effort|thinking.?(level|budget)|support thinking|think value|adaptive thinking|output_config/i;
const BAD_IMAGE = /image|vision|multimodal/i;
const FILTERED = /content.(filter|policy|management)|moderation|cyber_policy/i;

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
  if (status === 402 || (status < 500 && NO_CREDIT.test(text))) return 'credit';
  if (status < 500 && waitMs > 0 && USAGE_LIMIT.test(text)) return 'limit';
  if (status === 429) return waitMs > LONG_WAIT_MS ? 'limit' : 'rate';
  if (status === 413 || OVERFLOW.test(text)) return 'context';
  if (status >= 500 || [408, 409, 425, 498, 499].includes(status)) return 'down';
  if (status === 401 || BAD_KEY.test(text)) return 'key';
  if (status < 400 || status === 405) return 'address';
  if (FILTERED.test(text)) return 'filter';
  if (status === 403) return 'access';
  if (BAD_SIGNATURE.test(text)) return 'signature';
  if (BAD_EFFORT.test(text)) return 'effort';
  if (BAD_IMAGE.test(text) && /support|unknown variant|not a |invalid|exceed|process/i.test(text)) return 'image';
  return status === 404 || NO_MODEL.test(text) ? 'model' : 'invalid';
}

function retryAtOf(error: Json, text: string, headers: IncomingHttpHeaders): number | undefined {
  const after = headers['retry-after'] || undefined;
  // Gemini's RetryInfo, and OpenAI's wording inside a stream.
  const [, amount, unit] = text.match(/(?:"retryDelay": ?"|try again in )([\d.]+) ?(ms|s)/i) ?? [];
  // Anthropic's wording for a spent monthly limit.
  const [, day, time] = text.match(/regain access on ([\d-]+) at ([\d:]+) UTC/) ?? [];
  const now = Date.now();
  return [
    Number(error.resets_at ?? Number.NaN) * 1000,
    now + Number(error.resets_in_seconds ?? Number.NaN) * 1000,
    now + Number(headers['retry-after-ms']),
    now + Number(after) * 1000,
    Date.parse(after ?? ''),
    Date.parse(`${day}T${time}Z`),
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

/** Reads an error of the network or of our own set-up. */
export function faultOfError(error: unknown, otherwise: FaultKind): Fault {
  if (error instanceof Fault) return error;
  if (error instanceof Refusal && otherwise === 'unreachable') return new Fault('setup', error.message);
  const { code = '' } = error as NodeJS.ErrnoException;
  if (/CERT|UNABLE_TO_VERIFY/.test(code)) return new Fault('certificate', messageOf(error));
  // A refused connection to a name with several addresses has a code but no message.
  return new Fault(/^ERR_INVALID_(CHAR|HTTP_TOKEN)/.test(code) ? 'setup' : otherwise, messageOf(error) || code);
}
