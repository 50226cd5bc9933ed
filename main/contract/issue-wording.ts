import type { z } from 'zod';
import { plural } from './format.ts';

type Issue = z.core.$ZodRawIssue;

const TYPES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  tuple: 'a list',
  object: 'an object',
  record: 'an object',
};

const UNITS: Record<string, string> = { string: 'character', array: 'item' };

function wrongType({ expected, input }: Extract<Issue, { code: 'invalid_type' }>): string {
  const wanted = TYPES[expected] ?? expected;
  if (input === undefined) return `is missing; give ${wanted}`;
  const quoted = typeof input === 'string' && (expected === 'number' || expected === 'boolean');
  return `must be ${wanted}${quoted ? ', not text' : ''}`;
}

function outOfRange(origin: string, bound: string, limit: number | bigint): string {
  const unit = UNITS[origin];
  return unit ? `must have ${bound} ${plural(Number(limit), unit)}` : `must be ${bound} ${limit}`;
}

/** Plain words for a schema's complaint, where the schema has none of its own. They quote no value, which may be a key. */
export function wordIssue(issue: Issue): string | undefined {
  switch (issue.code) {
    case 'invalid_type':
      return wrongType(issue);
    case 'invalid_value':
      return `must be ${issue.values.length > 1 ? 'one of ' : ''}${issue.values.join(', ')}`;
    case 'too_small':
      if (issue.origin in UNITS && issue.minimum === 1) return 'must not be empty';
      return outOfRange(issue.origin, issue.inclusive ? 'at least' : 'above', issue.minimum);
    case 'too_big':
      return outOfRange(issue.origin, issue.inclusive ? 'at most' : 'below', issue.maximum);
    case 'unrecognized_keys':
      return `has no field ${issue.keys.map((key) => `"${key}"`).join(' or ')}`;
    case 'invalid_union':
    case 'invalid_format':
      return 'is not in a form that is allowed here';
    default:
      return undefined;
  }
}
