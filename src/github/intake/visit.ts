import { type AgentFile, resolveSettings, type SettingsResult } from '../../config/agent-file.ts';
import type { Settings } from '../../domain/settings.ts';
import { settingsFaults } from '../../report/replies.ts';
import type { Address } from '../api/app.ts';
import { RANKS, rankOf } from '../api/rank.ts';
import type { GitHubParts } from '../parts.ts';
import { ensureComment } from '../publish/comments.ts';
import { Publisher } from '../publish/publisher.ts';
import { Links } from '../threads/links.ts';
import { type Account, envelopeSchema, isBot } from './payloads.ts';
import { readAgentFiles } from './settings.ts';

/** One webhook about one repository. It asks GitHub only for what its handler turns out to need, and only once. */
export class Visit {
  readonly parts: GitHubParts;
  readonly address: Address;
  readonly sender: Account;
  readonly links: Links;
  readonly repositoryKey: string;
  readonly #ranks = new Map<string, number>();
  #publisher: Publisher | null = null;
  #files: AgentFile[] | null = null;

  constructor(payload: unknown, parts: GitHubParts) {
    const { installation, repository, sender } = envelopeSchema.parse(payload);
    this.parts = parts;
    this.address = { installationId: installation.id, repositoryId: repository.id };
    this.sender = sender;
    this.repositoryKey = String(repository.id);
    this.links = new Links(parts.store, this.repositoryKey);
  }

  async publisher(): Promise<Publisher> {
    this.#publisher ??= new Publisher(await this.parts.app.repository(this.address), this.parts);
    return this.#publisher;
  }

  async agentFiles(): Promise<AgentFile[]> {
    this.#files ??= await readAgentFiles(this.parts.app, (await this.publisher()).repository);
    return this.#files;
  }

  async settings(): Promise<SettingsResult> {
    return resolveSettings(await this.agentFiles(), this.parts.operator);
  }

  /** The settings, if the sender may start work under them. A writer is told of a fault in them. */
  async permit(number: number, key: string): Promise<Settings | null> {
    if (!(await this.isWriter(this.sender))) return null;
    const result = await this.settings();
    if (!result.ok) {
      await this.reply(number, key, settingsFaults(result.faults));
      return null;
    }
    const { enabled, min_role: role, allowed_users: users } = result.settings;
    const login = this.sender?.login.toLowerCase();
    const isListed = users.length === 0 || users.some((user) => user.toLowerCase().replace(/^@/, '') === login);
    return enabled && isListed && (await this.#rank(this.sender)) >= (RANKS[role] ?? 1) ? result.settings : null;
  }

  /** By the permission API alone: `author_association` says nothing about rights. */
  async isWriter(account: Account): Promise<boolean> {
    return (await this.#rank(account)) > 0;
  }

  async reply(number: number, key: string, text: string): Promise<void> {
    await ensureComment(await this.publisher(), number, `reply:${key}`, text);
  }

  async #rank(account: Account): Promise<number> {
    if (!account || isBot(account)) return 0;
    const known = this.#ranks.get(account.login);
    if (known !== undefined) return known;
    const rank = await rankOf((await this.publisher()).repository, account.login);
    this.#ranks.set(account.login, rank);
    return rank;
  }
}
