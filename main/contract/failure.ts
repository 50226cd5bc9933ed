import { z } from 'zod';

/** Why a model request or a pass failed. */
export const Failure = z.object({
  /** `limit` is a usage limit that resets; `length` is a full context or a spent output limit. */
  class: z.enum(['permanent', 'transient', 'limit', 'length']),
  /** The cause and the fix, for the person. It never holds a key. */
  message: z.string(),
  /** The earliest time worth another try, in epoch milliseconds: from `Retry-After`, or a limit's reset. */
  retryAt: z.number().optional(),
  /** For `length`: which limit it was. */
  full: z.enum(['context', 'output']).optional(),
});
export type Failure = z.output<typeof Failure>;
