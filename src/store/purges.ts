import type { Database } from './tables.ts';

/** The ids of purged repositories, by which every worker learns to drop them from its own disk. */
export class Purges {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async add(repositoryId: string): Promise<void> {
    await this.#db.insertInto('purges').values({ repository_id: repositoryId }).execute();
  }

  all(): Promise<{ position: number; repositoryId: string }[]> {
    return this.#db.selectFrom('purges').select(['position', 'repository_id as repositoryId']).execute();
  }
}
