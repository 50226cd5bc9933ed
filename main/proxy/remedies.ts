import type { Reason } from '../contract/usage.ts';
import type { Order } from './dialects/dialect.ts';
import type { FaultKind } from './faults.ts';
import type { Content, Item } from './request.ts';

/** Part of a request that a provider may refuse, and that the request can do without. */
interface Remedy {
  kind: FaultKind;
  text: string;
  /** The order without the parts that `drop` picks, each of which it knows by a short name. */
  apply(order: Order, drop: (part: string) => boolean): Order;
}

const IMAGE_REFUSED = { type: 'input_text', text: '[An image was left out: the provider refused it.]' };
const MAX_REMEMBERED = 10_000;

const withInput = (order: Order, input: Item[]): Order => ({ ...order, body: { ...order.body, input } });

/** Enough to tell long values apart, without reading them through. */
const nameOf = (value: string) => `${value.length} ${value.slice(value.length >> 1).slice(0, 48)} ${value.slice(-48)}`;

const REMEDIES: Remedy[] = [
  {
    kind: 'signature',
    text: 'refused its earlier reasoning, so that was left out',
    apply: (order, drop) =>
      withInput(
        order,
        order.body.input.filter(
          ({ type, encrypted_content: state }) => !(type === 'reasoning' && state && drop(nameOf(state))),
        ),
      ),
  },
  {
    kind: 'effort',
    text: 'refused the effort, so none was sent',
    apply: (order, drop) => (order.effort !== null && drop(order.effort) ? { ...order, effort: null } : order),
  },
  {
    kind: 'image',
    text: 'refused an image, so it was left out',
    apply(order, drop) {
      const edit = (content: Content | null | undefined) =>
        Array.isArray(content)
          ? content.map((part) => (part.image_url && drop(nameOf(part.image_url)) ? IMAGE_REFUSED : part))
          : (content ?? undefined);
      const input = order.body.input.map((item) => ({
        ...item,
        content: edit(item.content),
        output: edit(item.output),
      }));
      return withInput(order, input);
    },
  },
];

interface Treated {
  order: Order;
  reasons: Reason[];
  /** What was left out. */
  parts: string[];
}

function treat(order: Order, remedy: Remedy, drop: (part: string) => boolean): Treated {
  const parts: string[] = [];
  const treated = remedy.apply(order, (name) => {
    const part = `${remedy.kind} ${order.model.id} ${name}`;
    return drop(part) && parts.push(part) > 0;
  });
  if (parts.length === 0) return { order, reasons: [], parts };
  return { order: treated, reasons: [{ rule: 'omitted', text: `${order.model.id} ${remedy.text}.` }], parts };
}

/**
 * History is sent again with every request, so one refused part would fail a thread for good. The request is tried
 * again without it, and what worked is remembered so that the thread pays for the refusal only once.
 */
export class Remedies {
  readonly #refused = new Set<string>();

  /** The order without what this model is known to refuse. */
  prevent(given: Order): Pick<Treated, 'order' | 'reasons'> {
    let order = given;
    const reasons: Reason[] = [];
    for (const remedy of this.#refused.size > 0 ? REMEDIES : []) {
      const treated = treat(order, remedy, (part) => this.#refused.has(part));
      order = treated.order;
      reasons.push(...treated.reasons);
    }
    return { order, reasons };
  }

  /** The order without what may have caused this fault, if it holds any such thing. */
  cure(order: Order, kind: FaultKind): Treated | undefined {
    const remedy = REMEDIES.find((candidate) => candidate.kind === kind);
    const treated = remedy && treat(order, remedy, () => true);
    return treated?.parts.length ? treated : undefined;
  }

  remember(parts: string[]): void {
    if (this.#refused.size > MAX_REMEMBERED) this.#refused.clear();
    for (const part of parts) this.#refused.add(part);
  }
}
