import { z } from 'zod';
import { parseYaml } from '../../config/yaml.ts';
import { issueKindSchema, selectableStageSchema } from '../../core/task/routes.ts';
import type { Page } from './types.ts';

export const MAX_PAGE_BYTES = 16 * 1024;
const MAX_INSTRUCTION_CHARS = 4000;
const MAX_NAME_CHARS = 60;
const MAX_TRIGGERS = 50;
const MAX_TRIGGER_CHARS = 200;
const MAX_WILDCARDS = 4;
const MAX_CHOICES = 8;
/** A comma inside a glob's braces does not end the entry. */
const ENTRY = /(?:\{[^{}]{0,200}\}|[^,])+/g;
const DELIMITER = /^-{3,}$/;

/** A glob becomes a regular expression, and a complex one can backtrack for hours. */
export function isSafeGlob(glob: string): boolean {
  const [stars, choices] = [glob.match(/\*+/g) ?? [], glob.match(/,/g) ?? []];
  return stars.length <= MAX_WILDCARDS && choices.length <= MAX_CHOICES && !/[(+\\]/.test(glob);
}

/** Accepts a YAML list, or one line with commas. */
function listOf<T>(entry: z.ZodType<T, string>): z.ZodType<T[]> {
  const scalar = z.union([z.string(), z.number()]);
  return z
    .union([scalar, z.array(scalar)])
    .default([])
    .transform((value) => (Array.isArray(value) ? value.map(String) : (String(value).match(ENTRY) ?? [])))
    .transform((entries) => entries.map((text) => text.trim().toLowerCase()).filter(Boolean))
    .pipe(z.array(entry).max(MAX_TRIGGERS));
}

function oneOf<Word extends string>(words: readonly Word[]): z.ZodType<Word, string> {
  return z
    .string()
    .pipe(z.custom<Word>((text) => words.some((word) => word === text), `must be one of ${words.join(', ')}`));
}

const trigger = z.string().max(MAX_TRIGGER_CHARS);
const frontMatterSchema = z.strictObject({
  description: z.string().optional(),
  words: listOf(trigger),
  labels: listOf(trigger),
  paths: listOf(trigger.refine(isSafeGlob, `must be a plain glob, with at most ${MAX_WILDCARDS} wildcards`)),
  kinds: listOf(oneOf(issueKindSchema.options)),
  stages: listOf(oneOf(selectableStageSchema.options)),
});

export type PageResult = { readonly ok: true; readonly page: Page } | { readonly ok: false; readonly error: string };

/** Normalises a specialist's name, both for storing it and for looking up what a person typed. */
export function nameOf(text: string): string {
  const words =
    text
      .normalize('NFC')
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return words.join('-').slice(0, MAX_NAME_CHARS).toWellFormed();
}

/** Reads the YAML front matter and the instructions below it. An error message may quote the file. */
export function parsePage(name: string, bytes: Uint8Array): PageResult {
  const text = new TextDecoder().decode(bytes);
  if (/[\0\uFFFD]/.test(text)) return invalid('it is not UTF-8 text; save it as UTF-8');
  const lines = text.split(/\r\n?|\n/);
  const start = lines.findIndex((line) => line.trim() !== '');
  const end = lines.findIndex((line, index) => index > start && DELIMITER.test(line.trim()));
  if (!DELIMITER.test(lines[start]?.trim() ?? '') || end < 0) {
    return invalid('it must begin with its triggers, between two lines of `---`');
  }

  const head = parseYaml(lines.slice(start + 1, end).join('\n'), frontMatterSchema);
  if (!head.ok) {
    const errors = head.errors.map(({ key, line, message }) =>
      [line && `line ${start + 1 + line}`, key, message].filter(Boolean).join(': '),
    );
    return invalid(errors.join('; '));
  }
  const { description: _, ...triggers } = head.value;
  const { words, labels, paths, kinds } = triggers;
  const instructions = lines
    .slice(end + 1)
    .map((line) => line.trimEnd())
    .join('\n')
    .trim();
  if ([words, labels, paths, kinds].flat().length === 0)
    return invalid('it needs `words`, `labels`, `paths` or `kinds`');
  if (instructions === '') return invalid('it has no instructions below its triggers');
  if (instructions.length > MAX_INSTRUCTION_CHARS) {
    return invalid(
      `its instructions have ${instructions.length} characters, and the limit is ${MAX_INSTRUCTION_CHARS}`,
    );
  }
  return { ok: true, page: { name, instructions, ...triggers } };
}

function invalid(error: string): PageResult {
  return { ok: false, error };
}
