import { readFileSync, statSync } from 'node:fs';
import type { z } from 'zod';
import { Budgets } from '../contract/budgets.ts';
import { Config, FORMAT_VERSION, Provider } from '../contract/config.ts';
import { isObject } from '../contract/objects.ts';
import { messageOf, Refusal } from '../contract/refusal.ts';
import type { JsonObject, JsonText } from './json-text.ts';

const MAX_BYTES = 8 * 2 ** 20;

export interface Fault {
  path: (string | number)[];
  cause: string;
}

/** The text of a settings file; a missing file is an empty one. A byte order mark stays, so that a write keeps it. */
export function readText(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return '';
  if (!stats.isFile()) throw new Refusal('it is not a file');
  if (stats.size > MAX_BYTES) throw new Refusal('it is larger than 8 MiB');
  const bytes = readFileSync(path);
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new Refusal('it is not UTF-8 text; save it as UTF-8');
  }
}

export const describeFault = ({ path, cause }: Fault): string => `${path.join('.')}: ${cause}`;

export const describeBrokenFile = (path: string, error: unknown): string =>
  `${path} cannot be used: ${messageOf(error)}. The file was left as it is.`;

/** The settings that a file holds. Refuses with the line of the first fault. */
export function configOf(json: JsonText): Config {
  const checked = checkConfig(json.value);
  if ('config' in checked) return checked.config;
  throw new Refusal(`line ${json.lineOf(checked.fault.path)}: ${describeFault(checked.fault)}`);
}

export function checkConfig(value: JsonObject): { config: Config } | { fault: Fault } {
  const fault = newerFormat(value) ?? misspelling(value, Config, []) ?? misspeltProvider(value) ?? unknownBudget(value);
  if (fault) return { fault };
  const parsed = Config.safeParse(value);
  if (parsed.success) return { config: parsed.data };
  const { path, message } = parsed.error.issues[0] as z.core.$ZodIssue;
  return { fault: { path: path as Fault['path'], cause: message } };
}

function newerFormat({ formatVersion }: JsonObject): Fault | undefined {
  if (typeof formatVersion !== 'number' || formatVersion <= FORMAT_VERSION) return undefined;
  const cause = `a newer Roundtable wrote format ${formatVersion} and this one reads ${FORMAT_VERSION}; update Roundtable`;
  return { path: ['formatVersion'], cause };
}

const letters = (name: string) => name.toLowerCase().replace(/[\s_-]/g, '');

/** Unknown keys are kept, so `api_key` would otherwise be passed over in silence. */
function misspelling(value: unknown, { shape }: z.ZodObject, at: string[]): Fault | undefined {
  for (const name of Object.keys(isObject(value) ? value : {})) {
    if (Object.hasOwn(shape, name)) continue;
    const meant = Object.keys(shape).find((known) => letters(known) === letters(name));
    if (meant) return { path: [...at, name], cause: `write it as "${meant}"` };
  }
  return undefined;
}

const misspeltProvider = ({ providers }: JsonObject): Fault | undefined =>
  Object.entries(isObject(providers) ? providers : {})
    .map(([id, provider]) => misspelling(provider, Provider, ['providers', id]))
    .find(Boolean);

/** A limit under a wrong name would limit nothing. */
function unknownBudget({ budgets }: JsonObject): Fault | undefined {
  const known = Object.keys(Budgets.shape);
  const name = Object.keys(isObject(budgets) ? budgets : {}).find((each) => !known.includes(each));
  if (name === undefined) return undefined;
  return { path: ['budgets', name], cause: `there is no such budget; use one of ${known.join(', ')}` };
}
