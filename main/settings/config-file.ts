import { readFileSync, statSync } from 'node:fs';
import type { z } from 'zod';
import { Config, FORMAT_VERSION } from '../contract/config.ts';
import { messageOf, Refusal, tryParse } from '../contract/refusal.ts';
import type { JsonObject, JsonText } from './json-text.ts';
import { type Fault, findSlips, findWrongKey } from './misspellings.ts';

const MAX_BYTES = 8 * 2 ** 20;
const MAX_WARNINGS = 20;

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

/** The settings that a file holds, and what looks like a slip in it. Refuses with the line of the first fault. */
export function readConfig(json: JsonText): { config: Config; warnings: string[] } {
  const withLine = (fault: Fault) => `line ${json.lineOf(fault.path)}: ${describeFault(fault)}`;
  const checked = checkConfig(json.value);
  if ('fault' in checked) throw new Refusal(withLine(checked.fault));
  const slips = findSlips(json.value, checked.config).slice(0, MAX_WARNINGS);
  return { config: checked.config, warnings: slips.map((slip) => `config.json, ${withLine(slip)}`) };
}

export function checkConfig(value: JsonObject): { config: Config } | { fault: Fault } {
  const fault = newerFormat(value) ?? findWrongKey(value);
  if (fault) return { fault };
  const parsed = tryParse(Config, value);
  if (parsed.success) return { config: parsed.data };
  const { path, message } = parsed.error.issues[0] as z.core.$ZodIssue;
  return { fault: { path: path as Fault['path'], cause: message } };
}

function newerFormat({ formatVersion }: JsonObject): Fault | undefined {
  if (typeof formatVersion !== 'number' || formatVersion <= FORMAT_VERSION) return undefined;
  const cause = `a newer Roundtable wrote format ${formatVersion} and this one reads ${FORMAT_VERSION}; update Roundtable`;
  return { path: ['formatVersion'], cause };
}
