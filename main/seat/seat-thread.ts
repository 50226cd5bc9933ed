import { RpcError } from '../codex/app-server.ts';
import { Thread } from '../codex/thread.ts';
import type { ThreadListener } from '../codex/thread-switchboard.ts';
import type { Agent } from '../contract/agent.ts';
import type { SeatCaller } from '../proxy/caller.ts';
import { seatSurface } from '../proxy/policy/codex-config.ts';
import { digestOf } from '../store/journal.ts';
import { dropThread, type KeptThread, keepThread, keptThread } from '../store/threads.ts';
import { ROOM_TOOLS, SEATING_TOOLS, type SeatTool } from './room-tools.ts';
import type { Table } from './table.ts';
import { specOf } from './tool-calls.ts';
import type { Trace } from './trace.ts';

/** A history this close to a model's window cannot even be compacted by that model. */
const FITS = 0.85;

/** Hears a thread from both ends: from Codex, and from the proxy. */
export type ThreadOwner = ThreadListener & Pick<SeatCaller, 'admit' | 'onRequest' | 'onRefused' | 'onArguments'>;

export interface Setup {
  agent: Agent;
  instructions: string;
  tools: readonly SeatTool[];
}

interface Loaded {
  thread: Thread;
  options: string;
  resumed: boolean;
  warnings: string[];
  /** A pass has run on it since it was loaded. */
  used: boolean;
}

/** A seat's Codex thread over its whole life: started, reloaded with new options, resumed after a restart, replaced. */
export class SeatThread {
  owner: ThreadOwner | undefined;
  /** Absent until a thread holds the room's view. */
  kept: KeptThread | undefined;
  readonly #table: Table;
  readonly #seat: string;
  readonly #lasting: boolean;
  readonly #token: { token: string; release(): void };
  #setup: Setup | undefined;
  #loaded: Loaded | undefined;
  #loading: Promise<unknown> = Promise.resolve();
  #unloading: Promise<unknown> = Promise.resolve();
  #whyAfresh: string | undefined;
  readonly #discarded: string[] = [];

  /** A thread that is not `lasting` leaves nothing behind. */
  constructor(table: Table, seat: string, lasting: boolean) {
    this.#table = table;
    this.#seat = seat;
    this.#lasting = lasting;
    this.kept = lasting ? keptThread(table.parts.database, table.id, seat) : undefined;
    const setup = () => this.#setup;
    this.#token = table.parts.proxy.register({
      room: table.id,
      seat,
      get tools() {
        return setup()?.tools.map(({ name }) => name) ?? [];
      },
      roomTools: [...ROOM_TOOLS, ...SEATING_TOOLS].map(({ name }) => name),
      get mayDelegate() {
        return setup()?.agent.delegate ?? false;
      },
      admit: (request) => this.#requireOwner().admit(request),
      onRequest: (row) => this.owner?.onRequest(row),
      onRefused: (threadId, message) => this.owner?.onRefused(threadId, message),
      onArguments: (threadId, call, delta) => this.owner?.onArguments(threadId, call, delta),
    });
  }

  get thread(): Thread | undefined {
    return this.#loaded?.thread;
  }

  /** What Codex fixes for a thread's life: its tools, and which set of collaboration tools joins them. */
  digestOf({ agent, tools }: Pick<Setup, 'agent' | 'tools'>): string {
    const { settings } = this.#table.parts;
    return digestOf([tools.map(specOf), agent.delegate && seatSurface(settings.config, settings.model(agent.model))]);
  }

  /** The thread for a pass. Its first pass tells the trace how it came about. */
  async open(setup: Setup, trace: Trace): Promise<Thread> {
    const loaded = await this.prepare(setup);
    const { thread, resumed, warnings } = loaded;
    if (loaded.used) return thread;
    loaded.used = true;
    if (this.#whyAfresh) trace.notice('info', `${this.#seat} starts afresh from the room's record. ${this.#whyAfresh}`);
    this.#whyAfresh = undefined;
    for (const warning of warnings) trace.notice('warning', warning);
    trace.add({ kind: 'thread', threadId: thread.id, resumed, tools: setup.tools.map(({ name }) => name) });
    return thread;
  }

  /** Has Codex load the thread, where it is not loaded with these options already. */
  prepare(setup: Setup): Promise<Loaded> {
    const loading = this.#loading.then(() => this.#load(setup));
    this.#loading = loading.catch(() => {});
    return loading;
  }

  async #load(setup: Setup): Promise<Loaded> {
    const { codex, settings } = this.#table.parts;
    const { agent, instructions, tools } = setup;
    const delegation = agent.delegate ? { maxChildren: this.#table.budgets.subagentsAtOnce } : null;
    const params = {
      ...(await codex.threadOptions({ ...agent, token: this.#token.token, delegation })),
      baseInstructions: instructions,
      dynamicTools: tools.map(specOf),
      ephemeral: !this.#lasting,
    };
    if (this.kept && this.kept.tools !== this.digestOf(setup)) this.discard('Its tools changed.');
    if (
      this.kept &&
      this.kept.model !== agent.model &&
      this.kept.used > FITS * settings.model(agent.model).contextWindow
    ) {
      this.discard(`Its history does not fit ${agent.model}.`);
    }
    const options = JSON.stringify(params);
    const loaded = this.#loaded;
    const holdsWhatItShould = this.kept || (loaded && !loaded.used && !loaded.resumed);
    // A reload would end the sub-agents, so new options wait for them.
    const optionsHold = loaded?.options === options || loaded?.thread.hasRunningChildren;
    if (loaded?.thread.alive && holdsWhatItShould && optionsHold) return loaded;

    await this.unload();
    this.#setup = setup;
    const server = await codex.server();
    const listener: ThreadListener = {
      onEvent: (threadId, event) => this.owner?.onEvent(threadId, event),
      onToolCall: (call) => this.#requireOwner().onToolCall(call),
    };
    const resumed =
      this.kept &&
      (await Thread.resume(server, this.kept.id, params, listener).catch((error) => {
        if (!(error instanceof RpcError)) throw error;
        this.discard('Codex no longer has its thread.');
      }));
    const thread = resumed ?? (await Thread.start(server, params, listener));
    this.#loaded = { thread, options, resumed: thread === resumed, warnings: server.warnings, used: false };
    void this.#eraseDiscarded();
    return this.#loaded;
  }

  /** Notes what the loaded thread now holds. The first `briefing` marks that it has read the view. */
  remember(change: { briefing: string } | { used: number }): void {
    const { thread } = this;
    const setup = this.#setup;
    if (!thread || !setup || this.#whyAfresh || !(this.kept || 'briefing' in change)) return;
    const { model } = setup.agent;
    this.kept = {
      id: thread.id,
      briefing: '',
      used: 0,
      ...this.kept,
      ...change,
      model,
      tools: this.kept?.tools ?? this.digestOf(setup),
    };
    if (this.#lasting) keepThread(this.#table.parts.database, this.#table.id, this.#seat, this.kept);
  }

  /** The next pass starts a fresh thread. */
  discard(why: string): void {
    if (this.kept) this.#discarded.push(this.kept.id);
    this.kept = undefined;
    this.#whyAfresh = why;
    if (this.#lasting) dropThread(this.#table.parts.database, this.#table.id, this.#seat);
  }

  /** Frees Codex's memory. The next `open` resumes. */
  async unload(): Promise<void> {
    const { thread } = this;
    this.#loaded = undefined;
    thread?.interrupt();
    this.#unloading = Promise.all([this.#unloading, thread?.close()]).then(() => {});
    await this.#unloading;
  }

  async close(): Promise<void> {
    this.#token.release();
    await this.#loading;
    await this.unload();
    await this.#eraseDiscarded();
  }

  async #eraseDiscarded(): Promise<void> {
    for (const id of this.#discarded.splice(0)) await Thread.erase(this.#table.parts.codex, id);
  }

  #requireOwner(): ThreadOwner {
    if (!this.owner) throw new Error('This seat is not at work.');
    return this.owner;
  }
}
