import { z } from 'zod';
import { shorten } from '../lib/text.ts';

/** zod does not look inside an overlong array, so each level of nesting may take a pass. */
const MAX_MENDING_PASSES = 5;
const MAX_PROBLEMS_SHOWN = 8;
const MAX_PROBLEM_LENGTH = 300;

export type Parsed<T> = { readonly ok: true; readonly value: T } | { readonly ok: false; readonly problem: string };

/** What a model may send for a schema, without the keywords that cost tokens and tell it nothing. */
export function toJsonSchema(schema: z.ZodType): Record<string, unknown> {
  const { $schema: _dialect, ...compact } = z.toJSONSchema(schema, {
    io: 'input',
    override: ({ jsonSchema }) => {
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minLength === 1) delete jsonSchema.minLength;
      delete jsonSchema.default;
    },
  });
  return compact;
}

/** Parses a call's arguments, which must be valid JSON. A null that the schema does not take counts as left out. */
export function parseArguments<T>(json: string, schema: z.ZodType<T>, overlong: 'cut' | 'refuse'): Parsed<T> {
  const args: unknown = JSON.parse(json);
  let parsed = schema.safeParse(args);
  for (let pass = 0; pass < MAX_MENDING_PASSES && !parsed.success; pass++) {
    for (const issue of parsed.error.issues) mend(args, issue, overlong);
    parsed = schema.safeParse(args);
  }
  if (parsed.success) return { ok: true, value: parsed.data };
  const problems = parsed.error.issues
    .slice(0, MAX_PROBLEMS_SHOWN)
    .map(({ path, message }) => shorten(`${z.core.toDotPath(path) || 'arguments'}: ${message}`, MAX_PROBLEM_LENGTH));
  return { ok: false, problem: ['Invalid arguments. Correct them and call again.', ...problems].join('\n') };
}

function mend(args: unknown, issue: z.core.$ZodIssue, overlong: 'cut' | 'refuse'): void {
  const key = issue.path.at(-1);
  const parent = issue.path.slice(0, -1).reduce((node, step) => (isContainer(node) ? node[step] : undefined), args);
  if (key === undefined || !isContainer(parent)) return;

  const value = parent[key];
  if (value === null) delete parent[key];
  if (issue.code !== 'too_big' || overlong === 'refuse') return;
  if (typeof value === 'string') parent[key] = shorten(value, Number(issue.maximum));
  if (Array.isArray(value)) parent[key] = value.slice(0, Number(issue.maximum));
}

function isContainer(value: unknown): value is Record<PropertyKey, unknown> {
  return typeof value === 'object' && value !== null;
}
