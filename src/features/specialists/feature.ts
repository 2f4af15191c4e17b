import { LearningBudget } from '../learning/budget.ts';
import type { LearningJobContext } from '../learning/context.ts';
import { type RepositoryScope, repositoryScope } from '../learning/context.ts';
import type { PastTask } from '../learning/trajectories.ts';
import { latestTasks } from '../learning/trajectories.ts';
import { listSpecialists, readRepositoryPages } from './catalog.ts';
import { findCluster, LATEST_TASKS } from './cluster.ts';
import { draftPage, type Example } from './draft.ts';
import { updateStatuses } from './lifecycle.ts';
import { saveDraft, storedSpecialists } from './queries.ts';

/** The background job that ends trials, archives declining specialists, and drafts a candidate from similar tasks. */
export async function maintainSpecialists(job: LearningJobContext): Promise<void> {
  const scope = repositoryScope(job.deps, job.repositoryId);
  await updateStatuses(scope, new Date());
  if (job.deps.learningUsd > 0) await draftCandidate(job, scope);
}

async function draftCandidate(job: LearningJobContext, scope: RepositoryScope): Promise<void> {
  const { repositoryId, deps, signal } = job;
  const tasks = await latestTasks(scope, LATEST_TASKS);
  if (!tasks[0]) return;
  // The latest task has the most recent settings that are known.
  const latest = await deps.store.tasks.get(tasks[0].taskId);
  const budget = new LearningBudget(latest, deps);
  if (!latest.settings.learning || !(await budget.isOpen())) return;

  const stored = await storedSpecialists(scope);
  const cluster = await findCluster(tasks, stored);
  if (!cluster) return;
  const { trees } = deps.mirrors.of(repositoryId);
  const examples: Example[] = [];
  for (const task of cluster.examples) {
    const change = await mergedChange(job, task);
    examples.push({ task, diff: change && (await trees.diff(change.base, change.fix)) });
  }

  const tip = (await job.fetch(['HEAD'])).get('HEAD');
  const repoPages = tip ? (await readRepositoryPages(await trees.files(tip))).pages : [];
  const listed = (await listSpecialists(repoPages, stored)).map(({ page }) => page);
  const takenNames = [...new Set([...listed, ...stored].map(({ name }) => name))];
  const { id: taskId, settings } = latest;
  const model = budget.models.pick({ taskId, stage: 'learn', tier: 'primary', name: settings.models.learn });
  const draft = await draftPage({ examples, takenNames, model, secrets: deps.secrets, signal });
  if (draft.status === 'postponed') return scope.warn(`A specialist could not be drafted yet. ${draft.reason}`);

  const page = draft.status === 'drafted' ? draft.page : null;
  const draftedFrom = cluster.examples.map((task) => task.taskId);
  const heldOut = cluster.heldOut.map((task) => task.taskId);
  await saveDraft(scope, page?.name ?? `declined ${draftedFrom[0]}`, { page, draftedFrom, heldOut });
}

/** Fetches the base and the merged head of a task's pull request into the mirror. Returns null if either is gone. */
export async function mergedChange(
  { repositoryId, deps, fetch }: LearningJobContext,
  { base, pull, prOutcome }: PastTask,
): Promise<{ base: string; fix: string } | null> {
  if (!base || !prOutcome) return null;
  const { history } = deps.mirrors.of(repositoryId);
  // Fetch the pull request's ref, because after a squash merge no branch contains its commits.
  await fetch([`refs/pull/${pull}/head`]);
  return (await history.has(base)) && (await history.has(prOutcome.head)) ? { base, fix: prOutcome.head } : null;
}
