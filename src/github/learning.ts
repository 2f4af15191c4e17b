import type { Study } from '../runner/study.ts';
import type { GitHubParts } from './parts.ts';

/** Queues the learning that follows a task's end or a pull request's. */
export async function learnLater({ queue }: GitHubParts, repositoryId: string): Promise<void> {
  await queue.send('learning', { key: repositoryId });
  queue.nudge();
}

/** Null for a repository that has had no task, or was purged. */
export async function studyOf(
  repositoryId: string,
  { app, runnerParts: parts }: GitHubParts,
  signal: AbortSignal,
): Promise<Study | null> {
  const accountId = await parts.store.repositories.accountOf(repositoryId);
  if (accountId === null) return null;
  const fetch: Study['fetch'] = async (refs) => {
    const repository = await app.repository({ installationId: Number(accountId), repositoryId: Number(repositoryId) });
    return parts.mirrors.of(repositoryId).fetch(await repository.remote('read'), refs);
  };
  return { repositoryId, parts, signal, fetch };
}
