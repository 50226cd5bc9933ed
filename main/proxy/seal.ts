import { Refusal } from '../contract/refusal.ts';
import type { SeatCaller } from './caller.ts';
import { COLLABORATION } from './policy/wire.ts';
import type { ResponsesRequest, ToolSpec } from './request.ts';
import { OWN_NAMESPACE } from './translate/toolbox.ts';

const COLLABORATION_NAMESPACES: readonly unknown[] = Object.values(COLLABORATION);

const isOwnNamespace = ({ type, name }: ToolSpec) => type === 'namespace' && name === OWN_NAMESPACE;

function foreignTools(tools: ToolSpec[], seat: SeatCaller): string[] {
  return tools.flatMap((tool) => {
    if (isOwnNamespace(tool)) return foreignTools(tool.tools ?? [], seat);
    const allowed =
      tool.type === 'namespace'
        ? seat.mayDelegate && COLLABORATION_NAMESPACES.includes(tool.name)
        : tool.type === 'function' && seat.tools.includes(tool.name ?? '');
    return allowed ? [] : (tool.name ?? tool.type);
  });
}

const without = (tools: ToolSpec[], names: readonly string[]): ToolSpec[] =>
  tools
    .filter(({ type, name = '' }) => type !== 'function' || !names.includes(name))
    .map((tool) => (isOwnNamespace(tool) ? { ...tool, tools: without(tool.tools ?? [], names) } : tool));

/** Refuses a seat's request that offers anything but the seat's tools, wherever it declares them. */
export function checkSeal(body: ResponsesRequest, seat: SeatCaller): void {
  const foreign = [body, ...body.input].flatMap(({ tools }) => (tools ? foreignTools(tools, seat) : []));
  if (foreign.length === 0) return;
  throw new Refusal(
    `Codex offered ${seat.seat} tools that are not Roundtable's (${foreign.join(', ')}), so the seal is broken and ` +
      'nothing was sent. Use the bundled Codex, or run "roundtable doctor".',
  );
}

/** A sub-agent reports to its parent, so it gets no way to speak in the room. */
export const withoutRoomTools = (body: ResponsesRequest, { roomTools }: SeatCaller): ResponsesRequest => ({
  ...body,
  tools: body.tools && without(body.tools, roomTools),
  input: body.input.map((item) => (item.tools ? { ...item, tools: without(item.tools, roomTools) } : item)),
});
