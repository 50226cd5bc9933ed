/// <reference lib="es2024.string" />

import type { Model } from '../contract/config.ts';
import type { Failure } from '../contract/failure.ts';
import { messageOf, Refusal } from '../contract/refusal.ts';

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
  tier: {
    ...permanent,
    next: 'model',
    cause: 'allows this account fewer tokens a minute than this one request needs',
    fix: "Raise the account's limit with the provider, or choose another model.",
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
  stale: { ...transient, cause: 'closed the connection before it answered', fix: 'Try again.' },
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

/** Reads an error of the network or of our own set-up. */
export function faultOfError(error: unknown, otherwise: FaultKind): Fault {
  if (error instanceof Fault) return error;
  if (error instanceof Refusal && otherwise === 'unreachable') return new Fault('setup', error.message);
  const { code = '' } = error as NodeJS.ErrnoException;
  if (/CERT|UNABLE_TO_VERIFY/.test(code)) return new Fault('certificate', messageOf(error));
  // A refused connection to a name with several addresses has a code but no message.
  return new Fault(/^ERR_INVALID_(CHAR|HTTP_TOKEN)/.test(code) ? 'setup' : otherwise, messageOf(error) || code);
}
