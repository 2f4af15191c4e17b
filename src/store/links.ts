import type { Database } from './tables.ts';

interface CommitRecord {
  /** The pull request for which checks were posted on it. For a fork's commit, GitHub does not report this. */
  readonly pull: number | null;
  /** The id of the task that pushed it. */
  readonly pushedBy: string | null;
  /** The copy of it that GitHub signed. */
  readonly signedSha: string | null;
}

/** How one repository's pull requests, commits and labels relate to its issues and tasks. */
export class Links {
  readonly #db: Database;
  readonly #repositoryId: string;

  constructor({ db }: { readonly db: Database }, repositoryId: string) {
    this.#db = db;
    this.#repositoryId = repositoryId;
  }

  /** An issue and Redgreen's pull request for it share one thread. */
  async threadOf(number: number): Promise<string> {
    return this.threadOfIssue((await this.issueOfPull(number)) ?? number);
  }

  threadOfIssue(issue: number): string {
    return `${this.#repositoryId}#${issue}`;
  }

  /** Returns null unless the pull request is Redgreen's own. */
  async issueOfPull(pull: number): Promise<number | null> {
    const query = this.#db.selectFrom('own_pulls').select('issue').where('repository_id', '=', this.#repositoryId);
    return (await query.where('pull', '=', pull).executeTakeFirst())?.issue ?? null;
  }

  openPulls(): Promise<{ pull: number; issue: number }[]> {
    const query = this.#db.selectFrom('own_pulls').select(['pull', 'issue']);
    return query.where('repository_id', '=', this.#repositoryId).where('is_open', '=', true).execute();
  }

  async addPull(pull: number, issue: number): Promise<void> {
    await this.#db
      .insertInto('own_pulls')
      .values({ repository_id: this.#repositoryId, pull, issue, is_open: true })
      .onConflict((c) => c.columns(['repository_id', 'pull']).doUpdateSet({ issue, is_open: true }))
      .execute();
  }

  /** Does nothing for a pull request that is not Redgreen's own. */
  async setPullState(pull: number, state: 'open' | 'closed'): Promise<void> {
    const update = this.#db.updateTable('own_pulls').set({ is_open: state === 'open' });
    await update.where('repository_id', '=', this.#repositoryId).where('pull', '=', pull).execute();
  }

  /** Does nothing for a pull request that is not Redgreen's own. */
  async setPullHead(pull: number, head: string): Promise<void> {
    const update = this.#db.updateTable('own_pulls').set({ head });
    await update.where('repository_id', '=', this.#repositoryId).where('pull', '=', pull).execute();
  }

  async commit(sha: string): Promise<CommitRecord> {
    const query = this.#db.selectFrom('commits').select(['pull', 'pushed_by as pushedBy', 'signed_sha as signedSha']);
    const row = await query.where('repository_id', '=', this.#repositoryId).where('sha', '=', sha).executeTakeFirst();
    return row ?? { pull: null, pushedBy: null, signedSha: null };
  }

  /** Changes only the members that are given. */
  async updateCommit(sha: string, { pull, pushedBy, signedSha }: Partial<CommitRecord>): Promise<void> {
    const values = { pull, pushed_by: pushedBy, signed_sha: signedSha };
    await this.#db
      .insertInto('commits')
      .values({ repository_id: this.#repositoryId, sha, ...values })
      .onConflict((c) => c.columns(['repository_id', 'sha']).doUpdateSet(values))
      .execute();
  }

  /** Returns the label that started work on the issue. */
  triggerLabel(issue: number): Promise<{ name: string; addedAt: Date } | undefined> {
    const query = this.#db.selectFrom('trigger_labels').select(['name', 'added_at as addedAt']);
    return query.where('repository_id', '=', this.#repositoryId).where('issue', '=', issue).executeTakeFirst();
  }

  /** The name of the label that last started work, among those that are still on an issue. */
  async latestTriggerLabel(): Promise<string | undefined> {
    const query = this.#db.selectFrom('trigger_labels').select('name').where('repository_id', '=', this.#repositoryId);
    return (await query.orderBy('added_at', 'desc').limit(1).executeTakeFirst())?.name;
  }

  async setTriggerLabel(issue: number, name: string, addedAt: string): Promise<void> {
    await this.#db
      .insertInto('trigger_labels')
      .values({ repository_id: this.#repositoryId, issue, name, added_at: addedAt })
      .onConflict((c) => c.columns(['repository_id', 'issue']).doUpdateSet({ name, added_at: addedAt }))
      .execute();
  }

  /** Keeps a label that was added again after `removedAt`, since webhooks can arrive in any order. */
  async removeTriggerLabel(issue: number, removedAt: string): Promise<void> {
    const removal = this.#db.deleteFrom('trigger_labels').where('repository_id', '=', this.#repositoryId);
    await removal.where('issue', '=', issue).where('added_at', '<=', new Date(removedAt)).execute();
  }

  async hasPullSlot(taskId: string): Promise<boolean> {
    return (await this.#db.selectFrom('pull_slots').selectAll().where('task_id', '=', taskId).execute()).length > 0;
  }

  async addPullSlot(taskId: string): Promise<void> {
    const insert = this.#db.insertInto('pull_slots').values({ task_id: taskId });
    await insert.onConflict((c) => c.doNothing()).execute();
  }
}
