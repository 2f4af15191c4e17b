import { hasEnded, isActive } from '../../../core/task/state.ts';
import { NOT_CHECKED } from '../../../messages/check-run.ts';
import type { IgnoreReason } from '../../../store/ignored.ts';
import type { OpenHead } from '../../../store/publications.ts';
import type { Store } from '../../../store/store.ts';
import { addressOf, type Repository } from '../api/app.ts';
import { AccessLost, isAddressRefused, isPermanent, rateLimitOf, retryTime } from '../api/errors.ts';
import { deferIfRecent } from '../api/lag.ts';
import { NO_ISSUE, runDoctor } from '../commands/doctor.ts';
import type { GitHubDeps } from '../context.ts';
import { GitHubHost } from '../host.ts';
import { ensureGates } from '../publish/check-runs.ts';
import { ensureComment } from '../publish/comments.ts';
import { Publisher } from '../publish/publisher.ts';
import { admit, pullToFetch } from './admit.ts';
import { isBotUpdate } from './bot-updates.ts';
import type { Decision, Facts } from './decision.ts';
import { type GitHubTask, historyOf, pendingRequests, type Request } from './request.ts';
import { wakeTasksWaitingForSlots } from './steering.ts';
import { gatherUpdateFacts } from './update-facts.ts';

/**
 * Does everything that is due in one thread: its task first, then each request in turn. It acts only on what is
 * stored, never on why it was called, so an extra job is harmless.
 */
export async function serveThread(thread: string, deps: GitHubDeps, signal: AbortSignal): Promise<void> {
  try {
    while (!signal.aborted && (await step(thread, deps, signal)));
    if (signal.aborted) await requeue(thread, deps);
  } catch (error) {
    const limit = rateLimitOf(error);
    if (!limit) throw error;
    await requeue(thread, deps, limit.until);
  }
}

async function requeue(thread: string, { store, queue }: GitHubDeps, at?: Date): Promise<void> {
  const [request] = await pendingRequests(store, thread);
  const accountId = request ? String(request.installationId) : (await store.tasks.inThread(thread))[0]?.accountId;
  await queue.send('threads', { key: thread, accountId, at });
}

/** Returns false when nothing more is due. */
async function step(thread: string, deps: GitHubDeps, signal: AbortSignal): Promise<boolean> {
  const { store, runner } = deps;
  const history = await historyOf(store, thread);
  const due = history.findLast((task) => isActive(task.state.status) || task.cancellation || !task.isReported);
  if (due) {
    const task = await runner.run(due.id, new GitHubHost(due, deps), { signal });
    if (hasEnded(task.state.status)) await deps.hooks.onTaskEnded(task, deps);
    // If the task is still active, another worker has claimed it.
    return !isActive(task.state.status);
  }

  const [latest] = history;
  if (latest?.state.stop?.cause === 'time') {
    const at = new Date(latest.state.stop.until);
    const isDue = at <= new Date();
    await (isDue ? runner.steer(latest, { type: 'wake' }) : requeue(thread, deps, at));
    return isDue;
  }

  // Read open checks before requests, so that the checks of a request that arrives in between do not look abandoned.
  const abandoned = await store.openChecks.inThread(thread);
  const [request] = await pendingRequests(store, thread);
  if (request) return handleRequest(request, thread, history, deps, signal);
  for (const head of abandoned) await cancelAbandonedChecks(head, deps);
  if (latest) await wakeTasksWaitingForSlots(deps, latest.repositoryId);
  return false;
}

/** Returns false if the request has to wait. */
async function handleRequest(
  request: Request & { id: number },
  thread: string,
  history: readonly GitHubTask[],
  deps: GitHubDeps,
  signal: AbortSignal,
): Promise<boolean> {
  try {
    const repository = await deps.app.repository(request);
    const decision =
      request.intent.type === 'doctor'
        ? await runDoctor(repository, request, deps, signal)
        : admit(request, await gatherFacts(request, history, repository, deps));
    if (decision.type === 'reply') {
      const { text, key = request.key } = decision;
      await ensureComment(new Publisher(repository, deps), request.number, `reply:${key}`, text);
    }
    if ('reason' in decision && decision.reason) await recordIgnored(request, decision.reason, deps);
    await deps.store.transaction(async (store) => {
      await store.inbox.lockThread(thread);
      if (await store.inbox.finishRequest(request.id)) await saveDecision(decision, request, thread, store, deps);
    });
  } catch (error) {
    const at = retryTime(error, request.receivedAt, deps.log);
    if (at) {
      await requeue(thread, deps, at);
      return false;
    }
    if (!isPermanent(error)) throw error;
    deps.log.warn(
      { err: error, thread },
      'A request was dropped, since GitHub refuses access to its issue or repository',
    );
    await recordIgnored(request, 'refused', deps);
    await deps.store.inbox.finishRequest(request.id);
  }
  return true;
}

async function recordIgnored(request: Request, reason: IgnoreReason, { store }: GitHubDeps): Promise<void> {
  const { repositoryId, number, requester: sender, receivedAt: at } = request;
  if (number !== NO_ISSUE) await store.ignored.add({ repositoryId: String(repositoryId), number, sender, at, reason });
}

async function gatherFacts(
  request: Request,
  history: readonly GitHubTask[],
  repository: Repository,
  { runner, store }: GitHubDeps,
): Promise<Facts> {
  const { api, ref, defaultBranch } = repository;
  const number = pullToFetch(request, history);
  const pull = number === undefined ? null : (await api.pulls.get({ ...ref, pull_number: number })).data;
  if (pull && isBehind(pull, request)) deferIfRecent(request.receivedAt);
  const isUpdate = pull && isBotUpdate(pull, request.repositoryId, request.settings);
  const update = isUpdate ? await gatherUpdateFacts(repository, pull.number, store) : null;
  return { history, pull, update, defaultBranch, policyFor: (task, planFirst) => runner.policy(task, planFirst) };
}

/** Whether GitHub shows the pull request as it was before the request, which would then be taken for outdated. */
function isBehind(pull: { state: string; updated_at: string; head: { sha: string } }, request: Request): boolean {
  if (request.head === null || (pull.head.sha === request.head && pull.state === 'open')) return false;
  return pull.head.sha === request.before || Date.parse(pull.updated_at) < Date.parse(request.updatedAt ?? '');
}

/** Call this in the transaction that finishes the request. */
async function saveDecision(
  decision: Decision,
  request: Request,
  thread: string,
  store: Store,
  { runner }: GitHubDeps,
): Promise<void> {
  if (decision.type === 'resume') return runner.steer(decision.task, decision.event, store);
  if (decision.type !== 'start') return;
  const history = await store.tasks.inThread(thread);
  const [latest] = history;
  if (latest?.state.status === 'waiting')
    await runner.steer(latest, { type: 'cancel', cancellation: { cause: 'replaced' } }, store);
  const keys = { repositoryId: String(request.repositoryId), accountId: String(request.installationId), thread };
  const earlier = history.map(({ state }) => state);
  await store.tasks.create(runner.draft({ ...decision.task, ...keys, earlier, settings: request.settings }));
}

/** Concludes checks that no task will finish, because their request was dropped or their commit is no longer the head. */
async function cancelAbandonedChecks(head: OpenHead, deps: GitHubDeps): Promise<void> {
  try {
    const publisher = new Publisher(await deps.app.repository(addressOf(head.accountId, head.repositoryId)), deps);
    await ensureGates(publisher, head.sha, { status: 'completed', conclusion: 'cancelled', output: NOT_CHECKED });
  } catch (error) {
    // Keep the record: it is retried if the App is unsuspended, and purged if the App is removed.
    if (error instanceof AccessLost || isAddressRefused(error)) return;
    if (!isPermanent(error)) throw error;
    deps.log.warn({ err: error, thread: head.thread }, 'GitHub refused to conclude a check');
  }
  await deps.store.openChecks.remove(head);
}
