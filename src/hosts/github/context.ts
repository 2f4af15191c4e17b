import type { Models } from '../../agent/model/types.ts';
import {
  type AgentFile,
  type OperatorRules,
  resolveSettings,
  type SettingsError,
  type SettingsResult,
} from '../../config/agent-file.ts';
import type { Runner } from '../../core/runner/runner.ts';
import type { Settings } from '../../core/task/settings.ts';
import type { Task } from '../../core/task/task.ts';
import { masked } from '../../lib/redact.ts';
import { invalidSettings } from '../../messages/replies.ts';
import type { SandboxProvider } from '../../sandbox/types.ts';
import type { Action } from '../../store/audit.ts';
import type { Ignored } from '../../store/ignored.ts';
import { Links } from '../../store/links.ts';
import type { Queue } from '../../store/queue.ts';
import { type Actor, OPERATOR } from '../../web/ports.ts';
import type { Mirrors } from '../../workspace/mirror.ts';
import { readAgentFiles } from './agent-files.ts';
import type { Address, Repository } from './api/app.ts';
import { Authorship, RANKS, rankOf } from './api/permissions.ts';
import { noteObstacle } from './obstacles.ts';
import { ensureComment } from './publish/comments.ts';
import { Publisher, type PublisherDeps } from './publish/publisher.ts';
import { historyOf } from './threads/request.ts';
import { type Account, isBot, type PullRequest } from './webhooks/payloads.ts';

/** The dependencies that every server has, including one that runs no workers. */
export interface EventDeps extends PublisherDeps {
  readonly queue: Queue;
  readonly operator: OperatorRules;
}

export interface GitHubDeps extends EventDeps {
  readonly runner: Runner;
  readonly mirrors: Mirrors;
  readonly sandboxes: SandboxProvider;
  readonly models: Models;
  readonly hooks: GitHubHooks;
}

/** How a feature follows what happens on GitHub. A hook may run again after a crash. */
export interface GitHubHooks {
  onTaskEnded(task: Task, deps: EventDeps): Promise<void>;
  /** Someone opened or reopened a pull request, or pushed to it. */
  onPullOpen(context: EventContext, pull: PullRequest): Promise<void>;
  onOwnPullClosed(context: EventContext, pull: PullRequest): Promise<void>;
}

interface Sender {
  readonly address: Address;
  readonly sender: Account;
  /** What a webhook is about. `number` is that of its issue or pull request. */
  readonly subject?: { readonly repositoryName?: string; readonly number?: number };
  /** When the webhook arrived. */
  readonly receivedAt?: Date;
  /** Set for a click in the dashboard. The operator has no account on GitHub. */
  readonly dashboard?: { readonly isOperator: boolean; readonly taskId?: string };
}

type Permission =
  | { readonly status: 'granted'; readonly settings: Settings }
  | { readonly status: 'invalid'; readonly errors: readonly SettingsError[] }
  | ({ readonly status: 'denied' } & Ignored);

/**
 * The context of one webhook or one dashboard click, in one repository. It fetches from GitHub lazily, and only once.
 */
export class EventContext<Deps extends EventDeps = GitHubDeps> {
  readonly deps: Deps;
  readonly address: Address;
  readonly sender: Account;
  readonly receivedAt: Date;
  readonly links: Links;
  readonly repositoryKey: string;
  readonly #subject: Sender['subject'];
  readonly #dashboard: Sender['dashboard'];
  readonly #ranks = new Map<string, number>();
  #repository: Repository | null = null;
  #files: AgentFile[] | null = null;

  constructor({ address, sender, subject, receivedAt = new Date(), dashboard }: Sender, deps: Deps) {
    this.deps = deps;
    this.address = address;
    this.sender = sender;
    this.receivedAt = receivedAt;
    this.#subject = subject;
    this.#dashboard = dashboard;
    this.repositoryKey = String(address.repositoryId);
    this.links = new Links(deps.store, this.repositoryKey);
  }

  /** Opens the repository and stores its current name, since the webhook may be older than a rename or a purge. */
  async repository(): Promise<Repository> {
    if (this.#repository) return this.#repository;
    const repository = await this.deps.app.repository(this.address);
    const { key: id, installationId, ref } = repository;
    const name = `${ref.owner}/${ref.repo}`;
    await this.deps.store.repositories.remember({ id, accountId: String(installationId), name });
    this.#repository = repository;
    return repository;
  }

  /** Returns the tasks in the thread of an issue or a pull request, newest first. */
  async history(number: number): ReturnType<typeof historyOf> {
    return historyOf(this.deps.store, await this.links.threadOf(number));
  }

  async publisher(): Promise<Publisher> {
    return new Publisher(await this.repository(), this.deps);
  }

  async authorship(): Promise<Authorship> {
    return new Authorship(await this.repository(), this.#ranks);
  }

  async agentFiles(): Promise<AgentFile[]> {
    this.#files ??= await readAgentFiles(this.deps.app, await this.repository());
    return this.#files;
  }

  /** Also tells the dashboard whether the repository is archived, or its settings keep tasks from starting. */
  async settings(): Promise<SettingsResult> {
    const result = resolveSettings(await this.agentFiles(), this.deps.operator);
    await noteObstacle(this.deps, await this.repository(), result);
    return result;
  }

  /** Decides whether the sender may start work on an issue or a pull request, and records a refusal. */
  async permission(number?: number): Promise<Permission> {
    const permission = await this.#decide();
    if (permission.status === 'denied') await this.ignore(permission, number);
    if (permission.status === 'invalid') await this.ignore(invalidAt(permission.errors), number);
    return permission;
  }

  /**
   * Returns the settings if the sender may start work. If they are invalid, a sender with write access gets a reply.
   */
  async permit(number: number, key: string): Promise<Settings | null> {
    const permission = await this.permission(number);
    if (permission.status === 'invalid') await this.reply(number, key, invalidSettings(permission.errors));
    return permission.status === 'granted' ? permission.settings : null;
  }

  /** Uses only the permission API, since `author_association` says nothing about access. */
  async isWriter(account: Account): Promise<boolean> {
    return (await this.#rank(account)) > 0;
  }

  /** Whether the sender has write access. If not, that is recorded as the reason why nothing happened. */
  async requireWriter(): Promise<boolean> {
    const isWriter = await this.isWriter(this.sender);
    if (!isWriter) await this.ignore(notWriter(this.sender));
    return isWriter;
  }

  /**
   * Records why the event started nothing, for the dashboard. Call it only where a person could expect work. A click
   * in the dashboard is not recorded, since the page shows its result.
   */
  async ignore({ reason, names = [] }: Ignored, number = this.#subject?.number): Promise<void> {
    if (this.#dashboard || !number) return;
    const { store, secrets } = this.deps;
    await store.ignored.add({
      repositoryId: this.repositoryKey,
      repositoryName: this.#subject?.repositoryName,
      number,
      sender: this.sender?.login ?? null,
      at: this.receivedAt,
      reason,
      names: masked(names, secrets),
    });
  }

  /** Posts nothing for a dashboard click, since the page shows the result. */
  async reply(number: number, key: string, text: string): Promise<void> {
    if (!this.#dashboard) await ensureComment(await this.publisher(), number, `reply:${key}`, text);
  }

  /** Adds the sender's action to the audit trail, once for each key. */
  audit(
    key: string,
    action: Action['action'],
    details: Action['details'] = {},
    store = this.deps.store,
  ): Promise<void> {
    const login = isBot(this.sender) ? undefined : this.sender?.login;
    const person: Actor | null = login ? { name: login, isOperator: false } : null;
    return store.audit.add({
      key: `${this.repositoryKey}:${key}`,
      actor: this.#dashboard?.isOperator ? OPERATOR : person,
      via: this.#dashboard ? 'dashboard' : 'github',
      action,
      repositoryId: this.repositoryKey,
      taskId: this.#dashboard?.taskId,
      details: masked(details, this.deps.secrets),
    });
  }

  isAudited(key: string): Promise<boolean> {
    return this.deps.store.audit.has(`${this.repositoryKey}:${key}`);
  }

  /** `min_role` and `allowed_users` do not apply to the operator. */
  async #decide(): Promise<Permission> {
    const isOperator = this.#dashboard?.isOperator;
    if (!isOperator && !(await this.isWriter(this.sender))) return { status: 'denied', ...notWriter(this.sender) };
    const result = await this.settings();
    if (!result.ok) return { status: 'invalid', errors: result.errors };
    const { settings } = result;
    const { enabled, min_role: role, allowed_users: users } = settings;
    if (!enabled) return { status: 'denied', reason: 'disabled' };
    if (isOperator) return { status: 'granted', settings };
    const login = this.sender?.login.toLowerCase();
    const isListed = users.length === 0 || users.some((user) => user.toLowerCase().replace(/^@/, '') === login);
    if (!isListed) return { status: 'denied', reason: 'not-listed' };
    const hasRole = (await this.#rank(this.sender)) >= (RANKS[role] ?? 1);
    return hasRole ? { status: 'granted', settings } : { status: 'denied', reason: 'low-role', names: [role] };
  }

  async #rank(account: Account): Promise<number> {
    if (!account || isBot(account)) return 0;
    const rank = this.#ranks.get(account.login) ?? (await rankOf(await this.repository(), account.login));
    this.#ranks.set(account.login, rank);
    return rank;
  }
}

function notWriter(account: Account): Ignored {
  return { reason: isBot(account) ? 'bot' : 'not-writer' };
}

/** Names only the place of the first error, since its message can quote the file. */
export function invalidAt([first]: readonly SettingsError[]): Ignored {
  return { reason: 'invalid-settings', names: first ? [first.line ? `${first.file}:${first.line}` : first.file] : [] };
}
