import { isActive } from '../../domain/state.ts';
import type { StoredRequest } from '../../store/inbox.ts';
import type { StoredTask } from '../../store/tasks.ts';
import { isPermanent, RateLimited } from '../api/faults.ts';
import { GitHubHost } from '../host/host.ts';
import type { GitHubParts } from '../parts.ts';
import { ensureComment } from '../publish/comments.ts';
import { Publisher } from '../publish/publisher.ts';
import { admit, enact } from './admit.ts';
import { requestSchema } from './request.ts';

/**
 * Does all that is due in one thread: its task first, then each request in turn. It goes by what is stored, never by
 * why it was called, so a job too many is harmless.
 */
export async function serveThread(thread: string, parts: GitHubParts, signal: AbortSignal): Promise<void> {
  try {
    while (!signal.aborted && (await step(thread, parts, signal)));
    if (signal.aborted) await parts.queue.send('threads', { key: thread });
  } catch (error) {
    if (!(error instanceof RateLimited)) throw error;
    await parts.queue.send('threads', { key: thread, at: error.until });
  }
}

/** False when nothing more is due. */
async function step(thread: string, parts: GitHubParts, signal: AbortSignal): Promise<boolean> {
  const { store, runner, queue } = parts;
  const history = await store.tasks.inThread(thread);
  const due = history.findLast((task) => isActive(task.state.status) || task.cancellation || !task.isReported);
  if (due) {
    const task = await runner.run(due.id, new GitHubHost(due, parts), { signal });
    // A task that is still active is another worker's now.
    return !isActive(task.state.status);
  }

  const [latest] = history;
  if (latest?.state.stop?.cause === 'time') {
    const at = new Date(latest.state.stop.until);
    if (at > new Date()) {
      await queue.send('threads', { key: thread, at });
      return false;
    }
    await runner.steer(latest, { type: 'wake' });
    return true;
  }

  const [request] = await store.inbox.pendingRequests(thread);
  if (request) await handle(request, thread, history, parts);
  return request !== undefined;
}

async function handle(
  { id, payload }: StoredRequest,
  thread: string,
  history: readonly StoredTask[],
  parts: GitHubParts,
): Promise<void> {
  const request = requestSchema.parse(payload);
  try {
    const repository = await parts.app.repository(request);
    const admission = await admit(request, history, repository, parts);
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
