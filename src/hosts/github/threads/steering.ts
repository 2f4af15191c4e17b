import { isActive } from '../../../core/task/state.ts';
import type { Cancellation } from '../../../core/task/stop.ts';
import type { Task } from '../../../core/task/task.ts';
import type { Store } from '../../../store/store.ts';
import type { GitHubDeps } from '../parts.ts';
import { lastPull } from './follow-up.ts';
import { Links } from './links.ts';
import { originOf } from './origin.ts';
import { type Request, requestSchema } from './request.ts';

/** What a cancellation is about. Each member that is given narrows it. */
export interface Concern {
  /** The work on this pull request. Null is the work on the issue itself. */
  readonly pull?: number | null;
  /** What was asked for up to this time. Webhooks can come late, and in any order. */
  readonly until?: string;
}

/** Under way, or going on by itself. */
export function isBusy({ state }: Task): boolean {
  return isActive(state.status) || state.stop?.cause === 'time';
}

/** Whether the task may open a pull request without asking for room again. It asks for the last time before it commits. */
export function mayOpenPull(task: Task): boolean {
  return isBusy(task) || (task.state.status === 'waiting' && task.state.commit !== null);
}

/** Cancels the thread's task and drops its waiting requests, as far as they are concerned. False when none is. */
export function cancelThread(
  parts: Pick<GitHubDeps, 'store' | 'queue'>,
  thread: string,
  cancellation: Cancellation,
  concern: Concern = {},
): Promise<boolean> {
  const concerns = (pull: number | null, at: string | null): boolean =>
    (concern.pull === undefined || concern.pull === pull) &&
    !(at && concern.until && Date.parse(at) > Date.parse(concern.until));

  return parts.store.transaction(async (store) => {
    const { inbox, tasks, db } = store;
    await inbox.lockThread(thread);
    const history = await tasks.inThread(thread);
    let isDropped = false;
    for (const { id, payload } of await inbox.pendingRequests(thread)) {
      const request = requestSchema.parse(payload);
      if (concerns(await pullOf(request, history, store), request.at)) isDropped = await inbox.finishRequest(id);
    }
    const [latest] = history;
    const origin = latest && originOf(latest);
    const isCancelled =
      origin !== undefined &&
      concerns(origin.pull?.number ?? null, origin.askedAt) &&
      latest !== undefined &&
      (await tasks.requestCancellation(latest.id, cancellation));
    if (isCancelled || isDropped) await parts.queue.send('threads', { key: thread }, db);
    return isCancelled || isDropped;
  });
}

/** While an issue has an open pull request of ours, a request on the issue is about that. */
async function pullOf(request: Request, history: readonly Task[], store: Store): Promise<number | null> {
  if (request.isOnPull) return request.number;
  const own = lastPull(history);
  return (await new Links(store, String(request.repositoryId)).openPulls()).find((pull) => pull === own) ?? null;
}

/** Lets a waiting task go on, unless it has moved since it was read. */
export function wake({ store, runner, queue }: GitHubDeps, task: Task): Promise<void> {
  return store.transaction(async (within) => {
    await within.inbox.lockThread(task.thread);
    const { state } = await within.tasks.get(task.id);
    if (state.status !== 'waiting' || state.stops !== task.state.stops) return;
    await runner.steer(task, { type: 'wake' }, within);
    await queue.send('threads', { key: task.thread, accountId: task.accountId }, within.db);
  });
}

/** Wakes as many of the tasks that wait for room as can open a pull request, oldest first. */
export async function fillRoom(parts: GitHubDeps, repositoryId: string): Promise<void> {
  const open = await parts.store.tasks.open({ repositoryId });
  const opening = open.filter((task) => mayOpenPull(task) && !originOf(task).pull && task.state.kind !== 'question');
  let taken = opening.length + (await new Links(parts.store, repositoryId).openPulls()).length;
  for (const task of open) {
    if (task.state.stop?.cause !== 'crowded' || taken >= task.state.stop.limit) continue;
    await wake(parts, task);
    taken += 1;
  }
}
