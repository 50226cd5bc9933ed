import type { Agent } from '../contract/agent.ts';
import type { ChangesEvent } from '../contract/changes.ts';
import type { Database } from '../store/database.ts';
import type { Command } from './command.ts';
import { Fence } from './fence.ts';
import { Files } from './files.ts';
import type { Sandbox, SandboxOptions } from './sandbox/sandbox.ts';
import { Shell } from './shell.ts';
import type { Tool } from './tool.ts';
import { applyPatchTool } from './tools/apply-patch.ts';
import { commandTools } from './tools/commands.ts';
import { composeTool } from './tools/compose.ts';
import { editTool } from './tools/edit.ts';
import { readTool } from './tools/read.ts';
import { searchTool } from './tools/search.ts';
import { writeTool } from './tools/write.ts';
import type { Checkpoints, CheckpointsOptions } from './undo/checkpoints.ts';
import { SnapshotStore } from './undo/snapshot-store.ts';

interface WorkspacesOptions extends SandboxOptions, Pick<CheckpointsOptions, 'limits'> {
  database: Database;
  emit(event: ChangesEvent): void;
}

interface BenchOptions {
  room: string;
  seat: string;
  root: string;
  access: Agent['access'];
  readPaths(): string[];
  /** A command has ended that nobody cancelled, and no tool result has reported. */
  onCommandEnd(text: string): void;
}

/** One seat's tools, with what it has read and the commands that it runs. */
export interface Bench {
  /** `patching` adds `apply_patch`, for the models that were trained on it. */
  readonly tools: { plain: Tool[]; patching: Tool[] };
  /** A line for each running command. */
  running(): string[];
  cancelCommands(): void;
}

/** Every room's folder: its tools, its sandbox and its checkpoints. The last two load when first needed. */
export class Workspaces {
  readonly #options: WorkspacesOptions;
  readonly #lastWriters = new Map<string, symbol>();
  /** The running commands, each with its room. */
  readonly #commands = new Map<Command, string>();
  #checkpoints: Promise<Checkpoints> | undefined;
  #sandbox: Promise<Sandbox> | undefined;
  #closed = false;

  constructor(options: WorkspacesOptions) {
    this.#options = options;
    // The sooner after a crash its changes are found, the fewer of the person's are among them.
    if (SnapshotStore.interruptedWriters(options.database).length > 0) void this.checkpoints();
  }

  fence(root: string): Fence {
    return new Fence(root, this.#options.home, this.#options.env);
  }

  checkpoints(): Promise<Checkpoints> {
    this.#checkpoints ??= import('./undo/checkpoints.ts').then(async ({ Checkpoints }) => {
      const checkpoints = new Checkpoints({ ...this.#options, fence: (root) => this.fence(root) });
      await checkpoints.recover();
      return checkpoints;
    });
    return this.#checkpoints;
  }

  sandbox(): Promise<Sandbox> {
    this.#sandbox ??= import('./sandbox/sandbox.ts').then(({ Sandbox }) => new Sandbox(this.#options));
    return this.#sandbox;
  }

  bench({ room, seat, root, access, readPaths, onCommandEnd }: BenchOptions): Bench {
    const fence = this.fence(root);
    const writable = access === 'write';
    const author = { room, seat, root: fence.root };
    const checkpoints = async () => {
      const loaded = await this.checkpoints();
      await loaded.restored();
      return loaded;
    };
    const files = new Files({ fence, author, lastWriters: this.#lastWriters, checkpoints });
    const shell = new Shell({
      room,
      fence,
      writable,
      readPaths,
      onCommandEnd,
      sandbox: () => this.sandbox(),
      watch: async (exchange, line) => (await checkpoints()).watchCommand({ ...author, exchange }, line),
      own: (command) => {
        this.#commands.set(command, room);
        void command.ended.then(() => this.#commands.delete(command));
        if (this.#closed) command.cancel();
      },
    });
    const toolsWith = (patching: Tool[]) => {
      const writing = writable ? [writeTool(files), editTool(files), ...patching] : [];
      const tools = [readTool(files), searchTool(fence), ...writing, ...commandTools(shell, writable)];
      return [...tools, composeTool(tools.map(({ name }) => name))];
    };
    return {
      tools: { plain: toolsWith([]), patching: toolsWith([applyPatchTool(files)]) },
      running: () => shell.running.map(({ summary }) => summary),
      cancelCommands() {
        for (const command of shell.running) command.cancel();
      },
    };
  }

  async closeExchange(key: { room: string; exchange: number }): Promise<void> {
    // What a command wrote as Stop was killing it still belongs to this exchange.
    await this.#cancel((command, room) => room === key.room && command.cancelled);
    await (await this.#checkpoints)?.closeExchange(key);
  }

  /** Ends a deleted room's commands, and drops its checkpoints and temporary files. */
  async forget(room: string): Promise<void> {
    await this.#cancel((_, owner) => owner === room);
    const [checkpoints, sandbox] = await Promise.all([this.checkpoints(), this.#sandbox]);
    await checkpoints.restored();
    checkpoints.forget(room);
    await sandbox?.forget(room);
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#cancel(() => true);
    await (await this.#checkpoints)?.close();
  }

  async #cancel(wanted: (command: Command, room: string) => boolean): Promise<void> {
    const commands = [...this.#commands].filter((entry) => wanted(...entry)).map(([command]) => command);
    for (const command of commands) command.cancel();
    await Promise.all(commands.map(({ ended }) => ended));
  }
}
