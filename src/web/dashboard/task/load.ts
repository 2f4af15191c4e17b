import { awaitsApproval } from '../../../core/pipeline/commands.ts';
import { awaitsAcceptance, summarise } from '../../../core/pipeline/progress.ts';
import { hasEnded } from '../../../core/task/state.ts';
import type { Progress, Task } from '../../../core/task/task.ts';
import { masked } from '../../../lib/redact.ts';
import { findNeeds } from '../../../store/needs.ts';
import { findQueuedRequests, type QueuedRequest } from '../../../store/queued-requests.ts';
import { TaskList } from '../../../store/task-list.ts';
import type { DashboardDeps } from '../deps.ts';

const MAX_SHOWN_REQUESTS = 5;
const FIRST = { offset: 0, limit: 1 };

/** Where a task stands in its thread. */
export interface TaskStatus {
  readonly progress: Progress;
  readonly isStopping: boolean;
  /** The id of the thread's latest task, if that is another. Only the latest can be retried or stopped. */
  readonly successor: string | null;
  /** The thread's requests that no worker has taken yet, such as an answer that was given during a pause. */
  readonly queued: readonly QueuedRequest[];
  /** The summary offers a plan, a push or an unproven change for approval. */
  readonly offersApproval: boolean;
}

export async function loadStatus(deps: DashboardDeps, id: string): Promise<TaskStatus & { createdAt: Date }> {
  const { store, secrets } = deps;
  const { createdAt, cancellation, ...stored } = await store.tasks.get(id);
  const scope = { repositoryIds: [stored.repositoryId], thread: stored.thread };
  // A request is finished together with what it starts. It is read first, so that one of the two is always seen.
  const { requests } = await findQueuedRequests(store.db, scope, MAX_SHOWN_REQUESTS);
  const [latest] = await new TaskList(store.db).find(scope, FIRST);
  const successor = latest && latest.id !== id ? latest.id : null;
  // The listed state tells a task that a worker is running from one that was interrupted.
  const { state } = latest && !successor ? latest : stored;
  const isApprovable = hasEnded(state.status) ? awaitsAcceptance(state) : awaitsApproval(state);
  return {
    progress: await loadProgress(deps, { ...stored, state }),
    createdAt,
    isStopping: cancellation !== null && !hasEnded(state.status),
    successor,
    queued: successor ? [] : masked(requests, secrets),
    offersApproval: isApprovable && (await findNeeds(store.db, scope, FIRST)).includes(id),
  };
}

/** Returns a task as pages show it, with its secrets masked. */
export async function loadProgress({ store, secrets }: DashboardDeps, task: Task): Promise<Progress> {
  const bill = await store.ledger.bill(task.id);
  return {
    task: masked(task, secrets),
    ...summarise(task.state),
    bill,
    warnings: [],
    notices: [],
    pullRequestNotes: [],
  };
}
