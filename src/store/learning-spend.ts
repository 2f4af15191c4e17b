import { sql } from 'kysely';
import type { Database } from './tables.ts';

const THIS_MONTH = sql`date_trunc('month', now(), 'UTC')`;

/** The dollars that drafts and backtests have spent. It names no repository, so a purge gives no budget back. */
export class LearningSpend {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async add(usd: number): Promise<void> {
    await sql`insert into learning_spend values (${THIS_MONTH}, ${usd})
      on conflict (month) do update set usd = learning_spend.usd + excluded.usd`.execute(this.#db);
  }

  async thisMonth(): Promise<number> {
    const query = sql<{ usd: number }>`select usd from learning_spend where month = ${THIS_MONTH}`;
    return (await query.execute(this.#db)).rows[0]?.usd ?? 0;
  }
}
