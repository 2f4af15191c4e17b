import { z } from 'zod';
import { termsOf, wordsOf } from '../../../codemap/terms.ts';
import { oneLine } from '../../../lib/format.ts';
import { foldersOf, labelsOf, withoutAccents } from '../text-index.ts';

/** The limit is in characters. A lesson is one or two sentences. */
export const MAX_LESSON_LENGTH = 500;
export const MAX_LESSON_FILES = 5;
/** These two limits apply to each repository. */
export const MAX_RULES = 100;
export const MAX_LEARNED = 5000;
/** Two texts that share this fraction of their terms say the same, unless only one of them is negated. */
const MIN_DUPLICATE_OVERLAP = 0.6;
const NEGATION = /\b(?:no|not|never|cannot|avoid|without)\b|n['’]t\b/i;

const lessonSourceSchema = z.object({
  /** A `rule` is a maintainer's own text. The other types are distilled by a model. */
  type: z
    .string()
    .trim()
    .toLowerCase()
    .pipe(z.enum(['rule', 'reflection', 'review', 'edit', 'rejection'])),
  task: z.string().max(100).nullable().default(null),
  pull: z.int().positive().nullable().default(null),
  /** The maintainer who taught a rule. */
  by: z.string().max(100).nullable().default(null),
});
export type LessonSource = z.infer<typeof lessonSourceSchema>;

const lessonFileSchema = z.object({
  path: z.string().min(1).max(1000),
  /** The versions of the file for which the lesson is known to be true, oldest first. */
  blobs: z.array(z.string().regex(/^[0-9a-f]{40,64}$/)).max(2),
});
/** A file that a lesson depends on. */
export type LessonFile = z.infer<typeof lessonFileSchema>;

/**
 * A lesson is one short piece of advice for later tasks, and one kind of learning (see `learning` in ../feature.ts). A
 * model distils it from what went wrong, or a maintainer teaches it, in which case it is called a rule.
 */
export const lessonSchema = z.object({
  text: z.string(),
  source: lessonSourceSchema,
  files: z.array(lessonFileSchema).max(MAX_LESSON_FILES).default([]),
  /** The title and labels of the task that it was learned from. Similar tasks find it by these. */
  topic: z.string().max(300).default(''),
  labels: z.array(z.string().max(100)).max(100).default([]),
  /** How often it was learned. */
  strength: z.int().min(1).max(1_000_000).default(1),
});
export type Lesson = z.infer<typeof lessonSchema>;

export interface StoredLesson extends Lesson {
  /** Ids count up within each repository, and are never reused. */
  readonly id: number;
}

export function isRule({ source }: Lesson): boolean {
  return source.type === 'rule';
}

export function termsIn(text: string): Set<string> {
  return new Set(wordsOf(withoutAccents(text)).flatMap(termsOf));
}

export function pathTerms(paths: readonly string[]): string[] {
  return paths.map((path) => `path:${oneLine(path)}`);
}

export function searchTermsOf(lesson: Lesson): string[] {
  const paths = lesson.files.map(({ path }) => path);
  const terms = new Set([
    ...termsIn(`${lesson.text} ${lesson.topic}`),
    ...pathTerms(paths),
    ...[...foldersOf(paths)].map((folder) => `folder:${oneLine(folder)}`),
    ...[...labelsOf(lesson.labels)].map((label) => `label:${oneLine(label)}`),
  ]);
  return [...terms];
}

/** Removes differences in letter case, spacing and final punctuation. */
export function normalizeText(text: string): string {
  return oneLine(text)
    .normalize('NFC')
    .toLowerCase()
    .replace(/[.!。]$/, '');
}

export function isNearDuplicate(a: string, b: string): boolean {
  if (normalizeText(a) === normalizeText(b)) return true;
  const [ours, theirs] = [termsIn(a), termsIn(b)];
  return (
    NEGATION.test(a) === NEGATION.test(b) &&
    ours.intersection(theirs).size / ours.union(theirs).size >= MIN_DUPLICATE_OVERLAP
  );
}
