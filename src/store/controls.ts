import type { Database } from './tables.ts';

const PAUSE = 'pause';
const ADMIN_TOKEN = 'admin-token';

export interface Pause {
  readonly by: string;
  readonly at: Date;
}

/** Settings that apply to every process on this database. */
export class Controls {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async pause(by: string): Promise<void> {
    await this.#setOnce(PAUSE, by);
  }

  async resume(): Promise<void> {
    await this.#db.deleteFrom('controls').where('name', '=', PAUSE).execute();
  }

  async paused(): Promise<Pause | null> {
    const query = this.#db.selectFrom('controls').select(['value as by', 'at']).where('name', '=', PAUSE);
    return (await query.executeTakeFirst()) ?? null;
  }

  /** Stores the admin token's hash, unless one is already stored. */
  async offerAdminDigest(digest: string): Promise<void> {
    await this.#setOnce(ADMIN_TOKEN, digest);
  }

  /** Returns false, and stores nothing, if there was no hash to replace. */
  async replaceAdminDigest(digest: string): Promise<boolean> {
    const update = this.#db.updateTable('controls').set({ value: digest }).where('name', '=', ADMIN_TOKEN);
    return (await update.returning('name').execute()).length > 0;
  }

  async adminDigest(): Promise<string | null> {
    const query = this.#db.selectFrom('controls').select('value').where('name', '=', ADMIN_TOKEN);
    return (await query.executeTakeFirst())?.value ?? null;
  }

  /** Deletes the generated token's hash, so that it cannot work again if the operator later unsets their own token. */
  async forgetAdminDigest(): Promise<void> {
    await this.#db.deleteFrom('controls').where('name', '=', ADMIN_TOKEN).execute();
  }

  async #setOnce(name: string, value: string): Promise<void> {
    await this.#db
      .insertInto('controls')
      .values({ name, value })
      .onConflict((c) => c.doNothing())
      .execute();
  }
}

/** The ids of purged repositories. Every worker reads them, and deletes those repositories from its own disk. */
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
