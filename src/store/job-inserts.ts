import { type OperationNodeSource, sql } from 'kysely';
import type { Db } from 'pg-boss';
import type { Database } from './tables.ts';

/** These are the conditions of pg-boss's partial index on priority, and of ours. */
const IS_QUEUED = sql`state < 'active' and not blocked`;

/** Without this index, finding an account's last job reads the whole backlog. */
export async function indexRounds(db: Database): Promise<void> {
  // Look first, because `if not exists` would still hold up every other process's jobs while it waits for its lock.
  const { rows } = await sql`select from pg_indexes where schemaname = 'pgboss' and indexname = 'job_rounds'`.execute(
    db,
  );
  if (rows.length > 0) return;
  await sql`create index job_rounds on pgboss.job (name, group_id, priority) where ${IS_QUEUED}`.execute(db);
}

/**
 * Runs pg-boss's insert, whose only parameter is its jobs as JSON, and gives each job its turn in the same statement.
 * With `rows`, which is an insert that returns ids, that runs too, and the jobs whose keys got no row are dropped.
 *
 * Accounts are served round-robin. Each priority is one round, and rounds count down. An account's job joins the round
 * after its last queued job, or else the current round. So one account's backlog delays another account by one job,
 * and a lone account can use every worker.
 *
 * This reads pg-boss's own table, since its API would load the whole backlog on every send.
 */
export function inRounds(name: string, db: Database, rows?: OperationNodeSource): Db {
  const queued = sql`select priority from pgboss.job where name = ${sql.lit(name)} and ${IS_QUEUED}`;
  const round = sql`coalesce(
    (${queued} and group_id = account order by priority limit 1) - 1,
    (${queued} and group_id is not null order by priority desc limit 1),
    0
  ) + 1 - row_number() over (partition by account order by position)`;
  return {
    executeSql(text, [jobs] = []): ReturnType<Db['executeSql']> {
      const withRounds = sql`(select jsonb_agg(job) from (
        select job || jsonb_build_object('priority', case when account is not null then ${round} end) as job
        from jsonb_array_elements(${jobs}::text::jsonb) with ordinality as sent (job, position),
          jsonb_extract_path_text(job, 'groupId') as account
        ${rows ? sql`where job -> 'data' ->> 'key' in (select id from added)` : sql``}
      ) as wanted)`;
      const insert = sql.join(text.split('$1').map(sql.raw), withRounds);
      return (rows ? sql`with added as (${rows}) ${insert}` : insert).execute(db);
    },
  };
}
