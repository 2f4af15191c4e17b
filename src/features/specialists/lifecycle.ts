// Moves specialists between statuses by the results of their tasks. No model is called.

import type { Store } from '../../store/store.ts';
import type { RepositoryScope } from '../learning/context.ts';
import { judgedCases } from './backtest-plan.ts';
import type { CatalogEntry } from './catalog.ts';
import {
  backtestCases,
  changeStatus,
  openTrialTasks,
  saveTrialResult,
  storedSpecialists,
  tasksWithSpecialist,
  trialResults,
} from './queries.ts';
import { judgeTrial } from './trial.ts';
import type { Age, Profile, Specialist, TaskRecord, TaskResult } from './types.ts';

const DAYS_TO_MERGE = 14;
const DAY_MS = 24 * 3_600_000;
/** A specialist is `new` for this many tasks, and then `mature`. */
const NEW_TASKS = 10;
/** It is `declining` while its latest tasks did worse than the earlier ones. */
const DECLINE_WINDOW = 15;
/** A grown specialist is archived once the decline also shows over this many tasks, too many to be bad luck. */
const ARCHIVE_WINDOW = 40;
/** A decline is a merge rate that is lower by this much, or a time or cost that is higher by this factor. */
const MERGE_RATE_DROP = 0.35;
const EFFORT_FACTOR = 3;

const STATUS_AFTER_TRIAL = { graduated: 'active', archived: 'archived', inconclusive: 'inconclusive' } as const;

/** Ends the trials that are decided, and archives the grown specialists that have declined. */
export async function updateStatuses(scope: RepositoryScope, now: Date): Promise<void> {
  for (const specialist of await storedSpecialists(scope)) {
    const { name, page, status, since } = specialist;
    if (status === 'trial') await updateTrial(scope, specialist, now);
    if (status !== 'active' || !page) continue;
    const results = settledInOrder(await tasksWithSpecialist(scope, name, since), now);
    if (hasLastingDecline(results)) await changeStatus(scope, specialist, 'archived', 'record');
  }
}

async function updateTrial(scope: RepositoryScope, specialist: Specialist, now: Date): Promise<void> {
  // Each result is stored once, so that reopening a pull request cannot change a result that the test has used.
  for (const { taskId, isMerged } of settledInOrder(await openTrialTasks(scope, specialist.name), now)) {
    await saveTrialResult(scope, taskId, isMerged);
  }
  const { result } = judgeTrial(await trialResults(scope, specialist.name));
  if (result !== 'open') await changeStatus(scope, specialist, STATUS_AFTER_TRIAL[result], 'trial');
}

/** The profile lists all of its tasks. Its age counts only the settled ones since it last became active. */
export async function profileOf(store: Store, repositoryId: string, entry: CatalogEntry, now: Date): Promise<Profile> {
  const { page, origin, status, stored } = entry;
  const scope = { store, repositoryId };
  const tasks = await tasksWithSpecialist(scope, page.name, null);
  return {
    page,
    origin,
    status,
    decidedBy: stored?.decidedBy ?? null,
    age: ageOf(settledInOrder(await tasksWithSpecialist(scope, page.name, stored?.since ?? null), now)),
    jobs: tasks.map((task) => ({ ...task, isMerged: mergedInTime(task, now) === true })),
    backtest: origin === 'grown' ? judgedCases(await backtestCases(scope, page.name)) : [],
    trial: origin === 'grown' ? await trialResults(scope, page.name) : [],
  };
}

/**
 * Returns null while the task may still be merged in time. Every other end counts as not merged, including a failure
 * and a cancellation: leaving those out would favour a specialist that gives up on hard tasks.
 */
export function mergedInTime({ startedAt, hasEnded, pull, outcome, closedAt }: TaskRecord, now: Date): boolean | null {
  const deadline = startedAt.getTime() + DAYS_TO_MERGE * DAY_MS;
  if (closedAt) return outcome !== 'closed' && closedAt.getTime() <= deadline;
  return (hasEnded && pull === null) || now.getTime() > deadline ? false : null;
}

/**
 * Returns the results up to the first task that is still open, so one open pull request can delay a verdict. Failures
 * are known at once and merges days later, so counting results as they arrive would favour the group that fails slower.
 */
export function settledInOrder<T extends TaskRecord>(tasks: readonly T[], now: Date): (T & { isMerged: boolean })[] {
  const settled = [];
  for (const task of tasks) {
    const isMerged = mergedInTime(task, now);
    if (isMerged === null) break;
    settled.push({ ...task, isMerged });
  }
  return settled;
}

/** The results must be oldest first. */
export function ageOf(results: readonly TaskResult[]): Age {
  if (results.length < NEW_TASKS) return 'new';
  return hasDeclined(results, DECLINE_WINDOW) ? 'declining' : 'mature';
}

export function hasLastingDecline(results: readonly TaskResult[]): boolean {
  return hasDeclined(results, DECLINE_WINDOW) && hasDeclined(results, ARCHIVE_WINDOW);
}

/** Compares the latest results with all earlier ones. There must be at least as many earlier ones. */
function hasDeclined(results: readonly TaskResult[], span: number): boolean {
  const [earlier, latest] = [results.slice(0, -span), results.slice(-span)];
  if (earlier.length < span) return false;
  const hasGrown = (measure: (result: TaskResult) => number | null): boolean => {
    const [was, is] = [median(earlier.map(measure)), median(latest.map(measure))];
    return was > 0 && is >= was * EFFORT_FACTOR;
  };
  const drop = mergeRate(earlier) - mergeRate(latest);
  // More time or cost is not a decline if the merge rate rose.
  return drop >= MERGE_RATE_DROP || (drop >= 0 && (hasGrown(({ minutes }) => minutes) || hasGrown(({ usd }) => usd)));
}

function mergeRate(results: readonly TaskResult[]): number {
  return results.filter(({ isMerged }) => isMerged).length / results.length;
}

/** Unknown values are ignored. */
function median(values: readonly (number | null)[]): number {
  const known = values.filter((value) => value !== null).sort((a, b) => a - b);
  return known[Math.floor(known.length / 2)] ?? 0;
}
