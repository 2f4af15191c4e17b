import type { LearningJobContext } from '../../features/learning/job-context.ts';
import type { Remote } from '../../workspace/mirror.ts';
import type { GitHubDeps } from './parts.ts';
import { writersWords } from './writers-words.ts';

/** Queues the learning that follows a task's end or a pull request's. */
export async function learnLater({ queue }: GitHubDeps, repositoryId: string): Promise<void> {
  await queue.send('learning', { key: repositoryId });
  queue.nudge();
}

/** Null for a repository that has had no task, or was purged. */
export async function studyOf(
  repositoryId: string,
  { app, runnerDeps: parts }: GitHubDeps,
  signal: AbortSignal,
): Promise<LearningJobContext | null> {
  const accountId = await parts.store.repositories.accountOf(repositoryId);
  if (accountId === null) return null;
  const address = { installationId: Number(accountId), repositoryId: Number(repositoryId) };
  const mirror = parts.mirrors.of(repositoryId);
  const remote = async (): Promise<Remote> => (await app.repository(address)).remote('read');
  return {
    repositoryId,
    parts,
    signal,
    fetch: async (refs) => mirror.fetch(await remote(), refs),
    fetchSubmodules: async (commits) => mirror.fetchSubmodules((await remote()).url, commits),
    writersWords: async (pull) => writersWords(await app.repository(address), pull),
  };
}
