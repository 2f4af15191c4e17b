import { randomUUID } from 'node:crypto';
import type { Trajectory } from '../../src/features/learning/trajectories.ts';
import type { Row } from '../locate/rows.ts';

/** A real issue as a task that changed the files of its real fix. */
export function asFinishedTask({ title, body, gold_files: paths }: Row, repositoryId: string): Trajectory {
  const now = new Date().toISOString();
  return {
    ...{ taskId: randomUUID(), repositoryId, accountId: 'bench', thread: '', kind: 'fix', labels: [], title, body },
    ...{ isFollowUp: false, fromOutsider: false, base: null, status: 'succeeded', isProven: true, stages: [] },
    ...{ subject: null, paths, attempts: 1, escalations: 0, mishaps: [], model: null, specialist: null },
    ...{ usd: null, tokens: 0, minutes: 0, pull: null, head: null, startedAt: now, endedAt: now },
  };
}
