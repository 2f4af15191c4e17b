import type { SettingsError } from '../../../config/agent-file.ts';
import type { Settings } from '../../../core/task/settings.ts';
import { masked } from '../../../lib/redact.ts';
import { Links } from '../../../store/links.ts';
import type { StoredTask } from '../../../store/tasks.ts';
import type {
  ActionResult,
  Actor,
  AuditEntry,
  Click,
  DashboardHost,
  KnownRepository,
  StoredReadiness,
} from '../../../web/ports.ts';
import { type Address, addressOf } from '../api/app.ts';
import { apiErrorOf, explainBlock, isPermanent, rateLimitOf } from '../api/errors.ts';
import { TooEarly } from '../api/lag.ts';
import { NO_ISSUE } from '../commands/doctor.ts';
import { EventContext } from '../context.ts';
import { originSchema, questionThread } from '../threads/request.ts';
import { stopWork } from '../threads/steering.ts';
import { MAX_PENDING, submit } from '../threads/submit.ts';
import { type Issue, issueSchema } from '../webhooks/payloads.ts';
import { type DashboardDeps, isServed } from './sign-in.ts';

const BLANK_ISSUE: Issue = { number: NO_ISSUE, title: '', labels: [], comments: 0, updated_at: '' };

const done = (message: string): ActionResult => ({ ok: true, message });
const refused = (message: string): ActionResult => ({ ok: false, message });

/** The results of the dashboard's buttons, in plain text. */
const RESULTS = {
  retry: {
    new: done('The retry is queued.'),
    repeat: done('That is already queued or under way.'),
    stopped: refused('The work was stopped after you asked. Retry again.'),
    'too-many': refused(`${MAX_PENDING} requests are already waiting here. Ask again when they are done.`),
  },
  stopping: done('The task is being stopped.'),
  checking: done('The check is queued.'),
  permitted: done('You may do that.'),
  ended: refused('The task has ended already.'),
  superseded: refused('A later task has replaced this one. Retry that one.'),
  isQuestion: refused('A question is not retried. Ask it again on GitHub, with /agent ask.'),
  notFromGitHub: refused('This task was started from the command line, and is controlled there.'),
  notServed: refused("The repository's owner is not in AGENT_ALLOWED_OWNERS."),
  notPermitted: refused(
    "This repository's agent.yml does not let you do that: see enabled, min_role and allowed_users.",
  ),
  accessLost: refused('The issue is gone, or the App has lost its access to the repository.'),
  outage: refused('GitHub is not responding. Try again in a moment.'),
  invalidSettings: ([first]: readonly SettingsError[]): ActionResult => {
    const where = [first?.file, first?.line && `line ${first.line}`, first?.key].filter(Boolean).join(', ');
    return refused(`agent.yml is invalid, so nothing was done. ${where}: ${first?.message}`);
  },
} as const;

/** The dashboard's actions. A button runs the same code as its `/agent` command, and only the reply differs. */
export class GitHubDashboard implements DashboardHost {
  readonly #deps: DashboardDeps;

  constructor(deps: DashboardDeps) {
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

    return this.#ifPermitted(context, async (settings) => {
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

  async checkReadiness(repositoryId: string, click: Click): Promise<ActionResult> {
    const [repository] = await this.#deps.store.repositories.named([repositoryId]);
    if (!repository) return RESULTS.accessLost;
    const context = this.#context(addressOf(repository.accountId, repository.id), click.actor);
    const submission = { key: `dashboard:doctor:${click.id}`, issue: BLANK_ISSUE, isOnPull: false };
    return this.#ifPermitted(context, async (settings) => {
      await submit(context, { ...submission, verb: 'doctor', intent: { type: 'doctor' }, settings });
      return RESULTS.checking;
    });
  }

  async mayChangeLessons(repositoryId: string, actor: Actor): Promise<ActionResult> {
    const [repository] = await this.#deps.store.repositories.named([repositoryId]);
    if (!repository) return RESULTS.accessLost;
    return this.#ifPermitted(
      this.#context(addressOf(repository.accountId, repository.id), actor),
      async () => RESULTS.permitted,
    );
  }

  async readiness(repositoryId: string): Promise<StoredReadiness> {
    const { store } = this.#deps;
    const thread = questionThread(await new Links(store, repositoryId).threadOf(NO_ISSUE));
    // Read the requests before the result, so that a check which ends in between is not shown without its result.
    const isChecking = (await store.inbox.pendingRequests(thread)).length > 0;
    return { isChecking, last: await store.readiness.latest(repositoryId) };
  }

  async repositories(ids: readonly string[] | null): Promise<KnownRepository[]> {
    const { store, app } = this.#deps;
    return (await store.repositories.named(ids)).map(({ id, name }) => ({ id, name, url: `${app.webUrl}/${name}` }));
  }

  record(entry: AuditEntry): Promise<void> {
    return this.#deps.store.audit.add({ ...masked(entry, this.#deps.secrets), via: 'dashboard' });
  }

  async #isSuperseded({ id, thread }: StoredTask): Promise<boolean> {
    return (await this.#deps.store.tasks.inThread(thread))[0]?.id !== id;
  }

  /** Uses the task's account, since its origin is out of date after a transfer. */
  #contextFor({ id, accountId, repositoryId }: StoredTask, click: Click): EventContext<DashboardDeps> {
    return this.#context(addressOf(accountId, repositoryId), click.actor, id);
  }

  #context(address: Address, { name, isOperator }: Actor, taskId?: string): EventContext<DashboardDeps> {
    const sender = isOperator ? null : { login: name, type: 'User' };
    return new EventContext({ address, sender, dashboard: { isOperator, taskId } }, this.#deps);
  }

  async #ifPermitted(
    context: EventContext<DashboardDeps>,
    act: (settings: Settings) => Promise<ActionResult>,
  ): Promise<ActionResult> {
    try {
      if (!isServed(this.#deps, (await context.repository()).ref.owner)) return RESULTS.notServed;
      const permission = await context.permission();
      if (permission.status === 'denied') return RESULTS.notPermitted;
      if (permission.status === 'invalid')
        return RESULTS.invalidSettings(masked(permission.errors, this.#deps.secrets));
      const result = await act(permission.settings);
      this.#deps.queue.nudge();
      return result;
    } catch (error) {
      const block = explainBlock(error);
      if (block) return refused(block);
      if (isPermanent(error)) return RESULTS.accessLost;
      if (error instanceof TooEarly || apiErrorOf(error) || rateLimitOf(error)) return RESULTS.outage;
      throw error;
    }
  }
}

/** Returns the time in whole seconds, as GitHub's times are, so that an `/agent stop` in this second is not earlier. */
function thisSecond(): string {
  return new Date().toISOString().replace(/\.\d+Z$/, 'Z');
}
