import {
  type AgentFile,
  resolveSettings,
  type SettingsFault,
  type SettingsResult,
} from '../../../config/agent-file.ts';
import type { Settings } from '../../../core/task/settings.ts';
import { masked } from '../../../lib/mask.ts';
import { settingsFaults } from '../../../messages/replies.ts';
import type { Action } from '../../../store/audit-types.ts';
import { type Actor, OPERATOR } from '../../../web/ports/dashboard.ts';
import type { Address, Repository } from '../api/app.ts';
import { RANKS, rankOf } from '../api/rank.ts';
import { Authorship } from '../authorship.ts';
import type { GitHubDeps } from '../parts.ts';
import { ensureComment } from '../publish/comments.ts';
import { Publisher } from '../publish/publisher.ts';
import { Links } from '../threads/links.ts';
import { type Account, isBot } from './payloads.ts';
import { readAgentFiles } from './settings.ts';

/** What a server has even without workers. */
export type VisitParts = Pick<GitHubDeps, 'app' | 'store' | 'queue' | 'operator' | 'secrets' | 'publicUrl' | 'log'>;

export interface Sender {
  readonly address: Address;
  readonly sender: Account;
  /** Set when they come through the dashboard. The operator has no account on GitHub. */
  readonly dashboard?: { readonly isOperator: boolean; readonly taskId?: string };
}

export type Permission =
  | { readonly status: 'granted'; readonly settings: Settings }
  | { readonly status: 'faulty'; readonly faults: readonly SettingsFault[] }
  | { readonly status: 'denied' };

/**
 * One webhook about one repository, or one click in the dashboard. It asks GitHub only for what its handler turns out
 * to need, and only once.
 */
export class EventContext<Parts extends VisitParts = GitHubDeps> {
  readonly parts: Parts;
  readonly address: Address;
  readonly sender: Account;
  readonly links: Links;
  readonly repositoryKey: string;
  readonly #dashboard: Sender['dashboard'];
  readonly #ranks = new Map<string, number>();
  #repository: Repository | null = null;
  #files: AgentFile[] | null = null;

  constructor({ address, sender, dashboard }: Sender, parts: Parts) {
    this.parts = parts;
    this.address = address;
    this.sender = sender;
    this.#dashboard = dashboard;
    this.repositoryKey = String(address.repositoryId);
    this.links = new Links(parts.store, this.repositoryKey);
  }

  /** Its name is stored from here and not from the webhook, which may be older than a rename or a purge. */
  async repository(): Promise<Repository> {
    if (this.#repository) return this.#repository;
    const repository = await this.parts.app.repository(this.address);
    const { key: id, installationId, ref } = repository;
    const name = `${ref.owner}/${ref.repo}`;
    await this.parts.store.repositories.remember({ id, accountId: String(installationId), name });
    this.#repository = repository;
    return repository;
  }

  async publisher(): Promise<Publisher> {
    return new Publisher(await this.repository(), this.parts);
  }

  async authorship(): Promise<Authorship> {
    return new Authorship(await this.repository(), this.#ranks);
  }

  async agentFiles(): Promise<AgentFile[]> {
    this.#files ??= await readAgentFiles(this.parts.app, await this.repository());
    return this.#files;
  }

  async settings(): Promise<SettingsResult> {
    return resolveSettings(await this.agentFiles(), this.parts.operator);
  }

  /** Whether the visitor may start work. `min_role` and `allowed_users` are not about the operator. */
  async permission(): Promise<Permission> {
    const isOperator = this.#dashboard?.isOperator;
    if (!isOperator && !(await this.isWriter(this.sender))) return { status: 'denied' };
    const result = await this.settings();
    if (!result.ok) return { status: 'faulty', faults: result.faults };
    const { settings } = result;
    const isAllowed = settings.enabled && (isOperator || (await this.#meets(settings)));
    return isAllowed ? { status: 'granted', settings } : { status: 'denied' };
  }

  /** The settings, if the sender may start work under them. A writer is told of a fault in them. */
  async permit(number: number, key: string): Promise<Settings | null> {
    const permission = await this.permission();
    if (permission.status === 'faulty') await this.reply(number, key, settingsFaults(permission.faults));
    return permission.status === 'granted' ? permission.settings : null;
  }

  /** By the permission API alone: `author_association` says nothing about rights. */
  async isWriter(account: Account): Promise<boolean> {
    return (await this.#rank(account)) > 0;
  }

  /** The dashboard gives its own answers. */
  async reply(number: number, key: string, text: string): Promise<void> {
    if (!this.#dashboard) await ensureComment(await this.publisher(), number, `reply:${key}`, text);
  }

  /** Puts what the visitor did on the audit trail, once for each key. */
  record(
    key: string,
    action: Action['action'],
    details: Action['details'] = {},
    store = this.parts.store,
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
      details: masked(details, this.parts.secrets),
    });
  }

  hasRecorded(key: string): Promise<boolean> {
    return this.parts.store.audit.has(`${this.repositoryKey}:${key}`);
  }

  async #meets({ min_role: role, allowed_users: users }: Settings): Promise<boolean> {
    const login = this.sender?.login.toLowerCase();
    const isListed = users.length === 0 || users.some((user) => user.toLowerCase().replace(/^@/, '') === login);
    return isListed && (await this.#rank(this.sender)) >= (RANKS[role] ?? 1);
  }

  async #rank(account: Account): Promise<number> {
    if (!account || isBot(account)) return 0;
    const rank = this.#ranks.get(account.login) ?? (await rankOf(await this.repository(), account.login));
    this.#ranks.set(account.login, rank);
    return rank;
  }
}
