import { masked } from '../../../lib/redact.ts';
import type { StoredTask } from '../../../store/tasks.ts';
import type { ActionResult, AuditEntry, Click, DashboardHost } from '../../../web/ports.ts';
import { addressOf } from '../api/app.ts';
import type { EventContext } from '../context.ts';
import { originSchema } from '../threads/request.ts';
import { stopWork } from '../threads/steering.ts';
import { MAX_PENDING, submit } from '../threads/submit.ts';
import { issueSchema } from '../webhooks/payloads.ts';
import { contextOf, done, ifPermitted, refused } from './permission.ts';
import { GitHubRepositories } from './repositories.ts';
import type { DashboardDeps } from './sign-in.ts';

/** The results of the dashboard's buttons, in plain text. */
const RESULTS = {
  retry: {
    new: done('The retry is queued.'),
    repeat: done('That is already queued or under way.'),
    stopped: refused('The work was stopped after you asked. Retry again.'),
    'too-many': refused(`${MAX_PENDING} requests are already waiting here. Ask again when they are done.`),
  },
  stopping: done('The task is being stopped.'),
  ended: refused('The task has ended already.'),
  superseded: refused('A later task has replaced this one. Retry that one.'),
  isQuestion: refused('A question is not retried. Ask it again on GitHub, with /agent ask.'),
  notFromGitHub: refused('This task was started from the command line, and is controlled there.'),
} as const;

/** The dashboard's actions. A button runs the same code as its `/agent` command, and only the reply differs. */
export class GitHubDashboard extends GitHubRepositories implements DashboardHost {
  readonly #deps: DashboardDeps;

  constructor(deps: DashboardDeps) {
    super(deps);
    this.#deps = deps;
  }

  async retry(taskId: string, guidance: string | null, click: Click): Promise<ActionResult> {
    const key = `dashboard:retry:${taskId}:${click.id}`;
    const task = await this.#deps.store.tasks.get(taskId);
    const origin = originSchema.safeParse(task.origin).data;
    if (!origin) return RESULTS.notFromGitHub;
    const context = this.#contextFor(task, click);
    if (await context.isAudited(key)) return RESULTS.retry.new;
    if (task.thread !== (await context.links.threadOf(origin.number))) return RESULTS.isQuestion;
    if (await this.#isSuperseded(task)) return RESULTS.superseded;

    return ifPermitted(context, async (settings) => {
      const { api, ref } = await context.repository();
      const issue = issueSchema.parse((await api.issues.get({ ...ref, issue_number: origin.number })).data);
      const source = { issue, isOnPull: Boolean(issue.pull_request), at: thisSecond() };
      const words = guidance?.trim() || null;
      return RESULTS.retry[
        await submit(context, { ...source, key, verb: 'retry', intent: { type: 'retry' }, settings, words })
      ];
    });
  }

  /** This makes no request to GitHub, so the operator can stop a task during an outage. */
  async stop(taskId: string, click: Click): Promise<ActionResult> {
    const key = `dashboard:stop:${taskId}:${click.id}`;
    const task = await this.#deps.store.tasks.get(taskId);
    const origin = originSchema.safeParse(task.origin).data;
    if (!origin) return RESULTS.notFromGitHub;
    const context = this.#contextFor(task, click);
    if (await context.isAudited(key)) return RESULTS.stopping;
    // The page may be stale, and its button must not stop a later task in the thread.
    if (await this.#isSuperseded(task)) return RESULTS.ended;
    const hasStopped = await stopWork(context, { key, number: origin.number });
    this.#deps.queue.nudge();
    return hasStopped ? RESULTS.stopping : RESULTS.ended;
  }

  record(entry: AuditEntry): Promise<void> {
    return this.#deps.store.audit.add({ ...masked(entry, this.#deps.secrets), via: 'dashboard' });
  }

  async #isSuperseded({ id, thread }: StoredTask): Promise<boolean> {
    return (await this.#deps.store.tasks.inThread(thread))[0]?.id !== id;
  }

  /** Uses the task's account, since its origin is out of date after a transfer. */
  #contextFor({ id, accountId, repositoryId }: StoredTask, click: Click): EventContext<DashboardDeps> {
    return contextOf(this.#deps, addressOf(accountId, repositoryId), click.actor, id);
  }
}

/** Returns the time in whole seconds, as GitHub's times are, so that an `/agent stop` in this second is not earlier. */
function thisSecond(): string {
  return new Date().toISOString().replace(/\.\d+Z$/, 'Z');
}
