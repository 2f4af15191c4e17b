import { closest } from 'fastest-levenshtein';
import type { z } from 'zod';
import { alternatives, choices, knownKeys, type Shape, shapeAt, spelling } from './schema-shape.ts';

const MAX_COMPARED_LENGTH = 100;

const TYPE_NAMES: Readonly<Record<string, string>> = {
  array: 'a list, such as `[a, b]`',
  integer: 'a whole number',
  number: 'a number',
  object: 'a set of `key: value` lines',
  string: 'text',
};

/**
 * Puts a zod issue in the words of someone who edits a settings file. The faulty value is never quoted, since some
 * files hold keys.
 */
export function explainIssue(
  issue: z.core.$ZodIssue,
  root: Shape,
  maxKeys: number,
): { path: PropertyKey[]; message: string }[] {
  const shape = shapeAt(root, issue.path);
  if (issue.code !== 'unrecognized_keys') return [{ path: issue.path, message: explainValue(issue, shape) }];
  return issue.keys.slice(0, maxKeys).map((key) => ({ path: [...issue.path, key], message: explainKey(key, shape) }));
}

function explainKey(key: string, shape: Shape): string {
  const known = knownKeys(shape);
  if (known.length === 0) return 'unknown key';
  return `unknown key; the nearest valid one is \`${closest(spelling(key.slice(0, MAX_COMPARED_LENGTH)), known)}\``;
}

function explainValue(issue: z.core.$ZodIssue, shape: Shape): string {
  switch (issue.code) {
    case 'invalid_type':
    case 'invalid_value':
    case 'invalid_union':
      return explainMismatch(issue, shape);
    case 'too_small':
      if (issue.origin !== 'number' && issue.minimum === 1) return 'cannot be empty';
      return bound(issue.inclusive ? 'at least' : 'more than', issue.minimum, issue.origin);
    case 'too_big':
      return bound(issue.inclusive ? 'at most' : 'less than', issue.maximum, issue.origin);
    case 'invalid_format':
      return issue.format === 'url' ? 'must be a URL' : issue.message;
    default:
      return issue.message;
  }
}

function explainMismatch(issue: z.core.$ZodIssue, shape: Shape): string {
  const wanted = alternatives(shape).flatMap((option) => {
    if (option.type === 'boolean') return ['`true`', '`false`'];
    const fixed = choices(option).map((choice) => `\`${String(choice)}\``);
    return fixed.length > 0 ? fixed : (TYPE_NAMES[String(option.type)] ?? []);
  });
  if (wanted.length === 0) return issue.message;

  const list = new Intl.ListFormat('en', { type: 'disjunction' }).format(new Set(wanted));
  if (issue.input === undefined) return `is missing; it must be ${list}`;
  const needsQuotes = wanted.includes('text') && typeof issue.input !== 'object';
  return `must be ${list}${needsQuotes ? '; put it in quotes' : ''}`;
}

function bound(relation: string, limit: number | bigint, origin: string): string {
  if (origin === 'string') return `must be ${relation} ${limit} characters long`;
  return origin === 'array' ? `must have ${relation} ${limit} entries` : `must be ${relation} ${limit}`;
}
