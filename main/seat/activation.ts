import { setTimeout as sleep } from 'node:timers/promises';
import type { Failure } from '../contract/failure.ts';
import type { Ending } from '../contract/journal.ts';
import type { SeatView } from '../contract/rooms.ts';
import { type Member, openExchange, requireActivation } from '../room/state.ts';
import { type Delivery, interruptedNote, nextInput, summaryInput } from './inputs.ts';
import { NOTES } from './instructions.ts';
import { hostFailure, Listener } from './listener.ts';
import { Pass, type PassEnd } from './pass.ts';
import { ReadPosition } from './read-position.ts';
import { Recovery } from './recovery.ts';
import type { SeatTool } from './room-tools.ts';
import type { SeatThread, Setup } from './seat-thread.ts';
import type { Table } from './table.ts';
import { Trace } from './trace.ts';
import { Voice, type VoiceMemory } from './voice.ts';

const WRITE_AGAIN_MS = 2_000;

/** What each thread's latest activation left for the one that takes up its work. */
const memories = new WeakMap<SeatThread, VoiceMemory>();

/** What a pass is made with. It is asked for anew each time, so a change applies from the next pass. */
export type Equipment = Setup & { subagentTools: readonly SeatTool[]; running: string[] };

interface Result {
  ending: Ending;
  failure?: Failure;
}

/** One attempt of a seat to respond: passes for as long as it owes anything, and a remedy for each that fails. */
export class Activation {
  status: Pick<SeatView, 'state' | 'failure'> = { state: 'thinking' };
  readonly #table: Table;
  readonly #thread: SeatThread;
  readonly #equip: () => Equipment;
  readonly #cut = new AbortController();
  readonly #recovery = new Recovery();
  readonly #trace: Trace;
  readonly #voice: Voice;
  readonly #listener: Listener;
  readonly #position: ReadPosition;
  #unfinished: boolean;
  #note: string | undefined;
  #share = 1;
  /** The goal and the roster as they were last sent. */
  #briefing = '';
  #wake: (() => void) | undefined;

  constructor(
    readonly id: number,
    table: Table,
    thread: SeatThread,
    equip: () => Equipment,
  ) {
    this.#table = table;
    this.#thread = thread;
    this.#equip = equip;
    const { agent, read, unfinished, activation } = this.#seat;
    const exchange = table.state.exchange?.number ?? 0;
    this.#unfinished = unfinished !== null || activation.summarizes !== undefined;
    this.#note = unfinished === 'interrupted' ? interruptedNote(table, this.#seat) : undefined;
    this.#position = new ReadPosition(read);
    this.#trace = new Trace(table.parts, table.id, exchange, agent);
    const memory = (unfinished && memories.get(thread)) || { unwritten: [] };
    memories.set(thread, memory);
    this.#voice = new Voice(table, id, this.#trace, memory);
    const scope = { table, activation: id, exchange, seat: agent.name, signal: this.#cut.signal };
    this.#listener = new Listener({ ...scope, voice: this.#voice, trace: this.#trace }, thread, {
      onState: (state) => this.#show({ state }),
      onProgress: () => this.#recovery.progressed(),
      onSubagentEnd: () => this.#wake?.(),
    });
  }

  get #seat() {
    return requireActivation(this.#table.state, this.id);
  }

  /** The context window to plan a view for. It shrinks each time that the provider finds one too large. */
  get #plannedWindow(): number {
    return this.#listener.contextWindow * this.#share;
  }

  async run(): Promise<void> {
    this.#thread.owner = this.#listener;
    const result = await this.#work().catch((error): Result => ({ ending: 'failed', failure: hostFailure(error) }));
    const { signal } = this.#cut;
    const { ending, failure }: Result = signal.aborted ? { ending: signal.reason } : result;
    this.#thread.thread?.interrupt();
    this.#listener.watchdog.stop();
    this.#voice.preview.clear();
    this.#trace.endAll();
    this.#trace.add({ kind: 'end', ending }, failure?.message);
    while (!signal.aborted) {
      try {
        // The commit ends the activation in the room, which cuts it here.
        this.#table.commit([{ type: 'end', activation: this.id, ending, failure }]);
      } catch (error) {
        this.#show({ state: 'retrying', failure: { ...hostFailure(error), retryAt: Date.now() + WRITE_AGAIN_MS } });
        await this.#nextChange(WRITE_AGAIN_MS);
      }
    }
    await this.#listener.drained();
  }

  cut(ending: Ending): void {
    this.#cut.abort(ending);
    this.#voice.preview.clear();
    this.#thread.thread?.interrupt();
    this.#wake?.();
  }

  /** The room has changed: steers the running pass with whatever newly concerns the seat. */
  roomChanged(): void {
    this.#wake?.();
    const seat = this.#seat;
    const { pass } = this.#listener;
    const through = this.#position.sent;
    if (!pass || seat.activation.summarizes || !seat.owed.some((seq) => seq > through)) return;
    const delivery = this.#input(seat, { through, briefing: this.#briefing }, []);
    if (delivery) pass.steer(delivery);
  }

  async #work(): Promise<Result> {
    while (!this.#cut.signal.aborted) {
      const summarizes = this.#seat.activation.summarizes !== undefined;
      const news = this.#listener.subagents.takeNews().join('\n\n');
      if (news) this.#table.notify(news, [this.#seat.agent.name]);
      const owes = this.#unfinished || (!summarizes && this.#seat.owed.length > 0);
      const paused = !summarizes && openExchange(this.#table.state)?.pause;
      if (!owes || paused) {
        if (!this.#thread.thread?.hasRunningChildren) return { ending: owes ? 'paused' : 'done' };
        this.#show({ state: 'waiting' });
        await this.#nextChange();
        continue;
      }
      const end = await this.#pass().catch(hostFailure);
      this.#unfinished = end !== 'finished';
      if (end === 'unfinished' && summarizes) return { ending: 'paused' };
      const failure =
        typeof end === 'string' || this.#cut.signal.aborted ? undefined : await this.#remedy(end, summarizes);
      if (failure) return { ending: 'failed', failure };
    }
    return { ending: 'cut' };
  }

  async #pass(): Promise<PassEnd> {
    this.#show({ state: 'thinking' });
    const equipment = this.#equip();
    const { model, effort } = equipment.agent;
    const listener = this.#listener;
    listener.tools = { seat: equipment.tools, subagent: equipment.subagentTools };
    listener.contextWindow = this.#table.parts.settings.model(model).contextWindow;
    const thread = await this.#thread.open(equipment, this.#trace);
    const seat = this.#seat;
    const { kept } = this.#thread;
    const range = seat.activation.summarizes;
    if (!range) this.#voice.caughtUp(this.#position.read);
    this.#briefing = kept?.briefing ?? '';
    const holds = kept && { through: this.#position.read, briefing: kept.briefing };
    const note = !kept && this.#unfinished && seat.read > 0 ? NOTES.afresh : this.#note;
    const delivery = range
      ? summaryInput(this.#table, range, this.#plannedWindow)
      : this.#input(seat, holds, equipment.running, note);

    const pass = new Pass({
      thread,
      position: this.#position,
      trace: this.#trace,
      voice: this.#voice,
      onRead: ({ briefing }) => {
        if (range) return;
        this.#note = undefined;
        this.#thread.remember({ briefing });
        this.#voice.heard();
        this.#voice.caughtUp(this.#position.read);
      },
    });
    listener.pass = pass;
    this.#trace.add({ kind: 'pass', model, effort });
    const end = await pass.run(delivery, model);
    listener.pass = undefined;
    this.#voice.preview.clear();
    if (!thread.alive) this.#note = interruptedNote(this.#table, this.#seat);
    return end;
  }

  #input(
    seat: Member,
    holds: { through: number; briefing: string } | undefined,
    running: string[],
    note?: string,
  ): Delivery | null {
    const delivery = nextInput(this.#table, seat, { holds, note, running, contextWindow: this.#plannedWindow });
    if (delivery) this.#briefing = delivery.briefing;
    return delivery;
  }

  /** Gives the failure back where the activation is to be given up. */
  async #remedy(failure: Failure, summarizes: boolean): Promise<Failure | undefined> {
    const remedy = this.#recovery.after(failure, {
      now: Date.now(),
      slept: this.#listener.watchdog.slept,
      random: Math.random(),
    });
    if (remedy.do === 'give-up') return remedy.failure;
    if (remedy.do === 'pause' && summarizes) return failure;
    this.#trace.notice('warning', failure.message);
    if (remedy.do === 'pause') this.#table.commit([{ type: 'pause', pause: remedy.pause }]);
    if (remedy.do === 'go-on') this.#note = NOTES.outputLimit;
    if (remedy.do === 'restart') {
      this.#share = remedy.share;
      this.#thread.discard('Its context was full.');
    }
    if (remedy.do === 'retry') {
      this.#show({ state: 'retrying', failure: { ...failure, retryAt: remedy.at } });
      const { model } = this.#seat.agent;
      const worthWaiting = () =>
        !this.#cut.signal.aborted && !openExchange(this.#table.state)?.pause && this.#seat.agent.model === model;
      while (Date.now() < remedy.at && worthWaiting()) await this.#nextChange(remedy.at - Date.now());
    }
    return undefined;
  }

  /** Waits for the room or a sub-agent to change, and looks again after a minute at the latest. */
  async #nextChange(ms = Number.POSITIVE_INFINITY): Promise<void> {
    const changed = new AbortController();
    this.#wake = () => changed.abort();
    await sleep(Math.min(ms, 60_000), undefined, { signal: changed.signal }).catch(() => {});
  }

  #show(status: Activation['status']): void {
    if (status.state === this.status.state && status.failure === this.status.failure) return;
    this.status = status;
    this.#table.seatChanged();
  }
}
