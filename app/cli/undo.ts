import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import type { Command } from 'commander';
import type { Api } from '../../main/contract/api.ts';
import type { Restoration } from '../../main/contract/changes.ts';
import { plural } from '../../main/contract/format.ts';
import { Refusal } from '../../main/contract/refusal.ts';
import { holds, realPath, slashed } from '../../main/workspace/paths.ts';
import { count, requireExchange } from './arguments.ts';
import { withEngine } from './engine.ts';
import { note, print, printJson, printTable } from './output.ts';

interface Options {
  exchange?: number;
  json?: boolean;
}

interface RestoreOptions extends Options {
  yes?: boolean;
  force?: boolean;
  dryRun?: boolean;
}

const DESCRIPTIONS = {
  undo: 'revert the files of the last exchange that changed any',
  redo: 'bring back the changes that were undone',
};
type Direction = keyof typeof DESCRIPTIONS;

export function addUndoCommands(program: Command): void {
  const withFiles = (name: string, description: string) =>
    program
      .command(name)
      .description(description)
      .argument('<room>')
      .argument('[files...]', "only these: paths from the room's folder, or from here if they start with ./ or ../")
      .option('--exchange <n>', 'which exchange', count)
      .option('--json', 'print the result as JSON');

  withFiles('changes', 'list the files that an exchange changed, or print the diff of those named').action(
    (room: string, files: string[], options: Options) =>
      withEngine(async (api) => printChanges(api, room, await choose(api, room, files, options), options)),
  );
  for (const direction of ['undo', 'redo'] as const) {
    const command = withFiles(direction, DESCRIPTIONS[direction]);
    if (direction === 'undo') command.option('-y, --yes', 'do not ask whether you edited files while a command ran');
    command
      .option('--force', 'also overwrite files that someone else has changed')
      .option('--dry-run', 'only say what would happen')
      .action((room: string, files: string[], options: RestoreOptions) =>
        withEngine(async (api) => restore(api, direction, room, await choose(api, room, files, options), options)),
      );
  }
}

/** Checks `--exchange`, and gives the files as the room names them. A shell completes them as `./a`, `../a` or `/a`. */
async function choose(api: Api, room: string, files: string[], { exchange }: Options): Promise<string[]> {
  const view = await api.call('room.get', { room });
  requireExchange(view, exchange);
  return files.map((file) => {
    if (!isAbsolute(file) && !/^\.\.?[\\/]/.test(file)) return file;
    const path = join(realPath(dirname(resolve(file))), basename(resolve(file)));
    if (holds(view.workspace, path)) return slashed(view.workspace, path) || file;
    throw new Refusal(`${file} is outside ${view.workspace}. Name a file of the room's folder.`);
  });
}

async function printChanges(api: Api, room: string, paths: string[], options: Options): Promise<void> {
  const exchange = options.exchange ?? (await api.call('changes.exchanges', { room }))[0];
  if (exchange === undefined) throw new Refusal(`No exchange of "${room}" has changed a file.`);
  for (const path of paths) {
    const diff = await api.call('changes.diff', { room, exchange, path });
    const { unifiedLines } = await import('../../main/workspace/diff.ts');
    if (options.json) printJson({ path, ...diff });
    else print([path, ...diff.notes, ...unifiedLines(diff.runs)].join('\n'));
  }
  if (paths.length > 0) return;
  const changes = await api.call('changes.list', { room, exchange });
  if (options.json) return printJson(changes);
  print(`Exchange ${exchange}: ${plural(changes.files.length, 'file')}, +${changes.added} -${changes.removed}`);
  printTable(
    changes.files.map((file) => [
      file.status,
      file.path,
      `+${file.added} -${file.removed}`,
      file.seats.join(', '),
      file.undone ? 'undone' : file.doubt ? 'may be yours' : '',
    ]),
  );
  if (changes.gap) note(changes.gap);
}

async function restore(api: Api, direction: Direction, room: string, files: string[], options: RestoreOptions) {
  const { dryRun = false } = options;
  const request = { room, exchange: options.exchange, paths: files.length > 0 ? files : undefined };
  const plan = await api.call(`changes.${direction}`, { ...request, dryRun: true });
  const overwrite = await chooseOverwrites(plan, options);
  const result = await api.call(`changes.${direction}`, { ...request, exchange: plan.exchange, overwrite, dryRun });
  if (options.json) printJson(result);
  else await printRestoration(direction, result, dryRun);
  const { gap } = await api.call('changes.list', { room, exchange: result.exchange });
  if (gap) note(gap);
  if (result.conflicts.length > 0) process.exitCode = 1;
}

/** Where there is nobody to ask, what may be the person's stays. */
async function chooseOverwrites({ conflicts }: Restoration, { force, yes, dryRun, json }: RestoreOptions) {
  const paths = conflicts.filter(({ conflict }) => force || conflict === 'unsure').map(({ path }) => path);
  if (force || yes || paths.length === 0) return paths;
  if (dryRun || json || !process.stdin.isTTY || !process.stderr.isTTY) return [];
  note("These changed while a command ran. An edit of yours at that time would look like the command's:");
  for (const path of paths) note(`  ${path}`);
  return (await confirm('Undo them too?')) ? paths : [];
}

async function confirm(question: string): Promise<boolean> {
  process.stderr.write(`${question} [y/N] `);
  const lines = createInterface({ input: process.stdin });
  const { value: answer = '' } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  return /^y(es)?$/i.test(answer.trim());
}

async function printRestoration(direction: Direction, { exchange, restored, conflicts }: Restoration, dryRun: boolean) {
  const { CONFLICT_REASONS, canOverwrite } = await import('../../main/contract/changes.ts');
  if (restored.length + conflicts.length === 0) return note(`Exchange ${exchange} has nothing left to ${direction}.`);
  const verb = dryRun ? `Would ${direction}` : { undo: 'Undid', redo: 'Redid' }[direction];
  print(`${verb} ${plural(restored.length, 'file')} of exchange ${exchange}${restored.length > 0 ? ':' : '.'}`);
  for (const path of restored) print(`  ${path}`);
  for (const { path, conflict, cause } of conflicts)
    note(`Left as it is: ${path} ${CONFLICT_REASONS[conflict]}${cause ? ` (${cause})` : ''}.`);
  if (conflicts.some(({ conflict }) => conflict === 'unsure')) {
    note('Add --yes to undo what changed while a command ran, and name the files if some are yours.');
  }
  if (conflicts.some(({ conflict }) => conflict !== 'unsure' && canOverwrite(conflict))) {
    note(
      `Add --force to overwrite; "roundtable ${direction === 'undo' ? 'redo' : 'undo'}" then brings back what was there.`,
    );
  }
}
