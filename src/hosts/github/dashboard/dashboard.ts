import { awaitsApproval } from '../../../core/pipeline/commands.ts';
import { awaitsAcceptance } from '../../../core/pipeline/progress.ts';
import { isActive } from '../../../core/task/state.ts';
import { masked } from '../../../lib/redact.ts';
import type { QueuedRequest } from '../../../store/queued-requests.ts';
import type { StoredTask } from '../../../store/tasks.ts';
import type { ActionResult, AuditEntry, Click, DashboardHost, SeenState } from '../../../web/ports.ts';
import { addressOf } from '../api/app.ts';
import type { EventContext } from '../context.ts';
import {
  asGitHubTask,
  type GitHubTask,
  historyOf,
  type Intent,
  lastJudged,
  originSchema,
  pendingRequests,
} from '../threads/request.ts';
import { stopOnly, stopWork } from '../threads/steering.ts';
import { MAX_PENDING, submit } from '../threads/submit.ts';
import { issueSchema } from '../webhooks/payloads.ts';
import { contextOf, done, ifPermitted, refused } from './permission.ts';
import { GitHubRepositories } from './repositories.ts';
import type { DashboardDeps } from './sign-in.ts';

/** The results of the dashboard's buttons, in plain text. */
const RESULTS = {
  submitted: {
    new: done('The request is queued.'),
    repeat: done('That is already queued or under way.'),
    stopped: refused('The work was stopped after you asked. Ask again.'),
    closed: refused('The issue or pull request is closed. Reopen it on GitHub, then try again.'),
    'too-many': refused(`${MAX_PENDING} requests are already waiting here. Ask again when they are done.`),
  },
  stopping: done('The task is being stopped.'),
  ended: refused('The task has ended already.'),
  superseded: refused('A later task has replaced this one. Open that one.'),
  outdated: refused('The task has moved on since you saw it, so nothing was done. This is where it stands now.'),
  answered: refused('Another request is already waiting here, so nothing was done. Wait for it, or withdraw it.'),
  nothingToApprove: refused('Nothing here is waiting for approval.'),
  isQuestion: refused('A question is not retried. Ask it again on GitHub, with /agent ask.'),
  notFromGitHub: refused('This task was started from the command line, and is controlled there.'),
} as const;

/** One press of a button about a task. */
interface Press {
  readonly key: string;
  readonly context: EventContext<DashboardDeps>;
  readonly task: GitHubTask<StoredTask>;
  /** The tasks of its thread, newest first. */
  readonly history: readonly GitHubTask[];
  readonly isQuestion: boolean;
}

/** What a button asks for, and the issue or pull request on which its command would be written. */
interface Ask {
  readonly intent: Intent;
  readonly number: number;
  readonly words?: string | null;
}

/** The dashboard's actions. A button runs the same code as its `/agent` command, and only the reply differs. */
export class GitHubDashboard extends GitHubRepositories implements DashboardHost {
  readonly #deps: DashboardDeps;

  constructor(deps: DashboardDeps) {
    super(deps);
    this.#deps = deps;
  }

  retry(seen: SeenState, words: string | null, click: Click): Promise<ActionResult> {
    return this.#request('retry', seen, click, ({ task, history, isQuestion }) => {
      if (isQuestion) return RESULTS.isQuestion;
      if (history[0]?.id !== task.id) return RESULTS.superseded;
      return { intent: { type: 'retry', ...seen }, number: task.origin.number, words };
    });
  }

  approve(seen: SeenState, click: Click): Promise<ActionResult> {
    return this.#request('approve', seen, click, ({ task: { id, origin, state }, history }) => {
      if (awaitsApproval(state)) return { intent: { type: 'approve', ...seen }, number: origin.number };
      const pull = origin.pull ?? state.delivery?.pull;
      if (!pull || !awaitsAcceptance(state)) return RESULTS.nothingToApprove;
      if (lastJudged(pull.number, history)?.id !== id) return RESULTS.superseded;
      return { intent: { type: 'accept', ...seen }, number: pull.number };
    });
  }

  /** This makes no request to GitHub, so the operator can stop a task during an outage. */
  async stop(taskId: string, click: Click): Promise<ActionResult> {
    const press = await this.#press('stop', taskId, click);
    if (!press) return RESULTS.notFromGitHub;
    const { key, context, task, history, isQuestion } = press;
    if (await context.isAudited(key)) return RESULTS.stopping;
    // The page may be stale, and its button must not stop a later task in the thread.
    if (history[0]?.id !== taskId) return RESULTS.ended;
    const { number } = task.origin;
    const hasStopped = await (isQuestion
      ? stopOnly(context, key, { thread: task.thread, number, taskId })
      : stopWork(context, { key, number }));
    this.#deps.queue.nudge();
    return hasStopped ? RESULTS.stopping : RESULTS.ended;
  }

  async withdraw({ id, repositoryId, thread, number }: QueuedRequest, { actor }: Click): Promise<boolean> {
    const [repository] = await this.#deps.store.repositories.named([repositoryId]);
    if (!repository) return false;
    const context = contextOf(this.#deps, addressOf(repository.accountId, repositoryId), actor);
    return stopOnly(context, `dashboard:withdraw:${id}`, { thread, number, requestId: id });
  }

  record(entry: AuditEntry): Promise<void> {
    return this.#deps.store.audit.add({ ...masked(entry, this.#deps.secrets), via: 'dashboard' });
  }

  /** Submits a request. `admit` decides on it later, so what would be out of date by then is refused on the page now. */
  async #request(
    action: string,
    seen: SeenState,
    click: Click,
    choose: (press: Press) => Ask | ActionResult,
  ): Promise<ActionResult> {
    const press = await this.#press(action, seen.taskId, click);
    if (!press) return RESULTS.notFromGitHub;
    const { key, context, task } = press;
    const pending = await pendingRequests(this.#deps.store, task.thread);
    // This is read last, so that a form which is sent twice is not refused for what its first copy did.
    if (await context.isAudited(key)) return RESULTS.submitted.new;
    if (task.state.stops !== seen.stops || isActive(task.state.status)) return RESULTS.outdated;
    const ask = choose(press);
    if ('ok' in ask) return ask;
    if (pending.length > 0) return RESULTS.answered;

    return ifPermitted(context, async (settings) => {
      const { intent, number, words } = ask;
      const { api, ref } = await context.repository();
      const issue = issueSchema.parse((await api.issues.get({ ...ref, issue_number: number })).data);
      const source = { key, issue, isOnPull: Boolean(issue.pull_request), at: thisSecond() };
      return RESULTS.submitted[await submit(context, { ...source, verb: intent.type, intent, settings, words })];
    });
  }

  /** Returns null for a task that did not come from GitHub. */
  async #press(action: string, taskId: string, click: Click): Promise<Press | null> {
    const { store } = this.#deps;
    const stored = await store.tasks.get(taskId);
    if (!originSchema.safeParse(stored.origin).success) return null;
    const task = asGitHubTask(stored);
    // Use the task's account, since its origin is out of date after a transfer.
    const context = contextOf(this.#deps, addressOf(task.accountId, task.repositoryId), click.actor, taskId);
    const isQuestion = task.thread !== (await context.links.threadOf(task.origin.number));
    const history = await historyOf(store, task.thread);
    return { key: `dashboard:${action}:${taskId}:${click.id}`, context, task, history, isQuestion };
  }
}

/** Returns the time in whole seconds, as GitHub's times are, so that an `/agent stop` in this second is not earlier. */
function thisSecond(): string {
  return new Date().toISOString().replace(/\.\d+Z$/, 'Z');
}
