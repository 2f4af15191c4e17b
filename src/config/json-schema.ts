// Uses a schema to read settings files leniently, and to explain their errors.
import { closest } from 'fastest-levenshtein';
import { z } from 'zod';

const MAX_COMPARED_LENGTH = 100;

const TYPE_NAMES: Readonly<Record<string, string>> = {
  array: 'a list, such as `[a, b]`',
  integer: 'a whole number',
  number: 'a number',
  object: 'a set of `key: value` lines',
  string: 'text',
};

/** JSON Schema is the only public form of a zod schema that can be traversed. */
export type JsonSchema = z.core.JSONSchema.JSONSchema;

const BOOLEAN_WORDS = new Map([
  ...['true', 'yes', 'on'].map((word) => [word, true] as const),
  ...['false', 'no', 'off'].map((word) => [word, false] as const),
]);

/**
 * Rewords a zod issue for someone who edits a settings file. The invalid value is never quoted, since some files
 * contain keys.
 */
export function explainIssue(
  issue: z.core.$ZodIssue,
  root: JsonSchema,
  maxKeys: number,
): { path: PropertyKey[]; message: string }[] {
  const schema = schemaAt(root, issue.path);
  if (issue.code !== 'unrecognized_keys') return [{ path: issue.path, message: explainValue(issue, schema) }];
  return issue.keys.slice(0, maxKeys).map((key) => ({ path: [...issue.path, key], message: explainKey(key, schema) }));
}

function explainKey(key: string, schema: JsonSchema): string {
  const known = knownKeys(schema);
  if (known.length === 0) return 'unknown key';
  if (known.includes(key)) return 'does not go with the other keys of this entry; remove it';
  return `unknown key; the nearest valid one is \`${closest(normalizeWord(key.slice(0, MAX_COMPARED_LENGTH)), known)}\``;
}

function explainValue(issue: z.core.$ZodIssue, schema: JsonSchema): string {
  switch (issue.code) {
    case 'invalid_type':
    case 'invalid_value':
    case 'invalid_union':
      return explainMismatch(issue, schema);
    case 'too_small':
      if (issue.origin !== 'number' && issue.minimum === 1) return 'cannot be empty';
      return describeBound(issue.inclusive ? 'at least' : 'more than', issue.minimum, issue.origin);
    case 'too_big':
      return describeBound(issue.inclusive ? 'at most' : 'less than', issue.maximum, issue.origin);
    case 'invalid_format':
      return issue.format === 'url' ? 'must be a URL' : issue.message;
    default:
      return issue.message;
  }
}

function explainMismatch(issue: z.core.$ZodIssue, schema: JsonSchema): string {
  const expectedValues = alternatives(schema).flatMap((option) => {
    if (option.type === 'boolean') return ['`true`', '`false`'];
    const fixed = choices(option).map((choice) => `\`${String(choice)}\``);
    return fixed.length > 0 ? fixed : (TYPE_NAMES[String(option.type)] ?? []);
  });
  if (expectedValues.length === 0) return issue.message;

  const list = new Intl.ListFormat('en', { type: 'disjunction' }).format(new Set(expectedValues));
  if (issue.input === undefined) return `is missing; it must be ${list}`;
  const needsQuotes = expectedValues.includes('text') && typeof issue.input !== 'object';
  return `must be ${list}${needsQuotes ? '; put it in quotes' : ''}`;
}

function describeBound(relation: string, limit: number | bigint, origin: string): string {
  if (origin === 'string') return `must be ${relation} ${limit} characters long`;
  return origin === 'array' ? `must have ${relation} ${limit} entries` : `must be ${relation} ${limit}`;
}

export function inputSchemaOf(schema: z.ZodType): JsonSchema {
  return z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
}

function schemaAt(root: JsonSchema, path: readonly PropertyKey[]): JsonSchema {
  return path.reduce(childSchema, root);
}

export function alternatives(schema: JsonSchema): JsonSchema[] {
  if (Array.isArray(schema.type)) return schema.type.map((type) => ({ ...schema, type }));
  const branches = schema.anyOf ?? schema.oneOf;
  return branches ? branches.flatMap(alternatives) : [schema];
}

/** The fixed values that the schema names, if any. */
export function choices(schema: JsonSchema): unknown[] {
  return alternatives(schema).flatMap((option) => option.enum ?? (option.const === undefined ? [] : [option.const]));
}

function knownKeys(schema: JsonSchema): string[] {
  return alternatives(schema).flatMap(({ properties, propertyNames }) => [
    ...Object.keys(properties ?? {}),
    ...(typeof propertyNames === 'object' ? choices(propertyNames).map(String) : []),
  ]);
}

/** Returns the same text for words that differ only in letter case, stray spaces, or `-` for `_`. */
export function normalizeWord(word: string): string {
  return word.trim().toLowerCase().replaceAll('-', '_');
}

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A number that is not a plain integer. Where text is expected, `3.10` must not become `3.1`, nor `0123` become `123`. */
export class TypedNumber {
  readonly text: string;
  readonly value: number;

  constructor(text: string, value: number) {
    this.text = text;
    this.value = value;
  }
}

/** Converts unambiguous spellings (`Proof: Required`, `yes`, `"5"`, `3_000`) to the form that the schema expects. */
export function coerce(value: unknown, schema: JsonSchema): unknown {
  if (typeof value === 'string') return coerceText(value, schema);
  if (value instanceof TypedNumber) {
    return alternatives(schema).some(({ type }) => type === 'string') ? value.text : value.value;
  }
  if (Array.isArray(value)) return value.map((item, index) => coerce(item, childSchema(schema, index)));
  if (!isMapping(value)) return value;

  const known = knownKeys(schema);
  const usedKeys = new Set(Object.keys(value));
  const entries = Object.entries(value).map(([rawKey, item]) => {
    const respelled = known.includes(rawKey)
      ? undefined
      : known.find((key) => normalizeWord(key) === normalizeWord(rawKey));
    const key = respelled === undefined || usedKeys.has(respelled) ? rawKey : respelled;
    usedKeys.add(key);
    return [key, coerce(item, childSchema(schema, key))];
  });
  return Object.fromEntries(entries);
}

function coerceText(text: string, schema: JsonSchema): unknown {
  const words = choices(schema).filter((choice) => typeof choice === 'string');
  if (words.includes(text)) return text;
  const word = words.find((choice) => normalizeWord(choice) === normalizeWord(text));
  if (word !== undefined) return word;

  const types = alternatives(schema).flatMap((option) => (choices(option).length > 0 ? [] : [option.type]));
  if (types.includes('string')) return text;
  if (types.includes('boolean')) return BOOLEAN_WORDS.get(normalizeWord(text)) ?? text;
  const numeric = types.includes('number') || types.includes('integer');
  return numeric && /^\d[\d_]*(\.\d+)?$/.test(text.trim()) ? Number(text.replaceAll('_', '')) : text;
}

function childSchema(schema: JsonSchema, step: PropertyKey): JsonSchema {
  const children = alternatives(schema).map(({ items, properties = {}, additionalProperties }) => {
    if (typeof step === 'number') return items;
    return Object.hasOwn(properties, step) ? properties[String(step)] : additionalProperties;
  });
  return { anyOf: children.filter((child): child is JsonSchema => isMapping(child)) };
}
