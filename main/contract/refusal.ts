import type { z } from 'zod';
import { wordIssue } from './issue-wording.ts';

/** An expected "no". Its message is for the reader, person or model: the cause, then the next step. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** `safeParse`, with its complaints in plain words. */
export const tryParse = <Schema extends z.ZodType>(schema: Schema, value: unknown) =>
  schema.safeParse(value, { error: wordIssue });

export const describeIssues = (error: z.ZodError): string =>
  error.issues.map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message)).join('; ');

export function parseOrRefuse<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const parsed = tryParse(schema, value);
  if (!parsed.success) throw new Refusal(describeIssues(parsed.error));
  return parsed.data;
}
