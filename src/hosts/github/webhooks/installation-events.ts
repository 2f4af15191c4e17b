import { z } from 'zod';
import type { EventContext, GitHubDeps } from '../context.ts';
import { ARCHIVED, SUSPENDED } from '../obstacles.ts';
import { cancelThread } from '../threads/steering.ts';
import { parsePayload } from './payloads.ts';

/** A delivery id cannot contain a space, so these job keys cannot collide with one. */
const PURGE_PREFIX = 'purge ';
const PURGE_RETRY_MS = 2000;
const SUSPENDED_REASON = 'The App was suspended.';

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
  const listed = [...repositories, ...added];
  for (const { id, full_name: name } of listed)
    await store.repositories.remember({ id, accountId: installation.id, name });
  await store.readiness.clear(
    listed.map(({ id }) => id),
    ['suspended', 'no-access'],
  );
}

export async function onSuspended(payload: unknown, deps: GitHubDeps): Promise<void> {
  const accountId = parsePayload(eventSchema, payload).installation.id;
  for (const repository of await deps.store.repositories.ofAccount(accountId)) {
    await deps.store.readiness.save(repository, SUSPENDED);
    await cancelAll(repository, SUSPENDED_REASON, deps);
  }
}

/** Reports the tasks that the suspension cancelled, which could not be done while it lasted. */
export async function onUnsuspended(payload: unknown, { store, queue }: GitHubDeps): Promise<void> {
  const accountId = parsePayload(eventSchema, payload).installation.id;
  await store.readiness.clear(await store.repositories.ofAccount(accountId), ['suspended']);
  for (const { id, thread, state } of await store.tasks.lastCancelled(accountId)) {
    if (state.stop?.cause !== 'gone' || state.stop.reason !== SUSPENDED_REASON) continue;
    await store.tasks.markReported(id, 0);
    await queue.send('threads', { key: thread, accountId });
  }
}

export async function onUninstalled(payload: unknown, deps: GitHubDeps): Promise<void> {
  const { installation, repositories } = parsePayload(eventSchema, payload);
  const known = await deps.store.repositories.ofAccount(installation.id);
  for (const repository of new Set([...known, ...repositories.map(({ id }) => id)]))
    await cancelAndPurge(repository, deps);
}

export async function onRepositoriesRemoved(payload: unknown, deps: GitHubDeps): Promise<void> {
  for (const { id } of parsePayload(eventSchema, payload).repositories_removed) await cancelAndPurge(id, deps);
}

export function onRepositoryDeleted({ repositoryKey, deps }: EventContext): Promise<void> {
  return cancelAndPurge(repositoryKey, deps);
}

export async function onRepositoryArchived({ repositoryKey, deps }: EventContext): Promise<void> {
  await deps.store.readiness.save(repositoryKey, ARCHIVED);
  await cancelAll(repositoryKey, 'The repository was archived.', deps);
}

export function onRepositoryUnarchived({ repositoryKey, deps }: EventContext): Promise<void> {
  return deps.store.readiness.clear([repositoryKey], ['archived']);
}

/** Repositories are stored by id, so only the stored name changes. Opening the repository updates it. */
export async function onRepositoryRenamed(context: EventContext): Promise<void> {
  await context.repository();
}

/** Cancels all work, since nobody at the new owner has approved it. */
export async function onRepositoryTransferred(context: EventContext): Promise<void> {
  const { repositoryKey, address, deps } = context;
  await cancelAll(repositoryKey, 'The repository was transferred.', deps);
  await deps.store.repositories.moveToAccount(repositoryKey, String(address.installationId));
  await onRepositoryRenamed(context);
}

async function cancelAll(repositoryId: string, reason: string, deps: GitHubDeps): Promise<void> {
  for (const thread of await deps.store.repositories.openThreads(repositoryId))
    await cancelThread(deps, thread, { cause: 'gone', reason });
}

async function cancelAndPurge(repositoryId: string, deps: GitHubDeps): Promise<void> {
  if (!(await deps.store.repositories.isKnown(repositoryId))) return;
  await cancelAll(repositoryId, 'The App was removed from the repository.', deps);
  await deps.queue.send('intake', { key: PURGE_PREFIX + repositoryId });
}

/** Returns the repository that an intake job should purge, or null for any other job. */
export function purgeTarget(jobKey: string): string | null {
  return jobKey.startsWith(PURGE_PREFIX) ? jobKey.slice(PURGE_PREFIX.length) : null;
}

/** Deletes everything stored about a repository, once no worker is busy with it. */
export async function purge(repositoryId: string, { store, queue, mirrors, sandboxes }: GitHubDeps): Promise<void> {
  if (await store.repositories.isBusy(repositoryId)) {
    return queue.send('intake', { key: PURGE_PREFIX + repositoryId, at: new Date(Date.now() + PURGE_RETRY_MS) });
  }
  await sandboxes.forget(repositoryId);
  await mirrors.forget(repositoryId);
  await store.purges.add(repositoryId);
  await store.repositories.purge(repositoryId);
}
