import { parse } from 'partial-json';
import type { RoomEvent } from '../contract/rooms.ts';

const EVERY_MS = 100;

type Draft = Extract<RoomEvent, { type: 'preview' }>['preview'];

/** Shows a message while its seat is still writing it. */
export class Preview {
  readonly #show: (draft: Draft) => void;
  #read: (() => Draft) | undefined;
  #say = { id: '', json: '' };
  #timer: NodeJS.Timeout | undefined;
  #shown = false;

  constructor(show: (draft: Draft) => void) {
    this.#show = show;
  }

  answer(to: string, text: string): void {
    this.#schedule(() => ({ to: [to], text }));
  }

  sayArguments(id: string, delta: string): void {
    if (this.#say.id !== id) this.#say = { id, json: '' };
    const say = this.#say;
    say.json += delta;
    this.#schedule(() => draftOf(say.json));
  }

  clear(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#shown) this.#show(null);
    this.#shown = false;
  }

  #schedule(read: () => Draft): void {
    this.#read = read;
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      const draft = this.#read?.();
      if (!draft?.text.trim()) return;
      this.#shown = true;
      this.#show(draft);
    }, EVERY_MS);
  }
}

function draftOf(json: string): Draft {
  try {
    const { to, text } = parse(json);
    return typeof text === 'string' ? { to: [to].flat().filter((name) => typeof name === 'string'), text } : null;
  } catch {
    // Not JSON: the call itself will tell the model so.
    return null;
  }
}
