import { sql } from 'kysely';
import { type Readiness, readinessSchema } from './readiness-types.ts';
import type { Database } from './tables.ts';

/** What the latest `doctor` found in each repository. */
export class ReadinessReports {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Keeps nothing of a repository that was purged while the check ran. */
  async save(repositoryId: string, readiness: Readiness): Promise<void> {
    await sql`insert into readiness (repository_id, record)
      select repository_id, ${JSON.stringify(readiness)} from repositories where repository_id = ${repositoryId}
      on conflict (repository_id) do update set record = excluded.record, at = now()`.execute(this.#db);
  }

  async latest(repositoryId: string): Promise<{ readiness: Readiness; at: Date } | null> {
    const query = this.#db.selectFrom('readiness').select(['record', 'at']).where('repository_id', '=', repositoryId);
    const row = await query.executeTakeFirst();
    return row ? { readiness: readinessSchema.parse(JSON.parse(row.record)), at: row.at } : null;
  }
}
