import type { Warn } from '../../store/records.ts';
import type { Course } from '../../store/specialists.ts';
import type { Store } from '../../store/store.ts';
import { judgedCases } from './backtest-plan.ts';
import type { CatalogEntry } from './catalog.ts';
import { judgeTrial } from './trial.ts';
import type { Age, Profile, Specialist, TaskResult } from './types.ts';

const STATUS_AFTER_TRIAL = { graduated: 'active', archived: 'archived', inconclusive: 'inconclusive' } as const;

/** Ends the trials that are decided, and archives the grown specialists that have declined. It asks no model. */
export async function updateStatuses(store: Store, repositoryId: string, now: Date, warn: Warn): Promise<void> {
  for (const specialist of await store.specialists.all(repositoryId, warn)) {
    const { name, page, status, since } = specialist;
    if (status === 'trial') await reviewTrial(store, repositoryId, specialist, now);
    if (status === 'active' && page && hasLastingDecline(await jobsSince(store, repositoryId, name, since, now))) {
      await store.specialists.move(repositoryId, specialist, 'archived', 'record');
    }
  }
}

async function reviewTrial(store: Store, repositoryId: string, specialist: Specialist, now: Date): Promise<void> {
  const { trials, specialists } = store;
  // A reward is written once, so that a pull request that is reopened cannot rewrite a bet that was settled.
  for (const { taskId, isMerged } of settledInOrder(await trials.unsettled(repositoryId, specialist.name), now)) {
    await trials.settle(taskId, isMerged);
  }
  const { result } = judgeTrial(await trials.observations(repositoryId, specialist.name));
  if (result !== 'open') await specialists.move(repositoryId, specialist, STATUS_AFTER_TRIAL[result], 'trial');
}

async function jobsSince(
  store: Store,
  repositoryId: string,
  name: string,
  since: string | null,
  now: Date,
): Promise<TaskResult[]> {
  return settledInOrder(await store.specialists.courses(repositoryId, name, since), now);
}

/** Its record holds every task that it was given. Its age goes by the settled ones since it last became active. */
export async function profileOf(store: Store, repositoryId: string, entry: CatalogEntry, now: Date): Promise<Profile> {
  const { page, origin, status, stored } = entry;
  const courses = await store.specialists.courses(repositoryId, page.name, null);
  return {
    page,
    origin,
    status,
    decidedBy: stored?.decidedBy ?? null,
    age: ageOf(await jobsSince(store, repositoryId, page.name, stored?.since ?? null, now)),
    jobs: courses.map((course) => ({ ...course, isMerged: rewardOf(course, now) === true })),
    backtest: origin === 'grown' ? judgedCases(await store.trials.backtest(repositoryId, page.name)) : [],
    trial: origin === 'grown' ? await store.trials.observations(repositoryId, page.name) : [],
  };
}

const DAYS_TO_MERGE = 14;
const DAY_MS = 24 * 3_600_000;

/**
 * Whether a task was merged in time, or null while it still may be. Every other end counts against it, a failure or a
 * cancellation too: to leave those out would favour a specialist that gives up on hard tasks.
 */
export function rewardOf({ startedAt, hasEnded, pull, fate }: Course, now: Date): boolean | null {
  const deadline = startedAt.getTime() + DAYS_TO_MERGE * DAY_MS;
  if (fate) return fate.outcome !== 'closed' && fate.at.getTime() <= deadline;
  return (hasEnded && pull === null) || now.getTime() > deadline ? false : null;
}

/**
 * The rewards up to the first task that is still open. Failures are known at once and merges days later, so taking
 * outcomes as they come would favour whichever arm fails more slowly.
 */
export function settledInOrder<T extends Course>(courses: readonly T[], now: Date): (T & { isMerged: boolean })[] {
  const settled = [];
  for (const course of courses) {
    const reward = rewardOf(course, now);
    if (reward === null) break;
    settled.push({ ...course, isMerged: reward });
  }
  return settled;
}

const MATURE_FROM = 10;
const DECLINING_OVER = 15;
const SPENT_OVER = 40;
/** A merge rate that is lower by this much, or time or cost that is higher by this factor, is a decline. */
const MERGE_RATE_DROP = 0.35;
const EFFORT_FACTOR = 3;

/** The jobs are oldest first. */
export function ageOf(jobs: readonly TaskResult[]): Age {
  if (jobs.length < MATURE_FROM) return 'new';
  return hasDeclined(jobs, DECLINING_OVER) ? 'declining' : 'mature';
}

/** Whether its decline has lasted too long to be bad luck. */
export function hasLastingDecline(jobs: readonly TaskResult[]): boolean {
  return hasDeclined(jobs, DECLINING_OVER) && hasDeclined(jobs, SPENT_OVER);
}

/** Compares the latest jobs with all before them, of which there must be as many. */
function hasDeclined(jobs: readonly TaskResult[], span: number): boolean {
  const [earlier, latest] = [jobs.slice(0, -span), jobs.slice(-span)];
  if (earlier.length < span) return false;
  const hasGrown = (measure: (job: TaskResult) => number | null): boolean => {
    const [was, is] = [median(earlier.map(measure)), median(latest.map(measure))];
    return was > 0 && is >= was * EFFORT_FACTOR;
  };
  const drop = mergeRate(earlier) - mergeRate(latest);
  // More effort is no decline where it buys more merges.
  return drop >= MERGE_RATE_DROP || (drop >= 0 && (hasGrown(({ minutes }) => minutes) || hasGrown(({ usd }) => usd)));
}

function mergeRate(jobs: readonly TaskResult[]): number {
  return jobs.filter(({ isMerged }) => isMerged).length / jobs.length;
}

/** Of the values that are known. */
function median(values: readonly (number | null)[]): number {
  const known = values.filter((value) => value !== null).sort((a, b) => a - b);
  return known[Math.floor(known.length / 2)] ?? 0;
}
