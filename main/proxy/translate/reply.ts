import { type Channel, frameOf, newId } from '../channel.ts';
import type { Tap } from '../dialects/dialect.ts';
import { Fault } from '../faults.ts';
import { parseObject } from '../policy/wire.ts';
import type { Item } from '../request.ts';
import { label } from './origin.ts';
import type { Identity, Toolbox } from './toolbox.ts';

/** A message or a reasoning item that is being written. */
interface Prose<State> {
  kind: 'text' | 'thinking';
  id: string;
  index: number;
  text: string;
  state?: State;
  /** All of a delta's frame that comes before its text. */
  head: string;
}

export interface OpenCall {
  id: string;
  /** The provider's name for the tool. */
  name: string;
  json: string;
}

const PROSE = {
  text: { prefix: 'msg', part: 'content_part', field: 'output_text', place: 'content_index' },
  thinking: { prefix: 'rs', part: 'reasoning_summary_part', field: 'reasoning_summary_text', place: 'summary_index' },
} as const;

const partOf = ({ kind, text }: Prose<unknown>) =>
  kind === 'text' ? { type: 'output_text', text, annotations: [] } : { type: 'summary_text', text };

/** A freeform tool's text. Models sometimes rename the one parameter, or leave the JSON out. */
function freeformInput(json: string): string {
  const object = parseObject(json);
  const text = [object?.input, ...Object.values(object ?? {})].find((value) => typeof value === 'string');
  return typeof text === 'string' ? text : json;
}

function callItem({ id: call_id, json }: OpenCall, { type, name, namespace }: Identity): Item {
  const shared = { status: 'completed', call_id };
  if (type === 'tool_search') {
    return {
      type: 'tool_search_call',
      id: newId('tsc'),
      ...shared,
      execution: 'client',
      arguments: parseObject(json) ?? {},
    };
  }
  if (type === 'custom') {
    return {
      type: 'custom_tool_call',
      id: newId('ctc'),
      ...shared,
      name,
      namespace,
      input: freeformInput(json).toWellFormed(),
    };
  }
  return { type: 'function_call', id: newId('fc'), ...shared, name, namespace, arguments: json.toWellFormed() || '{}' };
}

/**
 * Turns the one vocabulary that every dialect speaks (text, thinking, sign, call, arguments) into Responses events.
 * Codex runs a tool as soon as it sees the call, so calls are held until the answer is known to be whole.
 */
export class Reply<State> {
  readonly #output: Item[] = [];
  readonly #calls: OpenCall[] = [];
  #open: Prose<State> | undefined;
  /** Leading blank space, or the first half of a surrogate pair, which Codex cannot parse alone. */
  #held = '';

  constructor(
    private readonly channel: Channel,
    private readonly tap: Tap,
    private readonly model: string,
    private readonly toolbox: Toolbox,
    /** The ids of the calls in the history. */
    private readonly callIds: Set<string>,
  ) {}

  get callCount(): number {
    return this.#calls.length;
  }

  text(delta: string): void {
    this.#append('text', delta);
  }

  /** `state` comes back with this reasoning in later requests to the same model. */
  thinking(delta: string, state?: State): void {
    this.#append('thinking', delta);
    if (state && this.#open?.kind === 'thinking') this.#open.state = state;
  }

  /** Ends the reasoning with this state. Where there is none, an empty item carries it. */
  sign(state: State): void {
    const open = this.#open?.kind === 'thinking' ? this.#open : this.#begin('thinking');
    open.state = { ...open.state, ...state };
    this.#end();
  }

  call(id: string | null | undefined, name: string): OpenCall {
    const call = { id: id && !this.callIds.has(id) ? id : newId('call'), name, json: '' };
    this.callIds.add(call.id);
    this.#calls.push(call);
    this.tap.onOutput();
    return call;
  }

  arguments(call: OpenCall, delta: string): void {
    call.json += delta;
    if (call.name) this.tap.onArguments?.({ id: call.id, name: this.toolbox.identify(call.name).name }, delta);
  }

  /** Throws unless every call has its name and, where the provider gave no reason for stopping, its arguments. */
  requireWholeCalls(vouchedFor: boolean): void {
    if (this.#calls.every(({ name, json }) => name && (vouchedFor || parseObject(json)))) return;
    throw new Fault('broken', 'a tool call was incomplete');
  }

  /** Sends what was held, and returns every item. An answer that ran into the output limit makes no calls. */
  finish(withCalls: boolean): Item[] {
    this.#end();
    const items = withCalls ? this.#calls.map((call) => callItem(call, this.toolbox.identify(call.name))) : [];
    for (const item of items) this.tap.amend?.(item);
    for (const item of items) {
      const output_index = this.#output.push(item) - 1;
      const blank = { function_call: { arguments: '' }, custom_tool_call: { input: '' } }[item.type as string];
      this.#emit('output_item.added', { output_index, item: { ...item, ...blank, status: 'in_progress' } });
      if (item.type === 'function_call') {
        this.#emit('function_call_arguments.delta', { item_id: item.id, output_index, delta: item.arguments });
        this.#emit('function_call_arguments.done', { item_id: item.id, output_index, arguments: item.arguments });
      }
      this.#emit('output_item.done', { output_index, item });
    }
    return this.#output;
  }

  #append(kind: Prose<State>['kind'], piece: string): void {
    if (piece === '') return;
    let open = this.#open;
    if (open?.kind !== kind) {
      // Many models pad their tool calls with line breaks, which are no message.
      if (kind === 'text' && piece.trim() === '') {
        this.#end();
        this.#held += piece;
        return;
      }
      const padding = kind === 'text' && !open ? this.#held : '';
      open = this.#begin(kind);
      this.#held = padding;
    }
    let delta = this.#held + piece;
    const split = (delta.charCodeAt(delta.length - 1) & 0xfc00) === 0xd800;
    this.#held = split ? delta.slice(-1) : '';
    delta = (split ? delta.slice(0, -1) : delta).toWellFormed();
    open.text += delta;
    this.channel.write(`${open.head}${JSON.stringify(delta)}}\n\n`);
  }

  #begin(kind: Prose<State>['kind']): Prose<State> {
    this.#end();
    this.tap.onOutput();
    const { prefix, part, field, place } = PROSE[kind];
    const [id, index, type] = [newId(prefix), this.#output.length, `response.${field}.delta`];
    const head = `event: ${type}\ndata: {"type":"${type}","item_id":"${id}","output_index":${index},"${place}":0,"delta":`;
    const prose = { kind, id, index, text: '', head };
    const blank =
      kind === 'text' ? { type: 'message', role: 'assistant', content: [] } : { type: 'reasoning', summary: [] };
    this.#emit('output_item.added', { output_index: index, item: { ...blank, id, status: 'in_progress' } });
    this.#emit(`${part}.added`, { item_id: id, output_index: index, [place]: 0, part: partOf(prose) });
    this.#held = '';
    this.#open = prose;
    return prose;
  }

  #end(): void {
    const prose = this.#open;
    if (!prose) return;
    this.#open = undefined;
    this.#held = '';
    const { kind, id, index, text, state } = prose;
    const { part, field, place } = PROSE[kind];
    const at = { item_id: id, output_index: index, [place]: 0 };
    const parts = text ? [partOf(prose)] : [];
    const item: Item =
      kind === 'text'
        ? { type: 'message', id, role: 'assistant', status: 'completed', content: parts }
        : {
            type: 'reasoning',
            id,
            summary: parts,
            encrypted_content: state ? label(this.model, JSON.stringify(state)) : null,
          };
    this.#output.push(item);
    this.#emit(`${field}.done`, { ...at, text });
    this.#emit(`${part}.done`, { ...at, part: partOf(prose) });
    this.#emit('output_item.done', { output_index: index, item });
  }

  #emit(name: string, fields: object): void {
    const type = `response.${name}`;
    this.channel.write(frameOf(type, JSON.stringify({ type, ...fields })));
  }
}
