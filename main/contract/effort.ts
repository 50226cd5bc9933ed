import { z } from 'zod';

/** From lowest to highest. */
export const EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max', 'ultra', 'persistent'] as const;

export const Effort = z.string().trim().toLowerCase().pipe(z.enum(EFFORTS));
export type Effort = z.output<typeof Effort>;
