import type { Course } from '../../store/specialists.ts';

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
