import type { Age, Job } from './types.ts';

const MATURE_FROM = 10;
const DECLINING_OVER = 15;
const SPENT_OVER = 40;
/** A merge rate that is lower by this much, or time or cost that is higher by this factor, is a decline. */
const MERGE_RATE_DROP = 0.35;
const EFFORT_FACTOR = 3;

/** The jobs are oldest first. */
export function ageOf(jobs: readonly Job[]): Age {
  if (jobs.length < MATURE_FROM) return 'new';
  return hasDeclined(jobs, DECLINING_OVER) ? 'declining' : 'mature';
}

/** Whether its decline has lasted too long to be bad luck. */
export function isSpent(jobs: readonly Job[]): boolean {
  return hasDeclined(jobs, DECLINING_OVER) && hasDeclined(jobs, SPENT_OVER);
}

/** Compares the latest jobs with all before them, of which there must be as many. */
function hasDeclined(jobs: readonly Job[], span: number): boolean {
  const [earlier, latest] = [jobs.slice(0, -span), jobs.slice(-span)];
  if (earlier.length < span) return false;
  const hasGrown = (measure: (job: Job) => number | null): boolean => {
    const [was, is] = [median(earlier.map(measure)), median(latest.map(measure))];
    return was > 0 && is >= was * EFFORT_FACTOR;
  };
  const drop = mergeRate(earlier) - mergeRate(latest);
  // More effort is no decline where it buys more merges.
  return drop >= MERGE_RATE_DROP || (drop >= 0 && (hasGrown(({ minutes }) => minutes) || hasGrown(({ usd }) => usd)));
}

function mergeRate(jobs: readonly Job[]): number {
  return jobs.filter(({ isMerged }) => isMerged).length / jobs.length;
}

/** Of the values that are known. */
function median(values: readonly (number | null)[]): number {
  const known = values.filter((value) => value !== null).sort((a, b) => a - b);
  return known[Math.floor(known.length / 2)] ?? 0;
}
