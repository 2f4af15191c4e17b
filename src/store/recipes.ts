import { sql } from 'kysely';
import type { Database } from './tables.ts';

/** A failure is forgotten after this long, since its cause may lie outside the repository. */
export const FAILURE_DAYS = 7;
const OLDEST_FAILURE = sql<Date>`now() - ${FAILURE_DAYS}::float8 * interval '1 day'`;

/** What the `setup` stage found for each repository: the recipe that works, and the tries that found none. */
export class Recipes {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async get(repositoryId: string): Promise<string | null> {
    const query = this.#db.selectFrom('recipes').select('recipe').where('repository_id', '=', repositoryId);
    return (await query.executeTakeFirst())?.recipe ?? null;
  }

  /** Null means that the repository needs no recipe any more. */
  async set(repositoryId: string, recipe: string | null): Promise<void> {
    const query =
      recipe === null
        ? this.#db.deleteFrom('recipes').where('repository_id', '=', repositoryId)
        : this.#db
            .insertInto('recipes')
            .values({ repository_id: repositoryId, recipe })
            .onConflict((c) => c.column('repository_id').doUpdateSet({ recipe }));
    await query.execute();
  }

  /** Returns why a recent try under the same key failed, or null if there was none. */
  async failure(repositoryId: string, key: string): Promise<string | null> {
    const row = await this.#db
      .selectFrom('failed_setups')
      .select('reason')
      .where('repository_id', '=', repositoryId)
      .where('key', '=', key)
      .where('at', '>', OLDEST_FAILURE)
      .executeTakeFirst();
    return row?.reason ?? null;
  }

  async addFailure(repositoryId: string, key: string, reason: string): Promise<void> {
    await this.#db.deleteFrom('failed_setups').where('at', '<=', OLDEST_FAILURE).execute();
    await this.#db
      .insertInto('failed_setups')
      .values({ repository_id: repositoryId, key, reason })
      .onConflict((c) => c.doNothing())
      .execute();
  }
}
