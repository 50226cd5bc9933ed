import type { Agent } from '../contract/agent.ts';
import type { ChangesEvent } from '../contract/changes.ts';
import type { Database } from '../store/database.ts';
import { Fence } from './fence.ts';
import { Files } from './files.ts';
import type { Tool } from './tool.ts';
import { editTool } from './tools/edit.ts';
import { readTool } from './tools/read.ts';
import { searchTool } from './tools/search.ts';
import { writeTool } from './tools/write.ts';

export interface WorkspacesOptions {
  /** The data folder. */
  home: string;
  env: NodeJS.ProcessEnv;
  database: Database;
  codex?: unknown;
  emit(event: ChangesEvent): void;
}

export interface BenchOptions {
  room: string;
  seat: string;
  root: string;
  access: Agent['access'];
  model: string;
  readPaths(): string[];
  /** A command has ended that nobody cancelled, and no tool result has reported. */
  onCommandEnd(text: string): void;
}

/** One seat's tools, with what it has read and the commands that it runs. */
export interface Bench {
  readonly tools: Tool[];
  /** A line for each running command. */
  running(): string[];
  cancelCommands(): void;
}

export class Workspaces {
  readonly #options: WorkspacesOptions;
  readonly #lastWriters = new Map<string, symbol>();

  constructor(options: WorkspacesOptions) {
    this.#options = options;
  }

  fence(root: string): Fence {
    return new Fence(root, this.#options.home, this.#options.env);
  }

  bench({ root, access }: BenchOptions): Bench {
    const fence = this.fence(root);
    const files = new Files({ fence, lastWriters: this.#lastWriters, undoably: (_exchange, _paths, write) => write() });
    const tools = [
      readTool(files),
      searchTool(fence),
      ...(access === 'write' ? [writeTool(files), editTool(files)] : []),
    ];
    return { tools, running: () => [], cancelCommands() {} };
  }

  async closeExchange(_exchange: { room: string; exchange: number; root: string }): Promise<void> {}

  forget(_room: string): void {}

  async close(): Promise<void> {}
}
