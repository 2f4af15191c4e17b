import type { Task } from '../../../core/task/task.ts';
import type { TreeFiles } from '../../../lib/files.ts';
import { latestChange } from '../../../messages/stop.ts';
import type { RepositoryScope } from '../context.ts';
import { isMerged, type PastTask, tasksByPosition } from '../trajectories.ts';
import type { LearningTrigger } from '../triggers.ts';
import { type AskDeps, askForLessons, lessonFilesOf } from './ask.ts';
import { type EvidenceSource, evidenceOf } from './evidence.ts';
import {
  isNearDuplicate,
  isRule,
  type Lesson,
  lessonSchema,
  MAX_LEARNED,
  MAX_LESSON_FILES,
  termsIn,
} from './lesson.ts';
import { editLessons, Lessons } from './queries.ts';
import { cleanText, textErrorOf } from './teach.ts';

const PROMPT = new URL('distil.md', import.meta.url);
const CHANGE_SHARE = 0.2;
const DUPLICATE_CANDIDATES = 30;
const MAX_DELETED_SHOWN = 10;

export type Distillation =
  { readonly ok: true; readonly lessons: readonly Lesson[] } | { readonly ok: false; readonly reason: string };

const NO_LESSONS: Distillation = { ok: true, lessons: [] };

/** Asks the model what can be learned from a trigger. The `learning` setting that the task ran with applies. */
export async function distil(
  { type, position }: LearningTrigger,
  source: EvidenceSource,
  chargedTo: (task: Task) => AskDeps,
): Promise<Distillation> {
  const past = (await tasksByPosition(source, [position])).get(position);
  if (!past) return { ok: false, reason: 'The record of the task cannot be read.' };
  const task = await source.store.tasks.get(past.taskId);
  if (!task.settings.learning) return NO_LESSONS;
  const evidence = await evidenceOf(type, past, source);
  const [main] = evidence;
  if (!main) return NO_LESSONS;

  const { trees, diff } = await changeOf(task, past, source);
  // Comparing terms catches a deleted lesson only in much the same words. The model can tell it in any.
  const deleted = await new Lessons(source).deletedTexts(termsIn(`${past.title} ${main.text}`), MAX_DELETED_SHOWN);
  const answer = await askForLessons(chargedTo(task), PROMPT, [
    { tag: 'issue', text: `${past.title}\n\n${past.body}` },
    { tag: 'change', text: diff, share: CHANGE_SHARE },
    ...evidence,
    { tag: 'deleted_lessons', text: deleted.join('\n') },
  ]);
  if (!answer.ok) return answer;

  const origin = { type: main.type, task: task.id, pull: past.pull };
  const lessons = answer.lessons.flatMap(({ text: rawText, paths }) => {
    const text = cleanText(rawText, source.secrets);
    // Half a lesson can say the opposite of the whole, so an overlong one is dropped, not truncated.
    if (textErrorOf(text)) return [];
    const named = lessonFilesOf(paths, trees);
    const files = named.length > 0 ? named : lessonFilesOf(past.paths, trees);
    return lessonSchema.parse({ text, source: origin, files, topic: past.title, labels: past.labels });
  });
  return { ok: true, lessons };
}

/**
 * Returns the task's diff, and the trees in which its lessons are true. Until a merge those are the trees before and
 * after the change, since the next task may start from either.
 */
async function changeOf(
  task: Task,
  past: PastTask,
  source: EvidenceSource,
): Promise<{ trees: TreeFiles[]; diff: string }> {
  const { history, trees } = source.mirror;
  const { pins } = task.state;
  if (!pins) return { trees: [], diff: '' };
  const merged = isMerged(past.prOutcome) ? past.prOutcome?.head : undefined;
  const wanted = (merged ? [merged] : [pins.base, past.head]).filter((commit) => typeof commit === 'string');
  const present = async (objects: readonly string[]): Promise<string[]> => {
    const found = await Promise.all(objects.map((object) => history.has(object)));
    return objects.filter((_, index) => found[index]);
  };

  // Fetch missing commits, since this worker may never have mirrored the repository.
  if ((await present(wanted)).length < wanted.length) {
    await source.fetch(['HEAD', ...(past.pull === null ? [] : [`refs/pull/${past.pull}/head`])]);
  }
  return {
    trees: await Promise.all((await present(wanted)).map((commit) => trees.files(commit))),
    diff: await diffOf(task, source),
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

/**
 * Stores distilled lessons. A near-duplicate strengthens the existing lesson instead, at most once for each call. One
 * that a person deleted is dropped.
 */
export function saveLessons(scope: RepositoryScope, learned: readonly Lesson[]): Promise<void> {
  return editLessons(scope, async (lessons) => {
    const rules = await lessons.rules();
    const saved = new Set<number>();
    for (const lesson of learned) {
      const terms = new Map([...termsIn(lesson.text)].map((term) => [term, 1]));
      const similar = await lessons.search({ terms, atLeast: 1, before: null, limit: DUPLICATE_CANDIDATES });
      const duplicate = [...rules, ...similar].find(({ text }) => isNearDuplicate(text, lesson.text));
      const deleted = duplicate ? [] : await lessons.deletedTexts(termsIn(lesson.text), DUPLICATE_CANDIDATES);
      if (deleted.some((text) => isNearDuplicate(text, lesson.text))) continue;
      if (duplicate && !saved.has(duplicate.id)) await lessons.revise(duplicate.id, strengthened(duplicate, lesson));
      saved.add(duplicate?.id ?? (await lessons.add(lesson)));
    }
    await lessons.trim(MAX_LEARNED);
  });
}

function strengthened(known: Lesson, relearned: Lesson): Lesson {
  const strength = known.strength + 1;
  if (isRule(known)) return { ...known, strength };
  const now = new Map(relearned.files.map(({ path, blobs }) => [path, blobs]));
  const haveFilesChanged = known.files.some(({ path, blobs }) => now.get(path)?.every((blob) => !blobs.includes(blob)));
  // If the files changed, the new text wins: "Test with jest" and "Test with vitest" are near-duplicates.
  if (haveFilesChanged) return { ...relearned, strength };
  const others = known.files.filter(({ path }) => !now.has(path));
  return { ...known, strength, files: [...others, ...relearned.files].slice(0, MAX_LESSON_FILES) };
}
