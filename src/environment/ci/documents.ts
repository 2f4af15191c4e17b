// Reads other tools' files. A part that has an unexpected shape counts as absent, since its own tool reports that.
import { type ParseError, parse as parseJsonc } from 'jsonc-parser';
import { parse as parseYaml } from 'yaml';
import { z } from 'zod';

export type Variables = Readonly<Record<string, string>>;

export const text = z.union([z.string(), z.boolean().transform(String), z.number().transform(String)]);
export const optionalText = text.nullable().catch(null);

/** A list, or one item that stands for a list. */
export function listOf<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  return z
    .unknown()
    .optional()
    .transform((value) => [value ?? []].flat().flatMap((it) => item.safeParse(it).data ?? []));
}

export function mapOf<T>(item: z.ZodType<T>): z.ZodType<Record<string, T>> {
  return z
    .record(z.string(), z.unknown())
    .catch({})
    .transform((map) =>
      Object.fromEntries(
        Object.entries(map).flatMap(([key, value]) => {
          const parsed = item.safeParse(value);
          return parsed.success ? [[key, parsed.data]] : [];
        }),
      ),
    );
}

/** The text of some of a tree's files, each parsed once for a schema. */
export class Documents {
  /** The files that could not be parsed. */
  readonly malformed = new Set<string>();
  readonly #texts: ReadonlyMap<string, string>;
  readonly #results = new Map<z.ZodType, Map<string, unknown>>();

  constructor(texts: ReadonlyMap<string, string>) {
    this.#texts = texts;
  }

  paths(pattern: RegExp): string[] {
    return [...this.#texts.keys()].filter((path) => pattern.test(path));
  }

  text(path: string): string | undefined {
    return this.#texts.get(path);
  }

  /** Returns undefined for a file that is missing or malformed. */
  read<T>(path: string, schema: z.ZodType<T>): T | undefined {
    const results = this.#results.get(schema) ?? new Map<string, unknown>();
    this.#results.set(schema, results);
    if (!results.has(path)) results.set(path, schema.safeParse(this.#parse(path)).data);
    return results.get(path) as T | undefined;
  }

  #parse(path: string): unknown {
    const source = this.#texts.get(path);
    if (source === undefined) return undefined;
    try {
      return path.endsWith('.json') ? fromJsonc(source) : fromYaml(source);
    } catch {
      this.malformed.add(path);
      return undefined;
    }
  }
}

function fromJsonc(source: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parseJsonc(source, errors, { allowTrailingComma: true });
  if (errors.length > 0) throw new SyntaxError('The file is not JSON.');
  return value;
}

/** Numbers stay text, or version 3.10 would become 3.1. */
function fromYaml(source: string): unknown {
  const value: unknown = parseYaml(source, {
    customTags: (tags) => tags.filter((it) => typeof it === 'string' || !/:(?:int|float)$/.test(it.tag)),
    merge: true,
    uniqueKeys: false,
    logLevel: 'error',
  });
  // This throws for an alias that holds itself.
  return JSON.parse(JSON.stringify(value));
}
