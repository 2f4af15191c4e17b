// Ended tasks, for tests of what is learned from them.

import { saveTrajectory } from '../../src/features/learning/record-task.ts';
import { savePrOutcome } from '../../src/features/learning/trajectories.ts';

/** Days count from Monday, 5 January 2026. */
export const day = (days, minutes = 0) => new Date(Date.UTC(2026, 0, 5 + days, 0, minutes)).toISOString();

export const prOutcome = (outcome, at = day(100)) => ({ outcome, head: 'f'.repeat(40), edits: [], byWriter: true, at });

export function trajectory(repositoryId, fields = {}) {
  const taskId = crypto.randomUUID();
  return {
    ...{ taskId, repositoryId, accountId: repositoryId, thread: taskId, kind: 'fix', isFollowUp: false },
    ...{ fromOutsider: false, labels: [], title: 'Something', body: '', base: null, status: 'succeeded' },
    ...{ isProven: true, stages: [], subject: null, paths: ['x.js'], attempts: 1, escalations: 0, mishaps: [] },
    ...{ model: 'small', specialist: null, usd: 1, tokens: 100, minutes: 1, pull: null, head: null },
    ...{ startedAt: day(0), endedAt: day(0, 10) },
    ...fields,
  };
}

/** Stores tasks in a new repository, and returns its id. `outcome` is how a task's pull request ended. */
export async function repositoryWith(store, tasks, repositoryId = crypto.randomUUID()) {
  for (const [index, { outcome, ...fields }] of tasks.entries()) {
    const task = trajectory(repositoryId, { pull: outcome ? index + 1 : null, ...fields });
    await saveTrajectory(store, task);
    if (outcome) await savePrOutcome(store.db, repositoryId, task.pull, prOutcome(outcome));
  }
  return repositoryId;
}

export function unexpected(warning) {
  throw new Error(warning);
}
