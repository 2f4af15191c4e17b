import { LearningBudget } from '../learning/budget.ts';
import type { LearningJobContext } from '../learning/context.ts';
import type { PastTask } from '../learning/trajectories.ts';
import { listSpecialists, readRepositoryPages } from './catalog.ts';
import { findCluster, LATEST_TASKS } from './cluster.ts';
import { draftPage, type Example } from './draft.ts';
import { updateStatuses } from './lifecycle.ts';

/** Ends trials, archives what has declined, and drafts a candidate where there is a new pattern. */
export async function maintainSpecialists(study: LearningJobContext): Promise<void> {
  const { repositoryId, parts } = study;
  const warn = (message: string): void => parts.log.warn({ repository: repositoryId }, message);
  await updateStatuses(parts.store, repositoryId, new Date(), warn);
  if (parts.learningUsd > 0) await draftCandidate(study, warn);
}

/** The base and the merged tip of a task's pull request, brought into the mirror. Null where either is gone. */
export async function mergedChange(
  { repositoryId, parts, fetch }: LearningJobContext,
  { base, pull, prOutcome: fate }: PastTask,
): Promise<{ base: string; fix: string } | null> {
  if (!base || !fate) return null;
  const { history } = parts.mirrors.of(repositoryId);
  // After a squash, no branch holds the pull request's own commits.
  await fetch([`refs/pull/${pull}/head`]);
  return (await history.has(base)) && (await history.has(fate.head)) ? { base, fix: fate.head } : null;
}

async function draftCandidate(study: LearningJobContext, warn: (message: string) => void): Promise<void> {
  const { repositoryId, parts, signal } = study;
  const { store, secrets } = parts;
  const tasks = await store.trajectories.latest(repositoryId, LATEST_TASKS, warn);
  if (!tasks[0]) return;
  // Its settings are the latest that are known.
  const latest = await store.tasks.get(tasks[0].taskId);
  const budget = new LearningBudget(latest, parts);
  if (!latest.settings.learning || !(await budget.isOpen())) return;

  const known = await store.specialists.all(repositoryId, warn);
  const pattern = await findCluster(tasks, known);
  if (!pattern) return;
  const [draftedFrom = [], heldOut = []] = [pattern.examples, pattern.heldOut].map((some) =>
    some.map(({ taskId }) => taskId),
  );
  const examples: Example[] = [];
  for (const task of pattern.examples) examples.push({ task, diff: await diffOf(study, task) });

  const tip = (await study.fetch(['HEAD'])).get('HEAD');
  const { trees } = parts.mirrors.of(repositoryId);
  const own = tip ? (await readRepositoryPages(await trees.files(tip))).pages : [];
  const shelved = (await listSpecialists(own, known)).map(({ page }) => page);
  const draft = await draftPage({
    examples,
    takenNames: [...new Set([...shelved, ...known].map(({ name }) => name))],
    model: budget.models.pick({
      taskId: latest.id,
      stage: 'learn',
      tier: 'primary',
      name: latest.settings.models.learn,
    }),
    secrets,
    signal,
  });
  if (draft.status === 'postponed') return warn(`A specialist could not be drafted yet. ${draft.reason}`);
  const page = draft.status === 'drafted' ? draft.page : null;
  await store.specialists.add(repositoryId, page?.name ?? `declined ${draftedFrom[0]}`, { page, draftedFrom, heldOut });
}

async function diffOf(study: LearningJobContext, task: PastTask): Promise<string | null> {
  const change = await mergedChange(study, task);
  return change && study.parts.mirrors.of(study.repositoryId).trees.diff(change.base, change.fix);
}

export { maintainSpecialists as tendSpecialists }; // TEMPORARY
