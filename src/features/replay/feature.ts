import { LearningBudget } from '../learning/budget.ts';
import type { LearningJobContext } from '../learning/context.ts';
import type { PastTask } from '../learning/trajectories.ts';
import { toAssigned } from '../specialists/assign.ts';
import { nextStep } from '../specialists/backtest-plan.ts';
import { LATEST_TASKS } from '../specialists/cluster.ts';
import { mergedChange } from '../specialists/feature.ts';
import type { BacktestCase, Page } from '../specialists/types.ts';
import { Replayer } from './replayer.ts';

/** The learning budget bounds each call, so a run needs no cap of its own. */
const NO_CAP = { usd: null, tokens: null };

/**
 * Takes one step in a backtest of one of the repository's candidates: one past task, or the verdict. Gives whether to
 * go on. It does not when all wait for more merged tasks, for a budget or for the model.
 */
export async function advanceBacktests(study: LearningJobContext): Promise<boolean> {
  const { repositoryId, parts } = study;
  const { store } = parts;
  const warn = (message: string): void => parts.log.warn({ repository: repositoryId }, message);
  using _mirror = parts.mirrors.hold(repositoryId);
  const tasks = await store.trajectories.latest(repositoryId, LATEST_TASKS, warn);
  if (!tasks[0] || !(await store.tasks.get(tasks[0].taskId)).settings.learning) return false;

  for (const candidate of await store.specialists.all(repositoryId, warn)) {
    const { name, page, status, draftedFrom } = candidate;
    if (status !== 'candidate' || !page) continue;
    const step = nextStep({ page, draftedFrom, cases: await store.trials.backtest(repositoryId, name) }, tasks);
    if (step.type === 'wait') continue;
    if (step.type === 'replay') return await replayBothWays(study, page, step.task, step.soFar);
    await store.specialists.move(repositoryId, candidate, step.type === 'passed' ? 'trial' : 'archived', 'backtest');
    return true;
  }
  return false;
}

async function replayBothWays(
  study: LearningJobContext,
  page: Page,
  past: PastTask,
  soFar: BacktestCase,
): Promise<boolean> {
  const { repositoryId, parts, signal } = study;
  const { store } = parts;
  const task = await store.tasks.get(past.taskId);
  const budget = new LearningBudget(task, parts);
  if (!(await budget.isOpen())) return false;

  let result = soFar;
  const save = async (news: Partial<BacktestCase>): Promise<true> => {
    result = { ...result, ...news };
    await store.trials.saveCase(repositoryId, page.name, result);
    return true;
  };
  const change = await mergedChange(study, past);
  if (!change) return await save({ isUsable: false });
  await study.fetchSubmodules?.([change.base]);

  const { title, body, labels } = task.brief;
  const replayed = { ...change, issue: { title, body, labels }, settings: task.settings };
  const source = { repositoryId, mirror: parts.mirrors.of(repositoryId) };
  await using replayer = new Replayer({ ...parts, models: budget.models, keepsTranscripts: false }, source);
  for (const [side, specialist] of [
    ['solvedWithout', null],
    ['solvedWith', toAssigned(page)],
  ] as const) {
    if (result[side] !== null) continue;
    const recallScope = {
      type: 'replay',
      past: { repositoryId, before: new Date(past.startedAt) },
      specialist,
    } as const;
    const { status, solved } = await replayer.replay(replayed, { recallScope, model: null, cap: NO_CAP }, { signal });
    if (status === 'interrupted') return true;
    // A run that the budget or the model's outage ended is worth running again.
    if (status === 'errored' && budget.hasMissedCall) return false;
    // Any other without a verdict counts against neither side, and must not hold up the later cases.
    if (status !== 'judged') return await save({ isUsable: false });
    await save({ [side]: solved });
  }
  return true;
}
