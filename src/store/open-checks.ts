import type { Database } from './tables.ts';

export interface OpenHead {
  readonly thread: string;
  readonly sha: string;
  readonly repositoryId: string;
  readonly accountId: string;
}

/** The commits whose checks are shown as queued or in progress, each with the thread that owes them a conclusion. */
export class OpenChecks {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async add({ thread, sha, repositoryId, accountId }: OpenHead): Promise<void> {
    await this.#db
      .insertInto('open_checks')
      .values({ thread, sha, repository_id: repositoryId, account_id: accountId })
      .onConflict((c) => c.doNothing())
      .execute();
  }

  inThread(thread: string): Promise<OpenHead[]> {
    return this.#db
      .selectFrom('open_checks')
      .select(['thread', 'sha', 'repository_id as repositoryId', 'account_id as accountId'])
      .where('thread', '=', thread)
      .execute();
  }

  async remove({ thread, sha }: OpenHead): Promise<void> {
    await this.#db.deleteFrom('open_checks').where('thread', '=', thread).where('sha', '=', sha).execute();
  }
}
