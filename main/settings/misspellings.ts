import { closestMatch } from 'leven';
import { z } from 'zod';
import { sameName } from '../contract/agent.ts';
import { Config, STRATEGIES } from '../contract/config.ts';
import { EFFORTS } from '../contract/effort.ts';
import { isObject } from '../contract/objects.ts';
import { PRESETS as TEAMS } from '../seat/presets.ts';

// Unknown keys are kept, since they may be another program's, so a slip would otherwise pass in silence.

/** A remark on one place in config.json. */
export interface Fault {
  path: (string | number)[];
  cause: string;
}

interface Stray {
  path: Fault['path'];
  name: string;
  /** The keys that may stand there. */
  known: string[];
}

/** Each key of a value, at any depth, that its schema does not name. */
function* strays(schema: z.core.$ZodType, value: unknown, at: Fault['path'] = []): Generator<Stray> {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) yield* strays(schema.unwrap(), value, at);
  else if (schema instanceof z.ZodPipe) yield* strays(schema.out, value, at);
  else if (schema instanceof z.ZodArray && Array.isArray(value)) {
    for (const [place, item] of value.entries()) yield* strays(schema.element, item, [...at, place]);
  } else if (schema instanceof z.ZodRecord && isObject(value)) {
    for (const [name, member] of Object.entries(value)) yield* strays(schema.valueType, member, [...at, name]);
  } else if (schema instanceof z.ZodObject && isObject(value)) {
    const known = Object.keys(schema.shape);
    for (const [name, member] of Object.entries(value)) {
      if (known.includes(name)) yield* strays(schema.shape[name], member, [...at, name]);
      else yield { path: [...at, name], name, known };
    }
  }
}

const letters = (name: string) => name.toLowerCase().replace(/[\s_-]/g, '');

/** The first key that is surely a mistake: a known one in another spelling, or a limit that would limit nothing. */
export function findWrongKey(value: unknown): Fault | undefined {
  for (const { path, name, known } of strays(Config, value)) {
    const meant = known.find((key) => letters(key) === letters(name));
    if (meant) return { path, cause: `write it as "${meant}"` };
    if (path[0] === 'budgets') return { path, cause: `there is no such budget; use one of ${known.join(', ')}` };
  }
  return undefined;
}

function nearMiss(path: Fault['path'], word: string, known: readonly string[]): Fault[] {
  if (known.includes(word)) return [];
  // Two letters that changed places are two edits apart, but so are many short words.
  const meant = closestMatch(word, known, { maxDistance: word.length > 4 ? 2 : 1 });
  return meant ? [{ path, cause: `"${word}" has no effect; did you mean "${meant}"?` }] : [];
}

/** What is probably a mistake, but leaves the settings usable. `config` is what `value` was read as. */
export function findSlips(value: unknown, config: Config): Fault[] {
  const { providers, combos } = config;
  return [
    ...[...strays(Config, value)].flatMap(({ path, name, known }) => nearMiss(path, name, known)),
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
