import { z } from 'zod';
import type { DynamicToolCallResponse, DynamicToolSpec } from '../codex/generated/protocol.ts';
import { describeIssues, messageOf, Refusal, tryParse } from '../contract/refusal.ts';
import type { ToolResult } from '../workspace/tool.ts';
import type { SeatTool, SeatToolContext } from './room-tools.ts';
import type { Nesting, Trace } from './trace.ts';

const SUBJECT_CHARS = 400;
const schemas = new WeakMap<z.ZodType, object>();

export function specOf({ name, description, input }: SeatTool): DynamicToolSpec {
  if (!schemas.has(input)) {
    const { $schema: _dialect, ...schema } = z.toJSONSchema(input, { io: 'input' });
    schemas.set(input, schema);
  }
  return { type: 'function', name, description, inputSchema: schemas.get(input) as never };
}

/** Models often send null for an argument that they mean to leave out. */
const withoutNulls = (input: unknown) =>
  Object.fromEntries(
    Object.entries(typeof input === 'object' ? (input ?? {}) : {}).filter(([, value]) => value !== null),
  );

interface Call {
  tool: string;
  input: unknown;
  key: string;
  tools: readonly SeatTool[];
  nesting?: Nesting;
}

export type CallScope = Pick<SeatToolContext, 'table' | 'activation' | 'voice' | 'exchange' | 'signal'> & {
  seat: string;
  trace: Trace;
};

/** Runs a tool for Codex. `success: false` leaves no mark on the wire, so the text itself says that a call failed. */
export async function answerCall(call: Call, scope: CallScope): Promise<DynamicToolCallResponse> {
  try {
    const { text, image } = await runTool(call, scope);
    const images = image
      ? [{ type: 'inputImage' as const, imageUrl: `data:${image.mediaType};base64,${image.base64}` }]
      : [];
    return { success: true, contentItems: [{ type: 'inputText', text }, ...images] };
  } catch (error) {
    return { success: false, contentItems: [{ type: 'inputText', text: `${call.tool} failed: ${messageOf(error)}` }] };
  }
}

async function runTool(call: Call, scope: CallScope): Promise<ToolResult> {
  const { seat, trace, ...context } = scope;
  const { table, signal } = context;
  const tool = call.tools.find(({ name }) => name === call.tool);
  const parsed = tool && tryParse(tool.input, withoutNulls(call.input));
  const subject = tool && parsed?.success ? tool.subject(parsed.data).slice(0, SUBJECT_CHARS) : '';
  const step = trace.begin({ kind: 'tool_call', tool: call.tool, subject, input: call.input }, '', call.nesting);
  const finish = (
    result: { ok: boolean; note?: string; added?: number; removed?: number; image?: string },
    text: string,
  ) => {
    step.end({ text: '' });
    trace.add({ kind: 'tool_result', call: step.id, ...result }, text, call.nesting);
  };
  let nested = 0;
  try {
    if (signal.aborted) throw new Refusal('This work was stopped. Do nothing more.');
    if (!tool || !parsed)
      throw new Refusal(`You have no such tool. Use one of: ${call.tools.map(({ name }) => name).join(', ')}.`);
    if (!parsed.success) throw new Refusal(describeIssues(parsed.error));
    const result = await tool.run(parsed.data, {
      ...context,
      key: call.key,
      output: (text) => step.append(text),
      call: (tool, input) =>
        runTool(
          { ...call, tool, input, key: `${call.key}:${++nested}`, nesting: { ...call.nesting, parent: step.id } },
          scope,
        ),
      async approve(request) {
        const asked = trace.begin(
          { kind: 'approval', granted: null },
          `${request.grant}: ${request.subject}`,
          call.nesting,
        );
        const granted = await table.approve({ seat, ...request }, signal);
        asked.end({ granted });
        return granted;
      },
    });
    const { note, added, removed } = result;
    const image = result.image && (await table.parts.images.add(subject, result.image.base64).catch(() => undefined));
    finish({ ok: true, note, added, removed, image }, result.detail ?? result.text);
    return result;
  } catch (error) {
    finish({ ok: false }, messageOf(error));
    throw error;
  }
}
