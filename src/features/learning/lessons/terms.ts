import { termsOf, wordsOf } from '../../../codemap/terms.ts';
import { oneLine } from '../../../messages/text.ts';
import type { LessonEntry } from '../../../store/lessons.ts';
import type { Lesson } from '../lesson.ts';
import { foldersOf, labelsOf, withoutAccents } from '../vectors.ts';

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
export function wording(text: string): string {
  return oneLine(text)
    .normalize('NFC')
    .toLowerCase()
    .replace(/[.!。]$/, '');
}

export function isNearDuplicate(a: string, b: string): boolean {
  if (wording(a) === wording(b)) return true;
  const [ours, theirs] = [termsIn(a), termsIn(b)];
  return (
    NEGATION.test(a) === NEGATION.test(b) && ours.intersection(theirs).size / ours.union(theirs).size >= ALIKE_FROM
  );
}
