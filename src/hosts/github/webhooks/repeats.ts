import type { Task } from '../../../core/task/task.ts';
import type { Store } from '../../../store/store.ts';
import { originOf } from '../threads/origin.ts';
import { type Request, requestSchema } from '../threads/request.ts';
import { isBusy } from '../threads/steering.ts';

/** Requests that may wait in one thread. Further ones are refused. */
export const MAX_PENDING = 20;

export type Weight = 'new' | 'repeat' | 'too-many';

/** Whether a request asks for anything that is not running or waiting already, and finds room. `head` is what a review is of. */
export async function weigh(request: Request, head: string | null, thread: string, store: Store): Promise<Weight> {
  if (await store.inbox.hasRequest(request.key)) return 'repeat';
  const pending = (await store.inbox.pendingRequests(thread)).map(({ payload }) => requestSchema.parse(payload));
  if (pending.some((other) => gist(other) === gist(request))) return 'repeat';
  const [latest] = await store.tasks.inThread(thread);
  if (latest && isBusy(latest) && !latest.cancellation && isDoing(latest, { ...request, head })) return 'repeat';
  return pending.length < MAX_PENDING ? 'new' : 'too-many';
}

function gist({ verb, words, head, base, brief }: Request): string {
  return JSON.stringify([verb, words, head, base, brief.remarks]);
}

function isDoing(task: Task, { verb, words, head, base }: Request): boolean {
  const { kind, guidance, pins } = task.state;
  const origin = originOf(task);
  if (verb === 'revise' || (base !== null && base !== origin.base)) return false;
  if (verb === 'review') return kind === 'review' && head === (pins?.start ?? origin.pull?.head);
  if (words !== null) return guidance.at(-1) === words;
  if (verb === 'update') return kind === 'update';
  // Checking or updating a pull request is not what `fix` asks for.
  if (verb === 'fix') return kind !== 'review' && kind !== 'update';
  return verb === 'plan' ? task.state.policy.planApproval : verb === 'retry';
}
