import { type Baseline, baselineSchema } from '../core/task/test-run.ts';
import type { Database } from './tables.ts';

/** Only the newest baselines of each repository are kept. */
const MAX_BASELINES = 20;

export class Baselines {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Baselines are only a cache, so one that this release cannot parse counts as missing. */
  async get(repositoryId: string, key: string): Promise<Baseline | null> {
    const row = await this.#db
      .selectFrom('baselines')
      .select('run')
      .where('repository_id', '=', repositoryId)
      .where('key', '=', key)
      .executeTakeFirst();
    return (row && baselineSchema.safeParse(JSON.parse(row.run)).data) ?? null;
  }

  async set(repositoryId: string, key: string, baseline: Baseline): Promise<void> {
    const run = JSON.stringify(baseline);
    await this.#db
      .insertInto('baselines')
      .values({ repository_id: repositoryId, key, run })
      .onConflict((c) => c.columns(['repository_id', 'key']).doUpdateSet({ run }))
      .execute();
    const keys = this.#db.selectFrom('baselines').select('key').where('repository_id', '=', repositoryId);
    const oldKeys = keys.orderBy('created_at', 'desc').offset(MAX_BASELINES);
    await this.#db
      .deleteFrom('baselines')
      .where('repository_id', '=', repositoryId)
      .where('key', 'in', oldKeys)
      .execute();
  }
}
