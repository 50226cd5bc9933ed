import { PERSON } from '../contract/agent.ts';
import { isMessage, MAX_MESSAGE_BYTES, textOf } from '../contract/journal.ts';
import { Refusal } from '../contract/refusal.ts';
import { answerGoesTo } from '../room/attention.ts';
import type { RoomCommand } from '../room/kernel.ts';
import { type Answer, Missed, type Say } from '../room/speech.ts';
import { requireActivation } from '../room/state.ts';
import { Preview } from './preview.ts';
import type { Table } from './table.ts';
import type { Trace } from './trace.ts';

type Speech = Omit<Say, 'activation'>;

const gist = (text: string) => text.trim().replace(/\s+/g, ' ').toLowerCase();

function withinLimit(text: string): string {
  if (Buffer.byteLength(text) <= MAX_MESSAGE_BYTES) return text;
  return `${Buffer.from(text).toString('utf8', 0, MAX_MESSAGE_BYTES - 100)}\n\n(The rest is in the trace.)`;
}

/** What a seat's next words depend on. It outlasts an activation that leaves its work unfinished. */
export interface VoiceMemory {
  /** Answers that the journal has yet to take, as on a full disk. */
  unwritten: Omit<Answer, 'activation'>[];
  /** The say that was last missed, for the seat to confirm. */
  missed?: Speech;
  lastSaid?: string;
  /** The say that the seat has done nothing since. */
  ownSay?: Speech;
}

/** How one activation's words reach the room: by `say`, or as the plain text that ends a response. */
export class Voice {
  readonly preview: Preview;
  readonly #table: Table;
  readonly #activation: number;
  readonly #trace: Trace;
  readonly #memory: VoiceMemory;

  constructor(table: Table, activation: number, trace: Trace, memory: VoiceMemory) {
    this.#memory = memory;
    this.#table = table;
    this.#activation = activation;
    this.#trace = trace;
    const seat = this.#seat.agent.name;
    this.preview = new Preview((preview) => table.parts.emit({ type: 'preview', room: table.id, seat, preview }));
  }

  get missed(): Speech | undefined {
    return this.#memory.missed;
  }

  /** Where plain text would go now, or null for the trace alone. */
  get listener(): string | null {
    const seat = this.#seat;
    if (seat.activation.summarizes) return this.#memory.lastSaid === undefined ? PERSON : null;
    return answerGoesTo(this.#table.state, seat, this.#memory.ownSay !== undefined);
  }

  get #seat() {
    return requireActivation(this.#table.state, this.#activation);
  }

  /** Gives the new seq, or throws `Missed`. */
  say(speech: Speech, key: string): number {
    this.preview.clear();
    if (this.#seat.activation.summarizes && this.#memory.lastSaid !== undefined)
      throw new Refusal('The summary is written.');
    try {
      const seq = this.#commit({ type: 'say', activation: this.#activation, ...speech }, key) ?? 0;
      this.#memory.missed = undefined;
      this.#memory.ownSay = speech;
      return seq;
    } catch (error) {
      if (error instanceof Missed) {
        this.#memory.missed = speech;
        this.#trace.add({ kind: 'room', seq: null }, `Missed. ${error.message}`);
      }
      throw error;
    }
  }

  /** Offers the text that ended a response with no tool call. */
  answer(text: string): void {
    const to = this.listener;
    if (to && text.trim() !== '' && gist(text) !== this.#memory.lastSaid) {
      // "I will wait for your choice" must not take the place of the question before it.
      const asks = this.#memory.ownSay?.asks;
      this.#memory.unwritten.push({ to, text: withinLimit(text.trim()), asks });
    }
    this.preview.clear();
    this.#writeAnswers();
  }

  /** Writes down what the seat has read, which lands the answers that were held for that. */
  caughtUp(through: number): void {
    this.#writeAnswers();
    this.#commit({ type: 'read', activation: this.#activation, through });
  }

  /** The seat has read something new, so its next words are neither a repeat nor a sign-off. */
  heard(): void {
    this.#memory.lastSaid = undefined;
    this.#memory.ownSay = undefined;
  }

  /** The seat went on working, so its next words are no sign-off. */
  worked(): void {
    this.#memory.ownSay = undefined;
  }

  #writeAnswers(): void {
    for (const answer of [...this.#memory.unwritten]) {
      this.#commit({ type: 'answer', activation: this.#activation, ...answer });
      this.#memory.unwritten.shift();
    }
  }

  /** Notes each message that the command made, and gives the seq of the first. */
  #commit(command: RoomCommand, key?: string): number | undefined {
    const { entries, message } = this.#table.commit([command], key);
    for (const said of entries.filter(isMessage)) {
      this.#memory.lastSaid = gist(textOf(said));
      const readers = 'to' in said && said.to ? ` to ${said.to.join(', ')}` : '';
      this.#trace.add({ kind: 'room', seq: said.seq }, `Said #${said.seq}${readers}`);
    }
    return message?.seq;
  }
}
