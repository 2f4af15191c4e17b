import { hasEnded, isActive } from '../../../core/task/state.ts';
import type { StoredRequest } from '../../../store/inbox.ts';
import type { StoredTask } from '../../../store/tasks.ts';
import { isPermanent, rateLimitOf } from '../api/faults.ts';
import { answerDoctor } from '../doctor.ts';
import { GitHubHost } from '../host/host.ts';
import { learnLater } from '../learning.ts';
import type { GitHubDeps } from '../parts.ts';
import { ensureComment } from '../publish/comments.ts';
import { Publisher } from '../publish/publisher.ts';
import { admit, enact } from './admit.ts';
import { concludeOrphan } from './orphans.ts';
import { requestSchema } from './request.ts';
import { fillRoom } from './steering.ts';

/**
 * Does all that is due in one thread: its task first, then each request in turn. It goes by what is stored, never by
 * why it was called, so a job too many is harmless.
 */
export async function serveThread(thread: string, parts: GitHubDeps, signal: AbortSignal): Promise<void> {
  try {
    while (!signal.aborted && (await step(thread, parts, signal)));
    if (signal.aborted) await comeBack(thread, parts);
  } catch (error) {
    const limit = rateLimitOf(error);
    if (!limit) throw error;
    await comeBack(thread, parts, limit.until);
  }
}

async function comeBack(thread: string, { store, queue }: GitHubDeps, at?: Date): Promise<void> {
  const [request] = await store.inbox.pendingRequests(thread);
  const accountId = request
    ? String(requestSchema.parse(request.payload).installationId)
    : (await store.tasks.inThread(thread))[0]?.accountId;
  await queue.send('threads', { key: thread, accountId, at });
}

/** False when nothing more is due. */
async function step(thread: string, parts: GitHubDeps, signal: AbortSignal): Promise<boolean> {
  const { store, runner } = parts;
  const history = await store.tasks.inThread(thread);
  const due = history.findLast((task) => isActive(task.state.status) || task.cancellation || !task.isReported);
  if (due) {
    const task = await runner.run(due.id, new GitHubHost(due, parts), { signal });
    if (hasEnded(task.state.status)) await learnLater(parts, task.repositoryId);
    // A task that is still active is another worker's now.
    return !isActive(task.state.status);
  }

  const [latest] = history;
  if (latest?.state.stop?.cause === 'time') {
    const at = new Date(latest.state.stop.until);
    if (at > new Date()) {
      await comeBack(thread, parts, at);
      return false;
    }
    await runner.steer(latest, { type: 'wake' });
    return true;
  }

  // Read first, so that the checks of a request that arrives just now are not taken for orphans.
  const orphans = await store.openChecks.inThread(thread);
  const [request] = await store.inbox.pendingRequests(thread);
  if (request) {
    await handle(request, thread, history, parts, signal);
    return true;
  }
  for (const head of orphans) await concludeOrphan(head, parts);
  if (latest) await fillRoom(parts, latest.repositoryId);
  return false;
}

async function handle(
  { id, payload }: StoredRequest,
  thread: string,
  history: readonly StoredTask[],
  parts: GitHubDeps,
  signal: AbortSignal,
): Promise<void> {
  const request = requestSchema.parse(payload);
  try {
    const repository = await parts.app.repository(request);
    const admission =
      request.verb === 'doctor'
        ? { reply: await answerDoctor(repository, request, parts, signal) }
        : await admit(request, history, repository, parts);
    if ('reply' in admission && admission.reply) {
      await ensureComment(new Publisher(repository, parts), request.number, `reply:${request.key}`, admission.reply);
    }
    await parts.store.transaction(async (store) => {
      await store.inbox.lockThread(thread);
      if (await store.inbox.finishRequest(id)) await enact(admission, request, thread, store, parts);
    });
  } catch (error) {
    if (!isPermanent(error)) throw error;
    parts.log.warn({ err: error, thread }, 'A request was dropped, since GitHub refuses what it is about');
    await parts.store.inbox.finishRequest(id);
  }
}
