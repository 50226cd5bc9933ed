import { writeFileSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { messageOf, Refusal } from '../../main/contract/refusal.ts';
import {
  absolutePath,
  addBudgetOptions,
  type BudgetOptions,
  budgetsOf,
  count,
  each,
  existingPath,
} from './arguments.ts';
import { withEngine } from './engine.ts';
import { note, print, printJson, printTable } from './output.ts';

interface Json {
  json?: boolean;
}

const JSON_LINES = 'print one JSON object a line';
const when = (at: number) => new Date(at).toLocaleString('sv').slice(0, 16);
const reading = () => import('./reading.ts');

function addReadingCommands(program: Command): void {
  program
    .command('rooms')
    .description('list the rooms')
    .option('--all', 'include archived rooms')
    .option('--json', JSON_LINES)
    .action(async ({ all, json }: Json & { all?: boolean }) => {
      const every = await withEngine((api) => api.call('rooms.list', {}));
      const rooms = every.filter((room) => all || !room.archived);
      if (json) return rooms.forEach(printJson);
      if (every.length === 0) return note('There are no rooms yet. Make one with "roundtable run".');
      if (rooms.length === 0) return note('Every room is archived. Add --all to list them.');
      printTable([
        ['ROOM', 'STATUS', 'UPDATED', 'FOLDER'],
        ...rooms.map((room) => [
          room.name,
          room.archived ? 'archived' : room.status,
          when(room.updatedAt),
          room.workspace,
        ]),
      ]);
    });

  program
    .command('show <room>')
    .description("print a room's seats, budgets, approvals and reminders")
    .option('--json', 'print it as JSON')
    .action(async (room: string, { json }: Json) => {
      const view = await withEngine((api) => api.call('room.get', { room }));
      if (json) printJson(view);
      else (await reading()).printRoom(view);
    });

  program
    .command('log <room>')
    .description("print a room's conversation")
    .option('--json', JSON_LINES)
    .action((room: string, { json }: Json) => withEngine(async (api) => (await reading()).printLog(api, room, json)));

  program
    .command('trace <room>')
    .description('print the steps that the seats took')
    .option('--exchange <n>', 'which exchange (default: the latest)', count)
    .option('--json', JSON_LINES)
    .action((room: string, options: Json & { exchange?: number }) =>
      withEngine(async (api) => (await reading()).printTrace(api, room, options)),
    );

  program
    .command('search <words...>')
    .description('search the messages of every room')
    .option('--json', JSON_LINES)
    .action(async (words: string[], { json }: Json) => {
      const hits = await withEngine((api) => api.call('rooms.search', { query: words.join(' ') }));
      if (json) return hits.forEach(printJson);
      if (hits.length === 0) return note('No message holds those words.');
      printTable(
        hits.map((hit) => [hit.roomName, `#${hit.seq}`, hit.from ?? 'room', hit.excerpt.replace(/\s+/g, ' ')]),
      );
    });

  program
    .command('export <room>')
    .description('write a room as Markdown or JSON')
    .addOption(new Option('--format <format>', 'what to write').choices(['markdown', 'json']).default('markdown'))
    .option('--output <file>', 'a new file to write (default: standard output)')
    .action(async (room: string, { format, output }: { format: 'markdown' | 'json'; output?: string }) => {
      const { content } = await withEngine((api) => api.call('room.export', { room, format }));
      if (output === undefined) return process.stdout.isTTY ? print(content) : void process.stdout.write(content);
      try {
        writeFileSync(output, content, { flag: 'wx' });
      } catch (error) {
        throw new Refusal(`${output} was not written (${messageOf(error)}). Name a new file in a folder that exists.`);
      }
    });
}

function addSteeringCommands(program: Command): void {
  program
    .command('stop <room>')
    .description("cancel a room's open exchange")
    .action((room: string) => withEngine((api) => api.call('room.stop', { room })));

  program
    .command('pause [room]')
    .description('pause a room until "run --room" continues it')
    .option('--all', 'pause every room, and hold new work until "resume"')
    .action((room: string | undefined, { all = false }: { all?: boolean }) => {
      if (all === (room !== undefined)) throw new Refusal('Name one room, or give --all.');
      return withEngine((api) =>
        room ? api.call('room.pause', { room }) : api.call('rooms.pauseAll', { paused: true }),
      );
    });

  program
    .command('resume')
    .description('lift "pause --all"')
    .action(() =>
      withEngine(async (api, { owner }) => {
        await api.call('rooms.pauseAll', { paused: false });
        if (owner) note('New work may start. Continue each paused room with "roundtable run --room NAME".');
      }),
    );

  program
    .command('approve <room> <id>')
    .description('answer an approval that "show" lists')
    .addOption(new Option('--answer <answer>', 'what to say').choices(['once', 'always', 'no']).default('once'))
    .action((room: string, approval: string, { answer }: { answer: 'once' | 'always' | 'no' }) =>
      withEngine((api) => api.call('room.approve', { room, approval, answer })),
    );

  program
    .command('dismiss')
    .description('withdraw a reminder that "show" lists')
    .argument('<room>')
    .argument('<seq>', "the reminder's number", count)
    .action((room: string, seq: number) => withEngine((api) => api.call('room.dismiss', { room, seq })));
}

interface ConfigureOptions extends BudgetOptions {
  name?: string;
  workspace?: string;
  goal?: string;
  summaryWriter?: string | false;
  readPath?: string[];
  clearReadPaths?: boolean;
  revoke?: boolean;
  archived?: boolean;
}

function addKeepingCommands(program: Command): void {
  const configure = program
    .command('configure <room>')
    .description("change a room's name, folder, goal or budgets")
    .option('--name <name>', 'rename it')
    .option('--workspace <dir>', 'point it at a folder that has moved', absolutePath)
    .option('--goal <text>', 'what every seat is told the room is for')
    .option('--summary-writer <seat>', 'the seat that summarizes each exchange')
    .option('--no-summary-writer', 'write no summaries')
    .option('--read-path <path>', 'a path outside the folder that commands may read; repeatable', each(existingPath))
    .option('--clear-read-paths', 'forget the earlier ones')
    .option('--revoke', 'withdraw what you approved for good')
    .option('--archived', 'archive it')
    .option('--no-archived', 'bring it back');
  addBudgetOptions(configure).action((room: string, options: ConfigureOptions) =>
    withEngine(async (api) => {
      const { name, workspace, goal, summaryWriter, readPath = [], clearReadPaths, revoke, archived } = options;
      const { settings: old } = await api.call('room.get', { room });
      const changes = {
        name,
        goal,
        archived,
        workspace,
        summaryWriter: summaryWriter === false ? null : summaryWriter,
        readPaths: [...new Set([...(clearReadPaths ? [] : old.readPaths), ...readPath])],
        grants: revoke ? [] : undefined,
        budgets: { ...old.budgets, ...budgetsOf(options) },
      };
      const settings = Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined));
      (await reading()).printRoom(await api.call('room.configure', { room, settings }));
    }),
  );

  program
    .command('delete <room>')
    .description("delete a room for good; the project's files stay")
    .requiredOption('--yes', 'confirm it')
    .action((room: string) => withEngine((api) => api.call('room.delete', { room })));
}

export function addRoomCommands(program: Command): void {
  addReadingCommands(program);
  addSteeringCommands(program);
  addKeepingCommands(program);
}
