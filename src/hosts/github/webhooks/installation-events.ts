import { z } from 'zod';
import type { GitHubDeps } from '../parts.ts';
import { cancelThread } from '../threads/steering.ts';
import { parsePayload } from './payloads.ts';
import type { EventContext } from './visit.ts';

/** No delivery's id can hold a space. */
const PURGE_PREFIX = 'purge ';
const PURGE_RETRY_MS = 2000;
const SUSPENDED = 'The App was suspended.';

const listSchema = z.array(z.object({ id: z.number().transform(String), full_name: z.string() }));
const eventSchema = z.object({
  installation: z.object({ id: z.number().transform(String) }),
  repositories: listSchema.default([]),
  repositories_added: listSchema.default([]),
  repositories_removed: listSchema.default([]),
});

/** The App was installed, or given more repositories. */
export async function onRepositoriesAdded(payload: unknown, { store }: GitHubDeps): Promise<void> {
  const { installation, repositories, repositories_added: added } = parsePayload(eventSchema, payload);
  for (const { id, full_name: name } of [...repositories, ...added])
    await store.repositories.remember({ id, accountId: installation.id, name });
}

export async function onSuspended(payload: unknown, parts: GitHubDeps): Promise<void> {
  const accountId = parsePayload(eventSchema, payload).installation.id;
  for (const repository of await parts.store.repositories.ofAccount(accountId))
    await cancelAll(repository, SUSPENDED, parts);
}

/** What the suspension cancelled could not be shown at the time. */
export async function onUnsuspended(payload: unknown, { store, queue }: GitHubDeps): Promise<void> {
  const accountId = parsePayload(eventSchema, payload).installation.id;
  for (const { id, thread, state } of await store.tasks.lastCancelled(accountId)) {
    if (state.stop?.cause !== 'gone' || state.stop.reason !== SUSPENDED) continue;
    await store.tasks.markReported(id, 0);
    await queue.send('threads', { key: thread, accountId });
  }
}

export async function onUninstalled(payload: unknown, parts: GitHubDeps): Promise<void> {
  const { installation, repositories } = parsePayload(eventSchema, payload);
  const known = await parts.store.repositories.ofAccount(installation.id);
  for (const repository of new Set([...known, ...repositories.map(({ id }) => id)])) await leave(repository, parts);
}

export async function onRepositoriesRemoved(payload: unknown, parts: GitHubDeps): Promise<void> {
  for (const { id } of parsePayload(eventSchema, payload).repositories_removed) await leave(id, parts);
}

export function onRepositoryDeleted({ repositoryKey, parts }: EventContext): Promise<void> {
  return leave(repositoryKey, parts);
}

export function onRepositoryArchived({ repositoryKey, parts }: EventContext): Promise<void> {
  return cancelAll(repositoryKey, 'The repository was archived.', parts);
}

/** Repositories are kept by id, so only the stored name changes. Opening the repository sees to that. */
export async function onRepositoryRenamed(visit: EventContext): Promise<void> {
  await visit.repository();
}

/** The new owner's writers have approved nothing. */
export async function onRepositoryTransferred(visit: EventContext): Promise<void> {
  const { repositoryKey, address, parts } = visit;
  await cancelAll(repositoryKey, 'The repository was transferred.', parts);
  await parts.store.repositories.moveToAccount(repositoryKey, String(address.installationId));
  await onRepositoryRenamed(visit);
}

async function cancelAll(repositoryId: string, reason: string, parts: GitHubDeps): Promise<void> {
  for (const thread of await parts.store.repositories.openThreads(repositoryId))
    await cancelThread(parts, thread, { cause: 'gone', reason });
}

async function leave(repositoryId: string, parts: GitHubDeps): Promise<void> {
  if (!(await parts.store.repositories.isKnown(repositoryId))) return;
  await cancelAll(repositoryId, 'The App was removed from the repository.', parts);
  await parts.queue.send('intake', { key: PURGE_PREFIX + repositoryId });
}

/** The repository that an intake job is to purge. Null for any other job. */
export function purgeTarget(jobKey: string): string | null {
  return jobKey.startsWith(PURGE_PREFIX) ? jobKey.slice(PURGE_PREFIX.length) : null;
}

/** Removes all that is kept of a repository, once no worker is busy with it. */
export async function purge(repositoryId: string, { store, queue, mirrors, sandboxes }: GitHubDeps): Promise<void> {
  if (await store.repositories.isBusy(repositoryId)) {
    return queue.send('intake', { key: PURGE_PREFIX + repositoryId, at: new Date(Date.now() + PURGE_RETRY_MS) });
  }
  await sandboxes.forget(repositoryId);
  await mirrors.forget(repositoryId);
  await store.purges.add(repositoryId);
  await store.repositories.purge(repositoryId);
}
