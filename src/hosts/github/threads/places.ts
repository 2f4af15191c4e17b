import type { Task } from '../../../core/task/task.ts';
import type { Store } from '../../../store/store.ts';
import { Links } from './links.ts';
import { originOf } from './origin.ts';
import { mayOpenPull } from './steering.ts';

const placeKey = ({ id }: Task): string => `place:${id}`;

/**
 * Whether the repository has room for the task's pull request. A task that has its change ready takes the place, and
 * keeps it until it delivers or lets go, so that two which deliver at once cannot both have the last one.
 */
export function takePlace(outside: Store, task: Task): Promise<boolean> {
  const { repositoryId, settings } = task;
  return outside.transaction(async (store) => {
    await store.inbox.lockThread(`${repositoryId} places`);
    const open = await store.tasks.open({ repositoryId });
    const others = open.filter((other) => other.id !== task.id && mayOpenPull(other));
    if ((await placesTaken(store, repositoryId, others)) >= settings.max_open_pull_requests) return false;
    const isReady = open.some(({ id, state }) => id === task.id && state.candidate);
    if (isReady) await store.publications.set(repositoryId, placeKey(task), { remoteId: null, digest: null });
    return true;
  });
}

/** A task is still busy for a moment after its pull request has opened, and the two are one place. */
async function placesTaken(store: Store, repositoryId: string, busy: readonly Task[]): Promise<number> {
  const links = new Links(store, repositoryId);
  const issues: (number | null)[] = [];
  for (const pull of await links.openPulls()) issues.push(await links.issueOfPull(pull));
  for (const task of busy) {
    const { number } = originOf(task);
    if (!issues.includes(number) && (await store.publications.get(repositoryId, placeKey(task)))) issues.push(number);
  }
  return issues.length;
}
