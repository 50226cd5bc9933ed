import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { Api } from '../../main/contract/api.ts';
import { isObject } from '../../main/contract/objects.ts';
import { Refusal } from '../../main/contract/refusal.ts';
import { withEngine } from './engine.ts';
import { note, print, printJson } from './output.ts';

export const ASK_DOCTOR = '"roundtable doctor" says why.';

/** `providers.x.modelCosts["gpt-5.5"].input`: a name with a dot in it goes in quotes or brackets. */
function parseKey(key: string): string[] {
  const part = /\["([^"]+)"\]|\[([^\]"]+)\]|"([^"]+)"|([^.[\]"]+)/g;
  const path = [...key.matchAll(part)].map((match) => (match.slice(1).find(Boolean) ?? '').trim());
  if (path.length === 0 || /[^.]/.test(key.replace(part, ''))) {
    throw new Refusal(`"${key}" is not a key. Write it like budgets.cost or 'modelPinnedEfforts["gpt-5.5"]'.`);
  }
  // "gpt-5.5" would otherwise be read as two names.
  const split = /^([^[\]"]*)\.([^.[\]"]*\d\.\d[^.[\]"]*)(.*)$/.exec(key);
  if (split) throw new Refusal(`A name with a dot in it needs brackets: '${split[1]}["${split[2]}"]${split[3]}'.`);
  return path;
}

/** JSON where it is JSON, and otherwise text. */
function parseValue(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

const isTable = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

const valueAt = (root: unknown, path: string[]) =>
  path.reduce((value, name) => (isTable(value) && Object.hasOwn(value, name) ? value[name] : undefined), root);

/** A patch merges, so to replace an object it must also remove what the new one lacks. */
function replacing(present: unknown, wanted: unknown): unknown {
  if (!isObject(present) || !isObject(wanted)) return wanted;
  const names = Object.keys({ ...present, ...wanted });
  return Object.fromEntries(
    names.map((name) => [name, replacing(valueAt(present, [name]), valueAt(wanted, [name]) ?? null)]),
  );
}

/** Refuses a broken config.json, where the defaults would otherwise pass for the person's settings. */
async function readSettings(api: Api) {
  const settings = await api.call('settings.get', {});
  if (settings.problem) throw new Refusal(settings.problem);
  return settings;
}

/** Also names the slips in the file. */
export async function readConfig(api: Api) {
  const { config, warnings } = await readSettings(api);
  warnings.forEach(note);
  return config;
}

function write(key: string, value: unknown) {
  const path = parseKey(key);
  return withEngine(async (api) => {
    const { config } = await readSettings(api);
    const list = path.findIndex((_, depth) => Array.isArray(valueAt(config, path.slice(0, depth))));
    if (list > 0) throw new Refusal(`${path.slice(0, list).join('.')} is a list. Set the whole list, as JSON.`);
    const present = valueAt(config, path);
    if (value === null && present === undefined) return;
    const patch = path.reduceRight((inner, name) => ({ [name]: inner }), replacing(present, value));
    const before = await api.call('models.list', {});
    const { warnings } = await api.call('settings.update', { patch: patch as Record<string, unknown> });
    warnings.forEach(note);
    const after = await api.call('models.list', {});
    if (before.defaultModel && !after.defaultModel) note(`Saved, but there is no default model now. ${ASK_DOCTOR}`);
    const { Config } = await import('../../main/contract/config.ts');
    const [top = ''] = path;
    if (value !== null && !Object.hasOwn(Config.shape, top)) note(`Saved, but Roundtable has no setting "${top}".`);
  });
}

export function addConfigCommands(program: Command): void {
  const config = program.command('config').description('read and change config.json');
  config
    .command('get')
    .description('print a setting, or all of them, with secrets hidden; exits 1 if it is unset')
    .argument('[key]', 'such as budgets.cost')
    .action((key?: string) =>
      withEngine(async (api) => {
        const value = valueAt(await readConfig(api), key ? parseKey(key) : []);
        if (value !== undefined) return print(typeof value === 'string' ? value : JSON.stringify(value, null, 2));
        note(`${key} is not set.`);
        process.exitCode = 1;
      }),
    );
  config
    .command('set')
    .description('change a setting')
    .argument('<key>', 'such as effortCap')
    .argument('<value>', 'JSON, or plain text')
    .action((key: string, value: string) => write(key, parseValue(value)));
  config
    .command('unset')
    .description('return a setting to its default')
    .argument('<key>')
    .action((key: string) => write(key, null));

  program
    .command('import')
    .description("take providers, combos and sub-agent settings from opencodex's config")
    .argument('[path]', 'its config.json or folder (default: $OPENCODEX_HOME, else ~/.opencodex)')
    .option('--dry-run', 'say what would be taken, and change nothing')
    .option('--json', 'print the report as JSON')
    .action((path = process.env.OPENCODEX_HOME, { dryRun, json }: { dryRun?: boolean; json?: boolean }) =>
      withEngine(async (api) => {
        const report = await api.call('settings.import', { path: path ? resolve(path) : undefined, dryRun });
        if (json) return printJson(report);
        print(`${dryRun ? 'Would take' : 'Took'} ${report.taken.length === 0 ? 'nothing ' : ''}from ${report.file}`);
        for (const what of report.taken) print(`  ${what}`);
        if (report.left.length > 0) print('Not taken');
        for (const { what, why } of report.left) print(`  ${what}: ${why}`);
      }),
    );
}
