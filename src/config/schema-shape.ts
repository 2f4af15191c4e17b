import { z } from 'zod';

/** What a schema accepts, as JSON Schema: zod's one public description of itself that can be walked. */
export type Shape = z.core.JSONSchema.JSONSchema;

const BOOLEAN_WORDS = new Map([
  ...['true', 'yes', 'on'].map((word) => [word, true] as const),
  ...['false', 'no', 'off'].map((word) => [word, false] as const),
]);

export function shapeOf(schema: z.ZodType): Shape {
  return z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
}

export function shapeAt(root: Shape, path: readonly PropertyKey[]): Shape {
  return path.reduce(childShape, root);
}

export function alternatives(shape: Shape): Shape[] {
  if (Array.isArray(shape.type)) return shape.type.map((type) => ({ ...shape, type }));
  const branches = shape.anyOf ?? shape.oneOf;
  return branches ? branches.flatMap(alternatives) : [shape];
}

/** The fixed values that the shape names, if any. */
export function choices(shape: Shape): unknown[] {
  return alternatives(shape).flatMap((option) => option.enum ?? (option.const === undefined ? [] : [option.const]));
}

export function knownKeys(shape: Shape): string[] {
  return alternatives(shape).flatMap(({ properties, propertyNames }) => [
    ...Object.keys(properties ?? {}),
    ...(typeof propertyNames === 'object' ? choices(propertyNames).map(String) : []),
  ]);
}

/** Equal for words that differ only in letter case, stray spaces, or `-` for `_`. */
export function spelling(word: string): string {
  return word.trim().toLowerCase().replaceAll('-', '_');
}

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Respells what can mean only one thing (`Proof: Required`, `yes`, `"5"`, `3_000`) the way the schema wants it. */
export function tidy(value: unknown, shape: Shape): unknown {
  if (typeof value === 'string') return tidyText(value, shape);
  if (Array.isArray(value)) return value.map((item, index) => tidy(item, childShape(shape, index)));
  if (!isMapping(value)) return value;

  const known = knownKeys(shape);
  const taken = new Set(Object.keys(value));
  const entries = Object.entries(value).map(([written, item]) => {
    const respelled = known.includes(written) ? undefined : known.find((key) => spelling(key) === spelling(written));
    const key = respelled === undefined || taken.has(respelled) ? written : respelled;
    taken.add(key);
    return [key, tidy(item, childShape(shape, key))];
  });
  return Object.fromEntries(entries);
}

function tidyText(text: string, shape: Shape): unknown {
  const words = choices(shape).filter((choice) => typeof choice === 'string');
  if (words.includes(text)) return text;
  const word = words.find((choice) => spelling(choice) === spelling(text));
  if (word !== undefined) return word;

  const types = alternatives(shape).flatMap((option) => (choices(option).length > 0 ? [] : [option.type]));
  if (types.includes('string')) return text;
  if (types.includes('boolean')) return BOOLEAN_WORDS.get(spelling(text)) ?? text;
  const numeric = types.includes('number') || types.includes('integer');
  return numeric && /^\d[\d_]*(\.\d+)?$/.test(text.trim()) ? Number(text.replaceAll('_', '')) : text;
}

function childShape(shape: Shape, step: PropertyKey): Shape {
  const children = alternatives(shape).map(({ items, properties = {}, additionalProperties }) => {
    if (typeof step === 'number') return items;
    return Object.hasOwn(properties, step) ? properties[String(step)] : additionalProperties;
  });
  return { anyOf: children.filter((child): child is Shape => isMapping(child)) };
}
