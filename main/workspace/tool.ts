import type { z } from 'zod';
import type { Grant } from '../contract/journal.ts';

export interface ToolResult {
  /** What the model reads. */
  text: string;
  /** What the trace shows instead, where it has more: a whole output, a diff. */
  detail?: string;
  image?: { mediaType: string; base64: string };
  /** A few words for the trace's row, such as "41 lines". */
  note?: string;
  added?: number;
  removed?: number;
}

/** What a tool may ask of the seat that calls it. */
export interface ToolContext {
  readonly exchange: number;
  /** Aborts when the activation is cut. */
  readonly signal: AbortSignal;
  /** Shows a running command's output in the trace. */
  output(text: string): void;
  /** Asks the person, unless the room has granted it. */
  approve(request: { grant: Grant; subject: string; reason: string }): Promise<boolean>;
  /** Calls another of the seat's tools, as a nested step. Rejects where that call fails. */
  call(tool: string, input: unknown): Promise<ToolResult>;
}

export interface Tool<Schema extends z.ZodType = z.ZodType> {
  readonly name: string;
  readonly description: string;
  readonly input: Schema;
  /** What the call is about, for the trace's row: a path, a pattern, a command. */
  subject(input: z.output<Schema>): string;
  /** Throws a `Refusal` that says why it failed and what to do next. */
  run(input: z.output<Schema>, context: ToolContext): ToolResult | Promise<ToolResult>;
}

export const defineTool = <Schema extends z.ZodType>(tool: Tool<Schema>): Tool => tool;
