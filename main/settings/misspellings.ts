import { closestMatch } from 'leven';
import { z } from 'zod';
import { sameName } from '../contract/agent.ts';
import { Config, Provider, STRATEGIES } from '../contract/config.ts';
import { EFFORTS } from '../contract/effort.ts';
import { entryOf, isObject } from '../contract/objects.ts';
import { tryParse } from '../contract/refusal.ts';
import { PRESETS as TEAMS } from '../seat/presets.ts';

// Unknown keys are kept, since they may be another program's, so a slip would otherwise pass in silence.

/** A remark on one place in config.json. */
export interface Fault {
  path: (string | number)[];
  cause: string;
}

interface Part {
  schema: z.core.$ZodType;
  value: unknown;
  at: Fault['path'];
}

/** A value and everything in it, each with its schema. */
function* partsOf(schema: Part['schema'], value: unknown, at: Part['at'] = []): Generator<Part> {
  yield { schema, value, at };
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) yield* partsOf(schema.unwrap(), value, at);
  else if (schema instanceof z.ZodPipe) yield* partsOf(schema.out, value, at);
  else if (schema instanceof z.ZodArray && Array.isArray(value)) {
    for (const [place, item] of value.entries()) yield* partsOf(schema.element, item, [...at, place]);
  } else if ((schema instanceof z.ZodRecord || schema instanceof z.ZodObject) && isObject(value)) {
    for (const [name, member] of Object.entries(value)) {
      const inner = schema instanceof z.ZodRecord ? schema.valueType : entryOf(schema.shape, name);
      if (inner) yield* partsOf(inner, member, [...at, name]);
    }
  }
}

/** Each key, at any depth, that its schema does not name, with the keys that may stand there. */
function* strays(file: unknown) {
  for (const { schema, value, at } of partsOf(Config, file)) {
    if (!(schema instanceof z.ZodObject && isObject(value))) continue;
    const known = Object.keys(schema.shape);
    for (const name of Object.keys(value))
      if (!known.includes(name)) yield { schema, path: [...at, name], name, known };
  }
}

const letters = (name: string) => name.toLowerCase().replace(/[\s_-]/g, '');
const respelt = (name: string, known: readonly string[]) => known.find((key) => letters(key) === letters(name));

/** Whether passing over this key could lift a limit, or send a key or a request to the wrong place. */
const isVital = (schema: z.ZodObject, key: string) =>
  schema === Config || schema === Provider ? key !== 'allowMissingFinish' : key === 'model' || key === 'lastResort';

/** The first key that makes the file unsafe to use: a vital one in another spelling, or a limit that limits nothing. */
export function findWrongKey(value: unknown): Fault | undefined {
  for (const { schema, path, name, known } of strays(value)) {
    const meant = respelt(name, known);
    if (meant && (path[0] === 'budgets' || isVital(schema, meant))) return { path, cause: `write it as "${meant}"` };
    if (path[0] === 'budgets') return { path, cause: `there is no such budget; use one of ${known.join(', ')}` };
  }
  return undefined;
}

/** Why a value was read as unset, if it was. */
function unfit({ schema, value, at }: Part): Fault[] {
  const issues = schema instanceof z.ZodCatch && tryParse(schema.unwrap() as z.ZodType, value).error?.issues;
  return (issues || []).map(({ message }) => ({ path: at, cause: `${message}, so it has no effect` }));
}

function nearMiss(path: Fault['path'], word: string, known: readonly string[]): Fault[] {
  if (known.includes(word)) return [];
  // Two letters that changed places are two edits apart, but so are many short words.
  const meant = respelt(word, known) ?? closestMatch(word, known, { maxDistance: word.length > 4 ? 2 : 1 });
  return meant ? [{ path, cause: `"${word}" has no effect; did you mean "${meant}"?` }] : [];
}

/** What is probably a mistake, but leaves the settings usable. `config` is what `value` was read as. */
export function findSlips(value: unknown, config: Config): Fault[] {
  const { providers, combos } = config;
  return [
    ...[...partsOf(Config, value)].flatMap(unfit),
    ...[...strays(value)].flatMap(({ path, name, known }) => nearMiss(path, name, known)),
    ...Object.entries(providers).flatMap(([id, { authMode = 'key', reasoningEfforts = [] }]) => [
      ...nearMiss(['providers', id, 'authMode'], authMode, ['key', 'local', 'forward', 'oauth']),
      ...reasoningEfforts.flatMap((effort) => nearMiss(['providers', id, 'reasoningEfforts'], effort, EFFORTS)),
    ]),
    ...Object.entries(combos).flatMap(([name, { strategy = 'failover' }]) =>
      nearMiss(['combos', name, 'strategy'], strategy, STRATEGIES),
    ),
    ...unknownTeam(config),
  ];
}

function unknownTeam({ defaultTeam, teams }: Config): Fault[] {
  const names = [...TEAMS, ...teams].map(({ name }) => name);
  if (!defaultTeam || names.some((name) => sameName(name, defaultTeam))) return [];
  const offer = names.map((name) => `"${name}"`).join(', ');
  return [{ path: ['defaultTeam'], cause: `there is no team "${defaultTeam}"; use one of ${offer}` }];
}
