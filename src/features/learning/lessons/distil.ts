import type { Task } from '../../../core/task/task.ts';
import type { TreeFiles } from '../../../lib/files.ts';
import { latestChange } from '../../../messages/stop.ts';
import type { LearningTrigger } from '../../../store/occasions.ts';
import { isMerged, type PastTask } from '../trajectories.ts';
import { type AskDeps, askForLessons, lessonFilesOf } from './ask.ts';
import { type EvidenceSource, evidenceOf } from './evidence.ts';
import {
  entryOf,
  isNearDuplicate,
  isRule,
  type Lesson,
  lessonSchema,
  MAX_LEARNED,
  MAX_LESSON_FILES,
  termsIn,
} from './lesson.ts';
import { cleanText, type LessonScope, textErrorOf } from './teach.ts';

const PROMPT = new URL('distil.md', import.meta.url);
const CHANGE_SHARE = 0.2;

export type Distillation =
  { readonly ok: true; readonly lessons: readonly Lesson[] } | { readonly ok: false; readonly reason: string };

const NOTHING: Distillation = { ok: true, lessons: [] };

/** The learn stage. `askerFor` gives a model that is charged to the task. */
export async function distil(
  { type, position }: LearningTrigger,
  archive: EvidenceSource,
  askerFor: (task: Task) => AskDeps,
): Promise<Distillation> {
  const { store, repositoryId, secrets, warn } = archive;
  const past = (await store.trajectories.at(repositoryId, [position], warn)).get(position);
  if (!past) return { ok: false, reason: 'The record of the task cannot be read.' };
  const task = await store.tasks.get(past.taskId);
  if (!task.settings.learning) return NOTHING;
  const evidence = await evidenceOf(type, past, archive);
  const [main] = evidence;
  if (!main) return NOTHING;

  const { trees, diff } = await workOf(task, past, archive);
  const answer = await askForLessons(askerFor(task), PROMPT, [
    { tag: 'issue', text: `${past.title}\n\n${past.body}` },
    { tag: 'change', text: diff, share: CHANGE_SHARE },
    ...evidence,
  ]);
  if (!answer.ok) return answer;

  const source = { type: main.type, task: task.id, pull: past.pull };
  const lessons = answer.lessons.flatMap(({ text: said, paths }) => {
    const text = cleanText(said, secrets);
    // Half a lesson can say the opposite of the whole, so an overlong one is dropped and not cut.
    if (textErrorOf(text)) return [];
    const named = lessonFilesOf(paths, trees);
    const files = named.length > 0 ? named : lessonFilesOf(past.paths, trees);
    return lessonSchema.parse({ text, source, files, topic: past.title, labels: past.labels });
  });
  return { ok: true, lessons };
}

/**
 * The task's change, and the trees in which its lessons hold. Until a merge those are the trees before and after the
 * change, since the next task may start from either.
 */
async function workOf(
  task: Task,
  past: PastTask,
  archive: EvidenceSource,
): Promise<{ trees: TreeFiles[]; diff: string }> {
  const { history, trees } = archive.mirror;
  const { pins } = task.state;
  if (!pins) return { trees: [], diff: '' };
  const merged = isMerged(past.prOutcome) ? past.prOutcome?.head : undefined;
  const wanted = (merged ? [merged] : [pins.base, past.head]).filter((commit) => typeof commit === 'string');
  const present = async (objects: readonly string[]): Promise<string[]> => {
    const found = await Promise.all(objects.map((object) => history.has(object)));
    return objects.filter((_, index) => found[index]);
  };

  // This worker may never have had the repository.
  if ((await present(wanted)).length < wanted.length) {
    await archive.fetch(['HEAD', ...(past.pull === null ? [] : [`refs/pull/${past.pull}/head`])]);
  }
  return {
    trees: await Promise.all((await present(wanted)).map((commit) => trees.files(commit))),
    diff: await diffOf(task, archive),
  };
}

/** Only the worker that made a change has its trees. Any other rebuilds them from the task's checkpoints. */
async function diffOf({ id, state }: Task, { store, mirror: { history, trees } }: EvidenceSource): Promise<string> {
  const change = latestChange(state);
  if (!change) return '';
  for (const tree of [change.from, change.to]) {
    if (await history.has(tree)) continue;
    const saved = (await store.tasks.patches(id)).find((patch) => patch.tree === tree);
    if (!saved || !(await history.has(saved.against))) return '';
    await trees.apply(saved.against, saved.patch);
  }
  return trees.diff(change.from, change.to);
}

const CANDIDATES = 30;

/** Stores distilled lessons. A near-duplicate strengthens the lesson that exists, once however often it is said. */
export function saveLessons({ store, repositoryId, warn }: LessonScope, learned: readonly Lesson[]): Promise<void> {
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
