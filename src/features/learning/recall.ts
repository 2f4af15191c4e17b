import { namedPaths } from '../../codemap/signals/mentions.ts';
import { masked } from '../../lib/mask.ts';
import { assignSpecialist } from '../specialists/assign.ts';
import type { Specialist } from '../specialists/types.ts';
import { pastScopeOf, type RecallContext } from './context.ts';
import { selectLessons } from './lessons/select.ts';
import { trimToWordLimit } from './recall-messages.ts';
import type { FailurePattern, Recall, RecalledLesson, RelatedWork } from './recall-types.ts';
import { closest, findRelated, findRelatedCommits, likelyFiles, type PastScope } from './related.ts';
import type { Subject } from './text-index.ts';
import type { PastTask } from './trajectories.ts';

const RELATED = 3;
const PATHS_OF_RELATED = 5;
const TOLD_FROM_TASKS = 3;
/** A commit's subject says less than a task's issue. */
const COMMIT_FACTOR = 0.7;

type Experience = Pick<Recall, 'related' | 'patterns' | 'likelyFiles'>;

/** What the repository's past has to say about a task. */
export async function recall(scene: RecallContext): Promise<Recall> {
  const { task, files } = scene;
  const { title, body, labels } = task.brief;
  const text = { title, body: [...task.state.guidance, body].join('\n') };
  const named = namedPaths(
    files.entries.map(({ path }) => path),
    text,
  );
  const subject = { ...text, labels, paths: named };

  const past = pastScopeOf(scene);
  const experience = past ? await experienceOf(scene, past, subject) : { related: [], patterns: [], likelyFiles: [] };
  const assignment = await assignSpecialist(scene, {
    ...subject,
    paths: [...named, ...experience.likelyFiles.slice(0, 1)],
  });
  const paths = [...named, ...experience.likelyFiles];
  const lessons = past ? await selectLessons(scene, past, { ...subject, paths }) : [];
  return trimToWordLimit(masked({ ...experience, lessons, ...assignment }, scene.secrets));
}

/** A task's saved recall as it stands now: edited lessons have their new text, and what was deleted or archived is gone. */
export async function refreshRecall(
  saved: Recall,
  scene: Pick<RecallContext, 'task' | 'recallScope' | 'store' | 'secrets' | 'warn'>,
): Promise<Recall> {
  const { task, recallScope, store, secrets, warn } = scene;
  if (recallScope.type === 'replay') return saved;
  const lessons: RecalledLesson[] = [];
  for (const recalled of task.settings.learning ? saved.lessons : []) {
    const lesson = await store.lessons.get(task.repositoryId, recalled.id, warn);
    if (lesson) lessons.push({ ...recalled, text: masked(lesson.text, secrets) });
  }
  const stored = saved.specialist ? await store.specialists.all(task.repositoryId, warn) : [];
  const isArchived = masked(stored, secrets).some(
    (specialist) => specialist.status === 'archived' && isAbout(specialist, saved.specialist),
  );
  return trimToWordLimit({ ...saved, lessons, specialist: isArchived ? null : saved.specialist });
}

/** A repository's page may have the name of a grown specialist. Only a writer's decision then applies to both. */
function isAbout({ name, page, decidedBy }: Specialist, assigned: Recall['specialist']): boolean {
  return name === assigned?.name && (!page || decidedBy === 'writer' || page.instructions === assigned.instructions);
}

async function experienceOf(scene: RecallContext, past: PastScope, subject: Subject): Promise<Experience> {
  const { store, mirror, start, files, warn } = scene;
  const tasks = await findRelated(store, past, subject, warn);
  const close = closest(tasks, subject).slice(0, RELATED);
  const history = close.length < RELATED ? await mirror.history.recent(start) : [];
  // A merged task is in the history too, and is told once.
  const isOurs = (sha: string, text: string): boolean =>
    tasks.some(({ task }) => task.head === sha || (task.subject !== null && text.includes(task.subject)));
  const commits = findRelatedCommits(history, subject).filter(({ commit }) => !isOurs(commit.sha, commit.subject));

  const related: RelatedWork[] = [
    ...close.map(toRelatedWork),
    ...commits.map(({ commit }) => ({ type: 'commit' as const, ...commit })),
  ];
  const work = [
    ...tasks.map(({ task, relatedness }) => ({ paths: task.paths, relatedness })),
    ...commits.map(({ commit, relatedness }) => ({ paths: commit.paths, relatedness: relatedness * COMMIT_FACTOR })),
  ];
  return {
    related: related.slice(0, RELATED).map((each) => ({ ...each, paths: each.paths.slice(0, PATHS_OF_RELATED) })),
    patterns: await patternsAmong(
      tasks.map(({ task }) => task),
      scene,
    ),
    likelyFiles: likelyFiles(work, subject.paths, new Set(files.entries.map(({ path }) => path))),
  };
}

function toRelatedWork({
  title,
  subject,
  paths,
  pull,
  attempts,
  escalations,
  prOutcome: fate,
  status,
}: PastTask): RelatedWork {
  const result = fate?.outcome ?? (status === 'succeeded' ? 'delivered' : 'failed');
  return { type: 'task', title, subject, paths, pull, result, attempts, escalations };
}

async function patternsAmong(tasks: readonly PastTask[], scene: RecallContext): Promise<FailurePattern[]> {
  const { task, store, recallScope } = scene;
  const patterns: FailurePattern[] = [];
  for (const pattern of failurePatterns(tasks)) {
    const isNews =
      recallScope.type === 'live' &&
      pattern.tasks >= TOLD_FROM_TASKS &&
      (await store.trajectories.claimPattern(task.repositoryId, pattern.key, pattern.tasks, task.id));
    patterns.push({ ...pattern, isNews });
  }
  return patterns;
}

const MIN_TASKS = 2;
const MAX_PATTERNS = 2;

/** What went wrong alike in several of these tasks, the most frequent first. */
export function failurePatterns(tasks: readonly PastTask[]): Omit<FailurePattern, 'isNews'>[] {
  const mishaps = tasks
    .toSorted((a, b) => b.endedAt.localeCompare(a.endedAt))
    .flatMap(({ taskId, mishaps: all }) => all.map((mishap) => ({ ...mishap, taskId })));
  return [...Map.groupBy(mishaps, ({ key }) => key)]
    .map(([key, alike]) => ({
      key,
      summary: alike[0]?.summary ?? '',
      cause: alike.find(({ reflection }) => reflection)?.reflection ?? null,
      tasks: new Set(alike.map(({ taskId }) => taskId)).size,
    }))
    .filter((pattern) => pattern.tasks >= MIN_TASKS)
    .sort((a, b) => b.tasks - a.tasks)
    .slice(0, MAX_PATTERNS);
}
