import type { Thread } from '../codex/thread.ts';
import type { ThreadEvent } from '../codex/thread-events.ts';
import type { Failure } from '../contract/failure.ts';
import type { Delivery } from './inputs.ts';
import type { ReadPosition } from './read-position.ts';
import type { OpenStep, Trace } from './trace.ts';
import type { Voice } from './voice.ts';

interface PassParts {
  thread: Thread;
  position: ReadPosition;
  trace: Trace;
  voice: Voice;
  /** An input has reached the model. */
  onRead(delivery: Delivery): void;
}

/** `unfinished` has no fault to it: a pause, a cut, or an input that came too late for the turn. */
export type PassEnd = 'finished' | 'unfinished' | Failure;

/** One Codex turn: what goes into it, and the plain-text answers that come out. */
export class Pass {
  readonly #parts: PassParts;
  readonly #underWay = new Map<string, { delivery: Delivery; step?: OpenStep }>();
  #steering: Promise<unknown> = Promise.resolve();
  #response = { texts: [] as string[], calledTool: false };
  /** For each response that Codex has yet to report, whether the proxy saw a tool call in it. */
  readonly #sawCall: boolean[] = [];
  #unanswered = false;
  /** Set where the proxy or the host knows better than Codex why the turn fails. */
  #verdict: PassEnd | undefined;

  constructor(parts: PassParts) {
    this.#parts = parts;
  }

  /** Settles once Codex has every steer so far. */
  get steered(): Promise<unknown> {
    return this.#steering;
  }

  async run(delivery: Delivery | null, model: string): Promise<PassEnd> {
    const { thread, position, trace } = this.#parts;
    if (delivery) {
      this.#track(delivery);
      trace.add({ kind: 'input' }, delivery.text);
    }
    const { status, error } = await thread.run(delivery, { model });
    position.recallUnread();
    for (const { step } of this.#underWay.values()) step?.end();
    this.#underWay.clear();
    if (status === 'completed') return this.#unanswered ? 'unfinished' : 'finished';
    return (
      this.#verdict ??
      (status === 'failed' ? { class: 'transient', message: error ?? 'The turn failed.' } : 'unfinished')
    );
  }

  steer(delivery: Delivery): void {
    this.#track(delivery, this.#parts.trace.begin({ kind: 'steer', consumed: false }, delivery.text));
    this.#steering = this.#steering.then(() => this.#underWay.has(delivery.id) && this.#parts.thread.steer(delivery));
  }

  /** Says why the turn is about to fail; nothing, once another request has made that good. */
  expect(verdict: PassEnd | undefined): void {
    this.#verdict = verdict;
  }

  /** The proxy has relayed a whole response. Codex reports no call that it turns away itself, as of an unknown tool. */
  relayed(sawCall: boolean): void {
    this.#sawCall.push(sawCall);
  }

  abort(failure: Failure): void {
    this.#verdict = failure;
    this.#parts.thread.interrupt();
  }

  onEvent(event: ThreadEvent): void {
    if (event.type === 'echo') this.#echoed(event.clientId);
    else if (event.type === 'block' && event.block === 'text') this.#response.texts.push(event.text);
    else if (event.type === 'called' || event.type === 'delegation') this.#response.calledTool = true;
    else if (event.type === 'responded') this.#responded();
  }

  #track(delivery: Delivery, step?: OpenStep): void {
    this.#parts.position.send(delivery.id, delivery.through);
    this.#underWay.set(delivery.id, { delivery, step });
  }

  #echoed(id: string): void {
    const input = this.#underWay.get(id);
    if (!input) return;
    this.#underWay.delete(id);
    this.#unanswered = true;
    input.step?.end({ consumed: true });
    this.#parts.position.echo(id);
    this.#parts.onRead(input.delivery);
  }

  #responded(): void {
    const { texts, calledTool } = this.#response;
    this.#response = { texts: [], calledTool: false };
    this.#unanswered = false;
    if (this.#sawCall.shift() || calledTool) this.#parts.voice.preview.clear();
    else this.#parts.voice.answer(texts.join('\n\n'));
  }
}
