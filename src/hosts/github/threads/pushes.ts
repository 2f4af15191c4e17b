import type { Task } from '../../../core/task/task.ts';
import type { Store } from '../../../store/store.ts';
import { isBusy } from './steering.ts';

const LOOK_AGAIN_MS = { busy: 5000, waiting: 30_000 };

/** A webhook has come before the facts that it is about were stored. Whoever catches this reads it again later. */
export class TooEarly extends Error {
  override readonly name = 'TooEarly';
  readonly until: Date;

  constructor(delayMs: number) {
    super();
    this.until = new Date(Date.now() + delayMs);
  }
}

const pushKey = (sha: string): string => `pushed:${sha}`;

/** Call it before the push, since a quick CI can answer before the task has even opened its pull request. */
export function notePush({ publications }: Store, { id, repositoryId }: Task, sha: string): Promise<void> {
  return publications.set(repositoryId, pushKey(sha), { remoteId: null, digest: id });
}

/** Throws `TooEarly` while the task that pushed the commit is still delivering it, or waits for a person midway. */
export async function ensureDelivered(
  { publications, tasks }: Store,
  repositoryId: string,
  sha: string,
): Promise<void> {
  const taskId = (await publications.get(repositoryId, pushKey(sha)))?.digest;
  const task = taskId ? await tasks.get(taskId) : null;
  if (task && (isBusy(task) || !task.isReported)) throw new TooEarly(LOOK_AGAIN_MS.busy);
  if (task?.state.status === 'waiting') throw new TooEarly(LOOK_AGAIN_MS.waiting);
}
