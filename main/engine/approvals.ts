import { randomUUID } from 'node:crypto';
import { Refusal } from '../contract/refusal.ts';
import type { Approval } from '../contract/rooms.ts';

/** The questions that a room's tools wait on. None outlives its activation, so none is stored. */
export class Approvals {
  readonly #waiting = new Map<string, { approval: Approval; settle(granted: boolean): void }>();
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  get list(): Approval[] {
    return [...this.#waiting.values()].map(({ approval }) => approval);
  }

  ask(request: Omit<Approval, 'id'>, signal: AbortSignal): Promise<boolean> {
    if (signal.aborted) return Promise.resolve(false);
    return new Promise((resolve) => {
      const id = randomUUID();
      const refuse = () => settle(false);
      const settle = (granted: boolean) => {
        signal.removeEventListener('abort', refuse);
        this.#waiting.delete(id);
        resolve(granted);
        this.#onChange();
      };
      signal.addEventListener('abort', refuse);
      this.#waiting.set(id, { approval: { id, ...request }, settle });
      this.#onChange();
    });
  }

  require(id: string): Approval {
    const waiting = this.#waiting.get(id);
    if (!waiting)
      throw new Refusal('No such approval is waiting. It may have been answered or withdrawn: look at the room again.');
    return waiting.approval;
  }

  settle(granted: boolean, which: (approval: Approval) => boolean): void {
    for (const { approval, settle } of [...this.#waiting.values()]) if (which(approval)) settle(granted);
  }
}
