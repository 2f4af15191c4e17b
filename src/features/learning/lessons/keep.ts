import { isRule, type Lesson, MAX_LEARNED, MAX_LESSON_FILES } from '../lesson.ts';
import type { Notebook } from './teach.ts';
import { entryOf, isNearDuplicate, termsIn } from './terms.ts';

const CANDIDATES = 30;

/** Stores distilled lessons. A near-duplicate strengthens the lesson that exists, once however often it is said. */
export function keepLessons({ store, repositoryId, warn }: Notebook, learned: readonly Lesson[]): Promise<void> {
  return store.transaction(async ({ lessons }) => {
    await lessons.lock(repositoryId);
    const rules = await lessons.rules(repositoryId, null, warn);
    const kept = new Set<number>();
    for (const lesson of learned) {
      const terms = new Map([...termsIn(lesson.text)].map((term) => [term, 1]));
      const similar = await lessons.search(repositoryId, { terms, atLeast: 1, before: null, limit: CANDIDATES }, warn);
      const twin = [...rules, ...similar].find(({ text }) => isNearDuplicate(text, lesson.text));
      if (twin && !kept.has(twin.id)) await lessons.revise(repositoryId, twin.id, entryOf(strengthened(twin, lesson)));
      kept.add(twin?.id ?? (await lessons.add(repositoryId, entryOf(lesson))));
    }
    await lessons.trim(repositoryId, MAX_LEARNED);
  });
}

function strengthened(known: Lesson, again: Lesson): Lesson {
  const strength = known.strength + 1;
  if (isRule(known)) return { ...known, strength };
  const now = new Map(again.files.map(({ path, blobs }) => [path, blobs]));
  const hasMovedOn = known.files.some(({ path, blobs }) => now.get(path)?.every((blob) => !blobs.includes(blob)));
  // "Test with jest" and "Test with vitest" are alike, and only the later one was seen to hold with the files as they are.
  if (hasMovedOn) return { ...again, strength };
  const others = known.files.filter(({ path }) => !now.has(path));
  return { ...known, strength, files: [...others, ...again.files].slice(0, MAX_LESSON_FILES) };
}
