import type { Agent } from '../contract/agent.ts';
import type { Ending } from '../contract/journal.ts';
import type { SeatView } from '../contract/rooms.ts';
import { findMember, requireMember, reserve } from '../room/state.ts';
import { projectNotes, requireFolder } from '../workspace/folder.ts';
import { knowsPatches } from '../workspace/tools/apply-patch.ts';
import type { Bench } from '../workspace/workspaces.ts';
import { Activation, type Equipment } from './activation.ts';
import { instructionsFor } from './instructions.ts';
import { ROOM_TOOLS, SEATING_TOOLS, say } from './room-tools.ts';
import { SeatThread } from './seat-thread.ts';
import type { Table } from './table.ts';

const UNLOAD_AFTER_MS = 10 * 60_000;

/** Makes one seat do what the room's state says of it: runs its activations, one at a time, and cuts them. */
export class Driver {
  readonly #table: Table;
  readonly #name: string;
  readonly #thread: SeatThread;
  #activation: Activation | undefined;
  #finished: Promise<void> = Promise.resolve();
  #bench: { bench: Bench; made: string } | undefined;
  #idle: NodeJS.Timeout | undefined;
  #closed = false;

  constructor(table: Table, name: string) {
    this.#table = table;
    this.#name = name;
    this.#thread = new SeatThread(table, name, true);
  }

  get status(): Pick<SeatView, 'state' | 'failure'> | undefined {
    return this.#activation?.status;
  }

  /** `ending` is how the room ended this seat's activation, where it just did. */
  sync(ending: Ending = 'cut'): void {
    const wanted = findMember(this.#table.state, this.#name)?.activation;
    if (this.#activation && this.#activation.id === wanted?.id) this.#activation.roomChanged();
    else if (this.#activation) this.#activation.cut(ending);
    else if (wanted && !this.#closed) this.#finished = this.#run(wanted.id, wanted.summarizes !== undefined);
  }

  /** Loads an idle seat's thread while a teammate works, so that a message to it need not wait for that. */
  async prepare(): Promise<void> {
    if (this.#activation || this.#closed || this.#thread.thread?.alive) return;
    this.#unloadLater();
    try {
      await this.#thread.prepare(this.#forWork());
    } catch {
      // Its first pass meets the same fault, and reports it.
    }
  }

  cancelCommands(): void {
    this.#bench?.bench.cancelCommands();
  }

  forgetThread(why: string): void {
    this.#thread.discard(why);
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.cancelCommands();
    this.#activation?.cut('interrupted');
    await this.#finished;
    clearTimeout(this.#idle);
    await this.#thread.close();
  }

  async #run(id: number, summarizes: boolean): Promise<void> {
    clearTimeout(this.#idle);
    // A summary has only `say`, and a thread's tools are fixed.
    const thread = summarizes ? new SeatThread(this.#table, this.#name, false) : this.#thread;
    this.#activation = new Activation(id, this.#table, thread, () =>
      summarizes ? this.#forSummary() : this.#forWork(),
    );
    // The commit that woke the seat has yet to return.
    await Promise.resolve();
    await this.#activation.run();
    this.#activation = undefined;
    if (summarizes) void thread.close();
    this.#unloadLater();
    this.sync();
    this.#table.seatChanged();
  }

  #unloadLater(): void {
    clearTimeout(this.#idle);
    this.#idle = setTimeout(() => this.#thread.unload(), UNLOAD_AFTER_MS).unref();
  }

  get #agent(): Agent {
    return requireMember(this.#table.state, this.#name).agent;
  }

  #forSummary(): Equipment {
    const agent = { ...this.#agent, delegate: false };
    return { agent, instructions: instructionsFor(agent, ''), tools: [say], subagentTools: [], running: [] };
  }

  #forWork(): Equipment {
    const { state } = this.#table;
    const agent = this.#agent;
    const root = requireFolder(state.settings.workspace);
    const bench = this.#benchFor(root, agent);
    const { plain, patching } = bench.tools;
    const choices = (knowsPatches(agent.model) ? [patching, plain] : [plain, patching]).flatMap((subagentTools) =>
      (reserve(state).length > 0 ? [SEATING_TOOLS] : [[], SEATING_TOOLS]).map((seating) => ({
        tools: [...ROOM_TOOLS, ...subagentTools, ...seating],
        subagentTools,
      })),
    );
    // A thread's tools are fixed, and neither a new model nor an emptied reserve is worth losing the thread for.
    const { kept } = this.#thread;
    const [best] = choices as [(typeof choices)[number]];
    const choice =
      (kept && choices.find(({ tools }) => this.#thread.digestOf({ agent, tools }) === kept.tools)) ?? best;
    return { agent, instructions: instructionsFor(agent, projectNotes(root)), ...choice, running: bench.running() };
  }

  #benchFor(root: string, { access }: Agent): Bench {
    const made = JSON.stringify([root, access]);
    if (this.#bench?.made === made) return this.#bench.bench;
    this.cancelCommands();
    const table = this.#table;
    const bench = table.parts.workspaces.bench({
      room: table.id,
      seat: this.#name,
      root,
      access,
      readPaths: () => table.state.settings.readPaths,
      onCommandEnd: (text) => table.notify(text, [this.#name]),
    });
    this.#bench = { bench, made };
    return bench;
  }
}
