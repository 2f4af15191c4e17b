import { LearningBudget } from '../learning/budget.ts';
import type { LearningJobContext } from '../learning/context.ts';
import { repositoryScope } from '../learning/context.ts';
import type { PastTask } from '../learning/trajectories.ts';
import { latestTasks } from '../learning/trajectories.ts';
import { toAssigned } from '../specialists/assign.ts';
import { nextStep } from '../specialists/backtest-plan.ts';
import { LATEST_TASKS } from '../specialists/cluster.ts';
import { mergedChange } from '../specialists/feature.ts';
import { backtestCases, changeStatus, saveBacktestCase, storedSpecialists } from '../specialists/queries.ts';
import type { BacktestCase, Page } from '../specialists/types.ts';
import { Replayer } from './replayer.ts';

/** The learning budget bounds each call, so a run needs no cap of its own. */
const NO_CAP = { usd: null, tokens: null };

/**
 * The background job that runs backtests (see `Backtest`). Each call replays one past task or records one verdict. It
 * returns false when every candidate is waiting for more merged tasks, for budget or for the model.
 */
export async function advanceBacktests(job: LearningJobContext): Promise<boolean> {
  const { repositoryId, deps } = job;
  const scope = repositoryScope(deps, repositoryId);
  using _mirror = deps.mirrors.hold(repositoryId);
  const tasks = await latestTasks(scope, LATEST_TASKS);
  if (!tasks[0] || !(await deps.store.tasks.get(tasks[0].taskId)).settings.learning) return false;

  for (const candidate of await storedSpecialists(scope)) {
    const { name, page, status, draftedFrom } = candidate;
    if (status !== 'candidate' || !page) continue;
    const step = nextStep({ page, draftedFrom, cases: await backtestCases(scope, name) }, tasks);
    if (step.type === 'wait') continue;
    if (step.type === 'replay') return await replayBothWays(job, page, step.task, step.soFar);
    await changeStatus(scope, candidate, step.type === 'passed' ? 'trial' : 'archived', 'backtest');
    return true;
  }
  return false;
}

async function replayBothWays(
  job: LearningJobContext,
  page: Page,
  past: PastTask,
  soFar: BacktestCase,
): Promise<boolean> {
  const { repositoryId, deps, signal } = job;
  const task = await deps.store.tasks.get(past.taskId);
  const budget = new LearningBudget(task, deps);
  if (!(await budget.isOpen())) return false;

  let result = soFar;
  const save = async (changes: Partial<BacktestCase>): Promise<true> => {
    result = { ...result, ...changes };
    await saveBacktestCase(repositoryScope(deps, repositoryId), page.name, result);
    return true;
  };
  const change = await mergedChange(job, past);
  if (!change) return await save({ isUsable: false });
  await job.fetchSubmodules?.([change.base]);

  const { title, body, labels } = task.brief;
  const replayed = { ...change, issue: { title, body, labels }, settings: task.settings };
  const before = new Date(past.startedAt);
  const source = { repositoryId, mirror: deps.mirrors.of(repositoryId) };
  await using replayer = new Replayer({ ...deps, models: budget.models, keepsTranscripts: false }, source);
  for (const [side, specialist] of [
    ['solvedWithout', null],
    ['solvedWith', toAssigned(page)],
  ] as const) {
    if (result[side] !== null) continue;
    const recallScope = { type: 'replay', past: { repositoryId, before }, specialist } as const;
    const { status, solved } = await replayer.replay(replayed, { recallScope, model: null, cap: NO_CAP }, { signal });
    if (status === 'interrupted') return true;
    // A run that ended on a spent budget or a model outage is retried later.
    if (status === 'errored' && budget.hasMissedCall) return false;
    // Any other run without a verdict counts against neither side, and must not hold up the later cases.
    if (status !== 'judged') return await save({ isUsable: false });
    await save({ [side]: solved });
  }
  return true;
}
