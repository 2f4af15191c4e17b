import { sql } from 'kysely';
import { namedPaths } from '../../codemap/signals/mentions.ts';
import type { PastChange } from '../../codemap/types.ts';
import { masked } from '../../lib/redact.ts';
import { assignSpecialist } from '../specialists/assign.ts';
import { storedSpecialists } from '../specialists/queries.ts';
import type { Specialist } from '../specialists/types.ts';
import { type PastScope, pastScopeOf, type RecallContext, type TaskScope } from './context.ts';
import { Lessons } from './lessons/queries.ts';
import { selectLessons } from './lessons/select.ts';
import { trimToWordLimit } from './recall-messages.ts';
import type { FailurePattern, Recall, RecalledLesson, RelatedWork } from './recall-types.ts';
import { closest, findRelated, findRelatedCommits, likelyFiles } from './related.ts';
import type { Subject } from './text-index.ts';
import type { PastTask } from './trajectories.ts';

/** While fewer past tasks than this are related, commits from git's history fill the remaining places. */
const MAX_RELATED = 3;
const PATHS_PER_RELATED = 5;
/** A commit's subject says less than a task's issue, so a related commit counts for less. */
const COMMIT_FACTOR = 0.7;
const MAX_PATTERNS = 2;
const MIN_TASKS_IN_PATTERN = 2;
/** From this size on, the status comment reports a pattern: once, and again whenever it has grown. */
const MIN_TASKS_TO_REPORT = 3;

type PastWork = Pick<Recall, 'related' | 'patterns' | 'likelyFiles'>;
const NO_PAST_WORK: PastWork = { related: [], patterns: [], likelyFiles: [] };

/** Collects the lessons, related work and specialist that apply to a task. */
export async function recall(context: RecallContext): Promise<Recall> {
  const { task, files, secrets } = context;
  const { title, body, labels } = task.brief;
  const text = { title, body: [...task.state.guidance, body].join('\n') };
  const allPaths = files.entries.map(({ path }) => path);
  const named = namedPaths(allPaths, text);
  const subjectWith = (likely: readonly string[]): Subject => ({ ...text, labels, paths: [...named, ...likely] });

  const past = pastScopeOf(context);
  const work = past ? await findPastWork(context, past, subjectWith([])) : NO_PAST_WORK;
  const assignment = await assignSpecialist(context, subjectWith(work.likelyFiles.slice(0, 1)));
  const lessons = past ? await selectLessons(context, past, subjectWith(work.likelyFiles)) : [];
  return trimToWordLimit(masked({ ...work, lessons, ...assignment }, secrets));
}

/** Updates a task's saved recall: edited lessons get their new text, and deleted or archived items are removed. */
export async function refreshRecall(saved: Recall, scope: TaskScope): Promise<Recall> {
  const { task, recallScope, secrets } = scope;
  if (recallScope.type === 'replay') return saved;
  const lessons: RecalledLesson[] = [];
  for (const recalled of task.settings.learning ? saved.lessons : []) {
    const lesson = await new Lessons(scope).get(recalled.id);
    if (lesson) lessons.push({ ...recalled, text: masked(lesson.text, secrets) });
  }
  const stored = saved.specialist ? masked(await storedSpecialists(scope), secrets) : [];
  const isArchived = stored.some((each) => each.status === 'archived' && appliesTo(each, saved.specialist));
  return trimToWordLimit({ ...saved, lessons, specialist: isArchived ? null : saved.specialist });
}

/**
 * Whether a stored status applies to the assigned specialist. A repository's page may share its name with a grown
 * specialist, and then only a maintainer's decision applies to both.
 */
function appliesTo({ name, page, decidedBy }: Specialist, assigned: Recall['specialist']): boolean {
  return name === assigned?.name && (!page || decidedBy === 'writer' || page.instructions === assigned.instructions);
}

async function findPastWork(context: RecallContext, past: PastScope, subject: Subject): Promise<PastWork> {
  const { mirror, start, files } = context;
  const scored = await findRelated(past, subject);
  const tasks = scored.map(({ task }) => task);
  const close = closest(scored, subject).slice(0, MAX_RELATED);
  const history = close.length < MAX_RELATED ? await mirror.history.recent(start) : [];
  // A merged task is also in git's history, and must be listed only once.
  const isFromTask = (commit: PastChange): boolean =>
    tasks.some((task) => task.head === commit.sha || (task.subject !== null && commit.subject.includes(task.subject)));
  const commits = findRelatedCommits(history, subject).filter((commit) => !isFromTask(commit));

  const related: RelatedWork[] = [
    ...close.map(toRelatedWork),
    ...commits.map(({ relatedness: _, ...commit }) => ({ type: 'commit' as const, ...commit })),
  ];
  const changes = [
    ...scored.map(({ task, relatedness }) => ({ paths: task.paths, relatedness })),
    ...commits.map(({ paths, relatedness }) => ({ paths, relatedness: relatedness * COMMIT_FACTOR })),
  ];
  const patterns: FailurePattern[] = [];
  for (const pattern of failurePatterns(tasks))
    patterns.push({ ...pattern, isNews: await claimReport(pattern, context) });
  return {
    related: related.slice(0, MAX_RELATED).map((each) => ({ ...each, paths: each.paths.slice(0, PATHS_PER_RELATED) })),
    patterns,
    likelyFiles: likelyFiles(changes, subject.paths, new Set(files.entries.map(({ path }) => path))),
  };
}

function toRelatedWork(task: PastTask): RelatedWork {
  const { title, subject, paths, pull, attempts, escalations } = task;
  const result = task.prOutcome?.outcome ?? (task.status === 'succeeded' ? 'delivered' : 'failed');
  return { type: 'task', title, subject, paths, pull, result, attempts, escalations };
}

/** Returns the errors that several of these tasks share, the most frequent first. */
function failurePatterns(tasks: readonly PastTask[]): Omit<FailurePattern, 'isNews'>[] {
  const errors = tasks
    .toSorted((a, b) => b.endedAt.localeCompare(a.endedAt))
    .flatMap(({ taskId, mishaps }) => mishaps.map((error) => ({ ...error, taskId })));
  return [...Map.groupBy(errors, ({ key }) => key)]
    .map(([key, similar]) => ({
      key,
      summary: similar[0]?.summary ?? '',
      cause: similar.find(({ reflection }) => reflection)?.reflection ?? null,
      tasks: new Set(similar.map(({ taskId }) => taskId)).size,
    }))
    .filter((pattern) => pattern.tasks >= MIN_TASKS_IN_PATTERN)
    .sort((a, b) => b.tasks - a.tasks)
    .slice(0, MAX_PATTERNS);
}

/** Returns whether this task is the one that reports the pattern. A repeated call returns the same answer. */
async function claimReport({ key, tasks }: Omit<FailurePattern, 'isNews'>, scope: TaskScope): Promise<boolean> {
  const { store, repositoryId, task, recallScope } = scope;
  if (recallScope.type === 'replay' || tasks < MIN_TASKS_TO_REPORT) return false;
  const { rows } = await sql`insert into told_patterns values (${repositoryId}, ${key}, ${tasks}, ${task.id})
    on conflict (repository_id, key) do update set tasks = excluded.tasks, task_id = excluded.task_id
      where told_patterns.tasks < excluded.tasks or told_patterns.task_id = excluded.task_id
    returning 1`.execute(store.db);
  return rows.length > 0;
}
