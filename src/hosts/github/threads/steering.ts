// Cancels and wakes tasks from outside their own thread's job, and shares out a repository's pull request slots.
import { cancelIfIdle } from '../../../core/runner/cancellation.ts';
import { onlyAnswers } from '../../../core/task/routes.ts';
import { isActive } from '../../../core/task/state.ts';
import type { Cancellation } from '../../../core/task/stop.ts';
import type { Task } from '../../../core/task/task.ts';
import type { Moment } from '../../../store/inbox.ts';
import { Links } from '../../../store/links.ts';
import type { Store } from '../../../store/store.ts';
import type { EventContext, EventDeps, GitHubDeps } from '../context.ts';
import type { Issue } from '../webhooks/payloads.ts';
import { asGitHubTask, historyOf, lastPull, pendingRequests, questionThread, type Request } from './request.ts';

/** Each field that is set narrows what is cancelled. */
interface CancelScope {
  /** Only the work on this pull request. Null means the work on the issue itself. */
  readonly pull?: number | null;
  /** Only what was requested up to this time, since webhooks can arrive late and in any order. */
  readonly until?: string;
}

/** Whether the task is queued, running, or due to resume by itself. */
export function isBusy({ state }: Task): boolean {
  return isActive(state.status) || state.stop?.cause === 'time';
}

/** Cancels the thread's task and drops its waiting requests, within the scope. Returns whether there were any. */
export function cancelThread(
  deps: EventDeps,
  thread: string,
  cancellation: Cancellation,
  scope: CancelScope = {},
): Promise<boolean> {
  const isInScope = (pull: number | null, at: string | null): boolean =>
    (scope.pull === undefined || scope.pull === pull) &&
    !(at && scope.until && Date.parse(at) > Date.parse(scope.until));

  return deps.store.transaction(async (store) => {
    await store.inbox.lockThread(thread);
    const history = await historyOf(store, thread);
    let hasCancelled = false;
    for (const request of await pendingRequests(store, thread)) {
      if (isInScope(await pullOf(request, history, store), request.at))
        hasCancelled = (await store.inbox.finishRequest(request.id)) || hasCancelled;
    }
    const [latest] = history;
    if (latest && isInScope(latest.origin.pull?.number ?? null, latest.origin.askedAt))
      hasCancelled = (await cancelTask(latest.id, cancellation, store)) || hasCancelled;
    if (hasCancelled) await deps.queue.send('threads', { key: thread }, store.db);
    return hasCancelled;
  });
}

/** Returns false if the task has ended. */
async function cancelTask(id: string, cancellation: Cancellation, store: Store): Promise<boolean> {
  const wasOpen = await store.tasks.requestCancellation(id, cancellation);
  await cancelIfIdle(store, id);
  return wasOpen;
}

/** One task or one waiting request, with the issue or pull request that it is about. */
type Work = { readonly thread: string; readonly number: number } & ({ taskId: string } | { requestId: number });

/** Stops one task or drops one request, and nothing else in its thread. Returns false if it is too late for that. */
export function stopOnly(context: EventContext<EventDeps>, key: string, work: Work): Promise<boolean> {
  return context.deps.store.transaction(async (store) => {
    await store.inbox.lockThread(work.thread);
    const hasStopped = await ('taskId' in work
      ? cancelTask(work.taskId, { cause: 'stopped' }, store)
      : store.inbox.finishRequest(work.requestId));
    if (!hasStopped) return false;
    await context.deps.queue.send('threads', { key: work.thread }, store.db);
    await context.audit(key, 'stop', { number: work.number }, store);
    return true;
  });
}

/** While Redgreen has an open pull request for an issue, a request on the issue is about that pull request. */
async function pullOf(request: Request, history: readonly Task[], store: Store): Promise<number | null> {
  if (request.isOnPull) return request.number;
  const open = await new Links(store, String(request.repositoryId)).openPulls();
  return open.find(({ pull }) => pull === lastPull(history))?.pull ?? null;
}

/**
 * Stopping an issue, or a bot's pull request, also stops the work on Redgreen's pull request for it, but not the
 * reverse. Returns whether there was any work.
 */
export async function stopWork(
  context: EventContext<EventDeps>,
  { key, number, at }: { key: string; number: number; at?: string },
): Promise<boolean> {
  const { deps, repositoryKey, receivedAt } = context;
  // This is stored first, so that a request is either seen by the cancellation or sees the stop.
  await deps.store.inbox.setStop(repositoryKey, `${repositoryKey}#${number}`, { at: at ?? null, receivedAt });
  const thread = await context.links.threadOf(number);
  const isOwnPull = (await context.links.issueOfPull(number)) !== null;
  const scope = { until: at, ...(isOwnPull && { pull: number }) };
  const stopped = await Promise.all(
    [thread, questionThread(thread)].map((each) => cancelThread(deps, each, { cause: 'stopped' }, scope)),
  );
  if (stopped.includes(true)) await context.audit(key, 'stop', { number });
  return stopped.includes(true);
}

/** Whether a retry or an acceptance has nothing open to work on. `admit` decides that for a bot's pull request. */
export async function isClosedFor(
  context: EventContext<EventDeps>,
  { intent, issue, isOnPull }: Pick<Request, 'intent' | 'isOnPull'> & { readonly issue: Issue },
): Promise<boolean> {
  if (issue.state !== 'closed' || (intent.type !== 'retry' && intent.type !== 'accept')) return false;
  if (isOnPull) return !(await context.history(issue.number))[0]?.origin.botBranch;
  return !(await context.links.openPulls()).some((open) => open.issue === issue.number);
}

/** Whether a stop has overtaken the request, as it can while the request's webhook is deferred or on its way. */
export async function wasStopped(request: Request, store: Store): Promise<boolean> {
  const thread = await new Links(store, String(request.repositoryId)).threadOf(request.number);
  const pull = await pullOf(request, await historyOf(store, thread), store);
  for (const subject of new Set([thread, `${request.repositoryId}#${pull ?? request.number}`])) {
    const stop = await store.inbox.lastStop(subject);
    if (stop && isEarlier(request, stop)) return true;
  }
  return false;
}

/** Within one second, only the order of arrival is known. */
function isEarlier(a: Moment, b: Moment): boolean {
  const byGitHub = a.at && b.at ? Date.parse(a.at) - Date.parse(b.at) : 0;
  return byGitHub === 0 ? a.receivedAt < b.receivedAt : byGitHub < 0;
}

/** Resumes a waiting task, unless it has changed since it was read. */
export function wake(deps: GitHubDeps, task: Task): Promise<void> {
  return deps.store.transaction(async (store) => {
    await store.inbox.lockThread(task.thread);
    const { state } = await store.tasks.get(task.id);
    if (state.status !== 'waiting' || state.stops !== task.state.stops) return;
    await deps.runner.steer(task, { type: 'wake' }, store);
    await deps.queue.send('threads', { key: task.thread, accountId: task.accountId }, store.db);
  });
}

/**
 * Returns whether `max_open_pull_requests` leaves a slot for the task. A task whose change is ready reserves the slot
 * until it delivers or stops, so that two tasks which deliver at once cannot both get the last one.
 */
export function reservePullSlot(rootStore: Store, { id, repositoryId, settings }: Task): Promise<boolean> {
  return rootStore.transaction(async (store) => {
    await store.inbox.lockThread(`${repositoryId} pull slots`);
    const links = new Links(store, repositoryId);
    const open = await store.tasks.open({ repositoryId });
    const issues = (await links.openPulls()).map(({ issue }) => issue);
    for (const other of open.filter((task) => task.id !== id && mayOpenPull(task)).map(asGitHubTask)) {
      // A task is still busy for a moment after its pull request has opened, and the two count as one slot.
      if (!issues.includes(other.origin.number) && (await links.hasPullSlot(other.id)))
        issues.push(other.origin.number);
    }
    if (issues.length >= settings.max_open_pull_requests) return false;
    if (open.some((task) => task.id === id && task.state.candidate)) await links.addPullSlot(id);
    return true;
  });
}

/** Wakes one waiting task for each free slot, oldest first. */
export async function wakeTasksWaitingForSlots(deps: GitHubDeps, repositoryId: string): Promise<void> {
  const open = await deps.store.tasks.open({ repositoryId });
  const busy = open.filter(mayOpenPull).map(asGitHubTask);
  const opening = busy.filter(({ origin, state }) => !origin.pull && !onlyAnswers(state.kind));
  let taken = opening.length + (await new Links(deps.store, repositoryId).openPulls()).length;
  for (const task of open) {
    if (task.state.stop?.cause !== 'crowded' || taken >= task.state.stop.limit) continue;
    await wake(deps, task);
    taken += 1;
  }
}

/**
 * Whether the task may still open a pull request. That includes a task that waits with its commit made, since the last
 * check for a slot comes before the commit.
 */
function mayOpenPull(task: Task): boolean {
  return isBusy(task) || (task.state.status === 'waiting' && task.state.commit !== null);
}
