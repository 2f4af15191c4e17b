import { z } from 'zod';
import { termsOf, wordsOf } from '../../../codemap/terms.ts';
import { oneLine } from '../../../messages/text.ts';
import type { LessonEntry } from '../../../store/lessons.ts';
import { foldersOf, labelsOf, withoutAccents } from '../text-index.ts';

/** In characters. A lesson is one or two sentences. */
export const MAX_LESSON_LENGTH = 500;
export const MAX_LESSON_FILES = 5;
/** For each repository. */
export const MAX_RULES = 100;
export const MAX_LEARNED = 5000;

const lessonSourceSchema = z.object({
  /** `rule` is what a writer taught in so many words. The others are distilled by a model. */
  type: z
    .string()
    .trim()
    .toLowerCase()
    .pipe(z.enum(['rule', 'reflection', 'review', 'edit', 'rejection'])),
  task: z.string().max(100).nullable().default(null),
  pull: z.int().positive().nullable().default(null),
  /** The writer who taught a rule. */
  by: z.string().max(100).nullable().default(null),
});
export type LessonSource = z.infer<typeof lessonSourceSchema>;

const lessonFileSchema = z.object({
  path: z.string().min(1).max(1000),
  /** The contents with which the lesson is known to hold, the latest last. */
  blobs: z.array(z.string().regex(/^[0-9a-f]{40,64}$/)).max(2),
});
/** A file that a lesson rests on. */
export type LessonFile = z.infer<typeof lessonFileSchema>;

export const lessonSchema = z.object({
  text: z.string(),
  source: lessonSourceSchema,
  files: z.array(lessonFileSchema).max(MAX_LESSON_FILES).default([]),
  /** The title and labels of the task that it grew from, by which a like task finds it. */
  topic: z.string().max(300).default(''),
  labels: z.array(z.string().max(100)).max(100).default([]),
  /** How often it was learned. */
  strength: z.int().min(1).max(1_000_000).default(1),
});
export type Lesson = z.infer<typeof lessonSchema>;

export interface StoredLesson extends Lesson {
  /** Counted for each repository, and never used twice. */
  readonly id: number;
}

export function isRule({ source }: Lesson): boolean {
  return source.type === 'rule';
}

/** The share of their terms that two texts have in common when they say the same. */
const ALIKE_FROM = 0.6;
const NEGATION = /\b(?:no|not|never|cannot|avoid|without)\b|n['’]t\b/i;

export function termsIn(text: string): Set<string> {
  return new Set(wordsOf(withoutAccents(text)).flatMap(termsOf));
}

export function pathTerms(paths: readonly string[]): string[] {
  return paths.map((path) => `path:${oneLine(path)}`);
}

/** The lesson with all that it is found by. */
export function entryOf(lesson: Lesson): LessonEntry {
  const paths = lesson.files.map(({ path }) => path);
  const terms = new Set([
    ...termsIn(`${lesson.text} ${lesson.topic}`),
    ...pathTerms(paths),
    ...[...foldersOf(paths)].map((folder) => `folder:${oneLine(folder)}`),
    ...[...labelsOf(lesson.labels)].map((label) => `label:${oneLine(label)}`),
  ]);
  return { lesson, terms: [...terms] };
}

/** Equal for two texts that differ only in letter case, spacing and the closing stop. */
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
    NEGATION.test(a) === NEGATION.test(b) && ours.intersection(theirs).size / ours.union(theirs).size >= ALIKE_FROM
  );
}
