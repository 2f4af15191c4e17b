import type { Task } from '../../../core/task/task.ts';
import type { TreeFiles } from '../../../lib/files.ts';
import { latestChange } from '../../../messages/stop.ts';
import type { LearningTrigger } from '../../../store/occasions.ts';
import { type Lesson, lessonSchema } from '../lesson.ts';
import { isMerged, type PastTask } from '../trajectory-types.ts';
import { type Asker, askForLessons, groundsOf } from './ask.ts';
import { type Archive, evidenceOf } from './evidence.ts';
import { cleanText, faultOf } from './teach.ts';

const PROMPT = new URL('distil.md', import.meta.url);
const CHANGE_SHARE = 0.2;

export type Distillation =
  { readonly ok: true; readonly lessons: readonly Lesson[] } | { readonly ok: false; readonly reason: string };

const NOTHING: Distillation = { ok: true, lessons: [] };

/** The learn stage. `askerFor` gives a model that is charged to the task. */
export async function distil(
  { type, position }: LearningTrigger,
  archive: Archive,
  askerFor: (task: Task) => Asker,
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
    if (faultOf(text)) return [];
    const named = groundsOf(paths, trees);
    const files = named.length > 0 ? named : groundsOf(past.paths, trees);
    return lessonSchema.parse({ text, source, files, topic: past.title, labels: past.labels });
  });
  return { ok: true, lessons };
}

/**
 * The task's change, and the trees in which its lessons hold. Until a merge those are the trees before and after the
 * change, since the next task may start from either.
 */
async function workOf(task: Task, past: PastTask, archive: Archive): Promise<{ trees: TreeFiles[]; diff: string }> {
  const { history, trees } = archive.mirror;
  const { pins } = task.state;
  if (!pins) return { trees: [], diff: '' };
  const merged = isMerged(past.fate) ? past.fate?.head : undefined;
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
async function diffOf({ id, state }: Task, { store, mirror: { history, trees } }: Archive): Promise<string> {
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
