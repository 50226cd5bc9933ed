import type { Grant } from '../contract/journal.ts';
import { Refusal } from '../contract/refusal.ts';
import { Command } from './command.ts';
import type { Fence } from './fence.ts';
import type { Sandbox } from './sandbox/sandbox.ts';
import type { ToolContext } from './tool.ts';
import type { CommandWatch } from './undo/checkpoints.ts';

const MAX_RUNNING = 4;
const MAX_REMEMBERED = 16;

const NEEDS: Record<Grant, string> = {
  network: 'Network access',
  git: 'Writing .git',
  unsandboxed: 'No sandbox works on this system, so each command',
};

interface ShellOptions {
  room: string;
  fence: Fence;
  writable: boolean;
  sandbox(): Promise<Sandbox>;
  readPaths(): string[];
  watch(exchange: number, line: string): Promise<CommandWatch>;
  onCommandEnd(text: string): void;
  /** Takes charge of ending it with the app. */
  own(command: Command): void;
}

interface CommandRequest {
  command: string;
  timeoutSeconds: number;
  network: boolean;
  git: boolean;
  reason: string;
}

/** One seat's commands. */
export class Shell {
  readonly #options: ShellOptions;
  readonly #commands = new Map<number, Command>();
  #handles = 0;
  #starting = 0;

  constructor(options: ShellOptions) {
    this.#options = options;
  }

  get all(): Command[] {
    return [...this.#commands.values()];
  }

  get running(): Command[] {
    return this.all.filter((command) => command.running);
  }

  find(handle: number): Command {
    const command = this.#commands.get(handle);
    if (!command) throw new Refusal(`You have no command ${handle}. Use ps to list yours.`);
    return command;
  }

  async start(request: CommandRequest, context: ToolContext): Promise<Command> {
    if (this.running.length + this.#starting >= MAX_RUNNING) {
      throw new Refusal(
        `${MAX_RUNNING} of your commands are running, which is the limit. Wait for one, or cancel one.`,
      );
    }
    this.#starting++;
    try {
      return await this.#launch(request, context);
    } finally {
      this.#starting--;
    }
  }

  async #launch(request: CommandRequest, context: ToolContext): Promise<Command> {
    const { room, fence, writable, readPaths, onCommandEnd } = this.#options;
    const { command: line, timeoutSeconds, network, git } = request;
    fence.locate('.');
    if (git && !writable) throw new Refusal('Your access is read-only, so you cannot write .git. Ask a seat that can.');
    const sandbox = await this.#options.sandbox();
    const confined = (await sandbox.kind()) !== undefined;
    const grants: Grant[] = confined
      ? (['network', 'git'] as const).filter((grant) => request[grant])
      : ['unsandboxed'];
    for (const grant of grants) {
      if (await context.approve({ grant, subject: line, reason: request.reason })) continue;
      throw new Refusal(
        `${NEEDS[grant]} needs the person's approval, which was not given. Go on without it, or tell them why you cannot.`,
      );
    }

    const watch = writable || !confined ? await this.#options.watch(context.exchange, line) : undefined;
    let release = () => {};
    try {
      const gitPaths = watch?.gitPaths ?? [];
      const launch = await sandbox.prepare({
        room,
        fence,
        command: line,
        writable,
        network,
        git,
        readPaths: readPaths(),
        gitPaths,
      });
      release = launch.release;
      context.signal.throwIfAborted();
      const handle = ++this.#handles;
      const command = new Command({ handle, line, launch, timeoutSeconds, watch, onUnheardEnd: onCommandEnd });
      this.#commands.set(handle, command);
      this.#options.own(command);
      for (const [old, { running }] of this.#commands)
        if (!running && old <= handle - MAX_REMEMBERED) this.#commands.delete(old);
      return command;
    } catch (error) {
      release();
      await watch?.end();
      throw error;
    }
  }
}
