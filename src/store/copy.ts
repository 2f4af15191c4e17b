import { sql } from 'kysely';
import { UsageError } from '../lib/usage-error.ts';
import type { Job, Queue, QueueName } from './queue.ts';
import type { Database } from './tables.ts';

/** Batches are small, because a row can hold a patch of some megabytes. */
const BATCH_ROWS = 100;
/** A row in one of these tables means that the database is in use. Merely starting a server writes to none of them. */
const USER_DATA_TABLES = ['tasks', 'requests', 'deliveries', 'lessons'] as const;

export interface Copied {
  readonly tasks: number;
  readonly rows: number;
  readonly jobs: number;
}

/** Copies every row and every job that has not ended, all or nothing. Both schemas must be the latest. */
export function copyDatabase(source: Database, target: Database, targetQueue: Queue): Promise<Copied> {
  return source.transaction().execute((from) =>
    target.transaction().execute(async (to) => {
      const tables = await tablesOf(from);
      const tableList = sql.join(tables.map((table) => sql.table(table)));
      await sql`lock table ${tableList}`.execute(to);
      await assertUnused(to);
      await sql`truncate ${tableList}`.execute(to);

      const counts = new Map<string, number>();
      for (const table of tables) counts.set(table, await copyRows(table, from, to));
      await continueIdentities(from, to);
      const jobs = await unfinishedJobs(from);
      for (const { name, ...job } of jobs) await targetQueue.send(name, job, to);
      const rows = counts.values().reduce((sum, count) => sum + count, 0);
      return { tasks: counts.get('tasks') ?? 0, rows, jobs: jobs.length };
    }),
  );
}

/**
 * Returns Redgreen's tables, those with a foreign key last. No table both has a foreign key and is the target of one.
 */
async function tablesOf(db: Database): Promise<string[]> {
  const { rows } = await sql<{ name: string }>`
    select relname as name from pg_class
    where relnamespace = 'public'::regnamespace and relkind = 'r' and not starts_with(relname, 'kysely_')
    order by exists (select from pg_constraint where conrelid = pg_class.oid and contype = 'f')`.execute(db);
  return rows.map(({ name }) => name);
}

async function assertUnused(db: Database): Promise<void> {
  for (const table of USER_DATA_TABLES) {
    if ((await sql`select 1 from ${sql.table(table)} limit 1`.execute(db)).rows.length === 0) continue;
    throw new UsageError(
      `The database at DATABASE_URL already holds ${table}, so nothing was copied. Point DATABASE_URL at an empty one.`,
    );
  }
}

/** Rows are copied as the database's own JSON text, so that no driver can round a number or a time. */
async function copyRows(name: string, from: Database, to: Database): Promise<number> {
  const table = sql.table(name);
  await sql`declare reader cursor for select row_to_json(it)::text as json from ${table} as it`.execute(from);
  let count = 0;
  for (;;) {
    const { rows } = await sql<{ json: string }>`fetch ${sql.lit(BATCH_ROWS)} from reader`.execute(from);
    if (rows.length === 0) break;
    const batch = `[${rows.map(({ json }) => json).join(',')}]`;
    await sql`
      insert into ${table} overriding system value
      select * from json_populate_recordset(null::${table}, ${batch}::json)`.execute(to);
    count += rows.length;
  }
  await sql`close reader`.execute(from);
  return count;
}

async function continueIdentities(from: Database, to: Database): Promise<void> {
  const { rows } = await sql<{ name: string; last: string }>`
    select sequencename as name, last_value::text as last from pg_sequences
    where schemaname = 'public' and last_value is not null`.execute(from);
  for (const { name, last } of rows) await sql`select setval(${name}::regclass, ${last}::bigint)`.execute(to);
}

async function unfinishedJobs(db: Database): Promise<(Job & { name: QueueName })[]> {
  const { rows } = await sql<{ name: QueueName; key: string; lane: string; account: string | null; at: Date }>`
    select name, data ->> 'key' as key, singleton_key as lane, group_id as account, start_after as at
    from pgboss.job where state < 'completed' order by created_on`.execute(db);
  return rows.map(({ account, ...job }) => ({ ...job, accountId: account ?? undefined }));
}
