import type { PastTask } from '../learning/trajectories.ts';
import { isMergedWork } from './cluster.ts';
import { matchScorer } from './triggers.ts';
import type { BacktestCase, Page } from './types.ts';

/** So few cases only catch clear harm: a candidate passes unless it solves fewer with its page than without. */
const MIN_CASES = 2;
const MAX_CASES = 5;

export type BacktestStep =
  | { readonly type: 'replay'; readonly task: PastTask; readonly soFar: BacktestCase }
  | { readonly type: 'passed' | 'failed' }
  /** There are too few usable cases, so the backtest waits for more merged tasks. */
  | { readonly type: 'wait' };

/**
 * A backtest decides whether a candidate specialist may go on to a live trial. It replays a few merged tasks twice
 * each, with and without the candidate, and compares how many are solved.
 */
export interface Backtest {
  readonly page: Page;
  readonly draftedFrom: readonly string[];
  readonly cases: readonly BacktestCase[];
}

export function judgedCases(cases: readonly BacktestCase[]): BacktestCase[] {
  return cases.filter(
    ({ isUsable, solvedWith, solvedWithout }) => isUsable && solvedWith !== null && solvedWithout !== null,
  );
}

/** Works from stored results, so after a restart a backtest repeats only the run that was interrupted. */
export function nextStep({ page, draftedFrom, cases }: Backtest, tasks: readonly PastTask[]): BacktestStep {
  const judged = judgedCases(cases);
  const drafts = tasks.filter(({ taskId }) => draftedFrom.includes(taskId));
  // Use only tasks that ended after the draft's examples, since a page drafted from later work could reveal the fix.
  const isUnseen = (task: PastTask): boolean =>
    !draftedFrom.includes(task.taskId) && drafts.every(({ endedAt }) => endedAt <= task.endedAt);
  const [due] = tasks
    .filter((task) => isMergedWork(task) && isUnseen(task) && matchScorer(task)(page) > 0)
    .sort((a, b) => a.endedAt.localeCompare(b.endedAt))
    .map((task) => ({ task, soFar: cases.find(({ taskId }) => taskId === task.taskId) ?? untried(task) }))
    .filter(({ soFar }) => soFar.isUsable && !judged.includes(soFar));
  if (due && judged.length < MAX_CASES) return { type: 'replay', ...due };
  if (judged.length < MIN_CASES) return { type: 'wait' };
  const lead = judged.reduce((sum, each) => sum + Number(each.solvedWith) - Number(each.solvedWithout), 0);
  return { type: lead >= 0 ? 'passed' : 'failed' };
}

function untried({ taskId }: PastTask): BacktestCase {
  return { taskId, solvedWith: null, solvedWithout: null, isUsable: true };
}
