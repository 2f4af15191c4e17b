import { type OperationNodeSource, sql } from 'kysely';
import type { Db } from 'pg-boss';
import type { Database } from './tables.ts';

/** Joins the insert to pg-boss's own, whose only parameter is its jobs as JSON, and drops the jobs that got no row. */
export function afterInsert(insert: OperationNodeSource, db: Database): Db {
  return {
    executeSql(text, [jobs] = []): ReturnType<Db['executeSql']> {
      const wanted = sql`(select json_agg(job) from json_array_elements(${jobs}::text::json) as job
        where job -> 'data' ->> 'key' in (select id from added))`;
      return sql`with added as (${insert}) ${sql.join(text.split('$1').map(sql.raw), wanted)}`.execute(db);
    },
  };
}

/**
 * Round-robin between accounts. Each priority is one round, and rounds count down. An account's job joins the round
 * after its last queued job, or else the current round. So one account's backlog delays another account by one job,
 * and a lone account can use every worker.
 *
 * This reads pg-boss's own table, since its API would load the whole backlog on every send.
 */
export async function roundsFor(
  name: string,
  jobs: readonly { accountId?: string }[],
  db: Database,
): Promise<Map<string, number>> {
  const accounts = [...new Set(jobs.flatMap(({ accountId }) => accountId || []))];
  if (accounts.length === 0) return new Map();
  // These conditions match pg-boss's partial index on priority.
  const queued = sql`select priority from pgboss.job where name = ${name} and state < 'active' and not blocked`;
  const { rows } = await sql<{ account: string; round: number }>`
    select account, coalesce(
      (${queued} and group_id = account order by priority limit 1) - 1,
      (${queued} and group_id is not null order by priority desc limit 1),
      0
    ) as round from unnest(${accounts}::text[]) as account`.execute(db);
  return new Map(rows.map(({ account, round }) => [account, round]));
}
