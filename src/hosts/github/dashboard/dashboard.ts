import type { Settings } from '../../../core/task/settings.ts';
import { masked } from '../../../lib/mask.ts';
import type { StoredTask } from '../../../store/tasks.ts';
import type {
  ActionResult,
  Actor,
  AuditEntry,
  Click,
  Dashboard,
  KnownRepository,
  StoredReadiness,
} from '../../../web/ports/dashboard.ts';
import type { Address } from '../api/app.ts';
import { faultOf, isPermanent, rateLimitOf } from '../api/faults.ts';
import { NO_ISSUE } from '../doctor.ts';
import { Links, questionThread } from '../threads/links.ts';
import { originSchema } from '../threads/origin.ts';
import { type Issue, issueSchema } from '../webhooks/payloads.ts';
import { stopWork } from '../webhooks/stop.ts';
import { submit } from '../webhooks/submit.ts';
import { EventContext } from '../webhooks/visit.ts';
import { addressOf, type DashboardParts, isServed } from './parts.ts';
import { RESULTS } from './results.ts';

const BLANK_ISSUE: Issue = { number: NO_ISSUE, title: '', labels: [], comments: 0, updated_at: '' };

/** A button does what its command does, by the same code. Only the answer goes elsewhere. */
export class GitHubDashboard implements Dashboard {
  readonly #parts: DashboardParts;

  constructor(parts: DashboardParts) {
    this.#parts = parts;
  }

  async retry(taskId: string, guidance: string | null, click: Click): Promise<ActionResult> {
    const key = `dashboard:retry:${taskId}:${click.id}`;
    const task = await this.#parts.store.tasks.get(taskId);
    const origin = originSchema.safeParse(task.origin).data;
    if (!origin) return RESULTS.notFromGitHub;
    const visit = this.#visitFor(task, click);
    if (await visit.hasRecorded(key)) return RESULTS.retry.new;
    if (task.thread !== (await visit.links.threadOf(origin.number))) return RESULTS.isQuestion;
    if (await this.#isSuperseded(task)) return RESULTS.superseded;

    return this.#ifPermitted(visit, async (settings) => {
      const { api, ref } = await visit.repository();
      const issue = issueSchema.parse((await api.issues.get({ ...ref, issue_number: origin.number })).data);
      const place = { issue, isOnPull: Boolean(issue.pull_request), at: thisSecond() };
      const words = guidance?.trim() || null;
      return RESULTS.retry[await submit(visit, { ...place, key, verb: 'retry', settings, words })];
    });
  }

  /** It asks GitHub nothing, so the operator can stop a task in an outage too. */
  async stop(taskId: string, click: Click): Promise<ActionResult> {
    const key = `dashboard:stop:${taskId}:${click.id}`;
    const task = await this.#parts.store.tasks.get(taskId);
    const origin = originSchema.safeParse(task.origin).data;
    if (!origin) return RESULTS.notFromGitHub;
    const visit = this.#visitFor(task, click);
    if (await visit.hasRecorded(key)) return RESULTS.stopping;
    // The page may be old, and a later task in the thread is not the one that its button meant.
    if (await this.#isSuperseded(task)) return RESULTS.ended;
    const hasStopped = await stopWork(visit, { key, number: origin.number, isOnPull: origin.pull !== null });
    this.#parts.queue.nudge();
    return hasStopped ? RESULTS.stopping : RESULTS.ended;
  }

  async checkReadiness(repositoryId: string, click: Click): Promise<ActionResult> {
    const [repository] = await this.#parts.store.repositories.named([repositoryId]);
    if (!repository) return RESULTS.outOfReach;
    const visit = this.#visit(addressOf(repository), click.actor);
    const asking = { key: `dashboard:doctor:${click.id}`, issue: BLANK_ISSUE, isOnPull: false };
    return this.#ifPermitted(visit, async (settings) => {
      await submit(visit, { ...asking, verb: 'doctor', settings });
      return RESULTS.checking;
    });
  }

  async mayChangeLessons(repositoryId: string, actor: Actor): Promise<ActionResult> {
    const [repository] = await this.#parts.store.repositories.named([repositoryId]);
    if (!repository) return RESULTS.outOfReach;
    return this.#ifPermitted(this.#visit(addressOf(repository), actor), async () => RESULTS.permitted);
  }

  async readiness(repositoryId: string): Promise<StoredReadiness> {
    const { store } = this.#parts;
    const thread = questionThread(await new Links(store, repositoryId).threadOf(NO_ISSUE));
    // In this order, so that a check which ends meanwhile is not shown as over without its result.
    const isChecking = (await store.inbox.pendingRequests(thread)).length > 0;
    return { isChecking, last: await store.readiness.latest(repositoryId) };
  }

  async repositories(ids: readonly string[] | null): Promise<KnownRepository[]> {
    const { store, app } = this.#parts;
    return (await store.repositories.named(ids)).map(({ id, name }) => ({ id, name, url: `${app.webUrl}/${name}` }));
  }

  record(entry: AuditEntry): Promise<void> {
    return this.#parts.store.audit.add({ ...masked(entry, this.#parts.secrets), via: 'dashboard' });
  }

  async #isSuperseded({ id, thread }: StoredTask): Promise<boolean> {
    return (await this.#parts.store.tasks.inThread(thread))[0]?.id !== id;
  }

  /** By the task's account and not by its origin, which a transfer leaves behind. */
  #visitFor({ id, accountId, repositoryId }: StoredTask, click: Click): EventContext<DashboardParts> {
    return this.#visit(addressOf({ id: repositoryId, accountId }), click.actor, id);
  }

  #visit(address: Address, { name, isOperator }: Actor, taskId?: string): EventContext<DashboardParts> {
    const sender = isOperator ? null : { login: name, type: 'User' };
    return new EventContext({ address, sender, dashboard: { isOperator, taskId } }, this.#parts);
  }

  async #ifPermitted(
    visit: EventContext<DashboardParts>,
    act: (settings: Settings) => Promise<ActionResult>,
  ): Promise<ActionResult> {
    try {
      if (!isServed(this.#parts, (await visit.repository()).ref.owner)) return RESULTS.notServed;
      const permission = await visit.permission();
      if (permission.status === 'denied') return RESULTS.notPermitted;
      if (permission.status === 'faulty') return RESULTS.faulty(masked(permission.faults, this.#parts.secrets));
      const result = await act(permission.settings);
      this.#parts.queue.nudge();
      return result;
    } catch (error) {
      if (isPermanent(error)) return RESULTS.outOfReach;
      if (faultOf(error) || rateLimitOf(error)) return RESULTS.outage;
      throw error;
    }
  }
}

/** GitHub's times have no fractions, and an `/agent stop` in this same second must not seem the earlier one. */
function thisSecond(): string {
  return new Date().toISOString().replace(/\.\d+Z$/, 'Z');
}
