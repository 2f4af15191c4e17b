import { type OperationNodeSource, sql } from 'kysely';
import type { Database } from './tables.ts';

export interface Job {
  /** A delivery's id, a thread, or a repository's id. */
  readonly key: string;
  /** Jobs in one lane run one at a time. The default lane is the key. */
  readonly lane?: string;
  /** Accounts are served round-robin. A job without an account goes first. */
  readonly accountId?: string;
  readonly at?: Date;
}

/** The columns that a job takes from its queue. */
const SETTINGS = sql.raw(`name, policy, expire_seconds, deletion_seconds, heartbeat_seconds,
  retry_limit, retry_delay, retry_backoff, retry_delay_max`);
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
 * Inserts the jobs in one statement. With `rows`, an insert that returns ids, that runs too, and a job whose key got no
 * row is dropped. This uses pg-boss's own table, since its API can neither join another insert nor work out a priority.
 *
 * Accounts are served round-robin. Each priority is one round, and rounds count down. An account's job joins the round
 * after its last queued job, or else the current round. So one account's backlog delays another account by one job,
 * and a lone account can use every worker.
 */
export async function insertJobs(
  queue: string,
  jobs: readonly Job[],
  db: Database,
  rows?: OperationNodeSource,
): Promise<void> {
  const queued = sql`select priority from pgboss.job where name = ${queue} and ${IS_QUEUED}`;
  const round = sql`coalesce(
    (${queued} and group_id = account order by priority limit 1) - 1,
    (${queued} and group_id is not null order by priority desc limit 1),
    0
  ) + 1 - row_number() over (partition by account order by position)`;
  const sent = sql`unnest(
    ${jobs.map(({ key }) => key)}::text[],
    ${jobs.map(({ key, lane = key }) => lane)}::text[],
    ${jobs.map(({ accountId }) => accountId || null)}::text[],
    ${jobs.map(({ at }) => at?.toISOString() ?? null)}::timestamptz[]
  ) with ordinality as sent (key, lane, account, at, position)`;
  const insert = sql`
    insert into pgboss.job (${SETTINGS}, data, singleton_key, group_id, priority, start_after, keep_until)
    select ${SETTINGS}, jsonb_build_object('key', key), lane, account, case when account is null then 0 else ${round} end,
      coalesce(at, now()), coalesce(at, now()) + retention_seconds * interval '1 second'
    from pgboss.queue, ${sent} where name = ${queue}`;
  await (rows ? sql`with added as (${rows}) ${insert} and key in (select id from added)` : insert).execute(db);
}
