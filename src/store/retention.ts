import { type RawBuilder, sql } from 'kysely';
import { KEPT_EVENTS } from './ignored.ts';
import type { Database } from './tables.ts';

/** Rows go in batches, since one long delete would hold up the embedded database's only connection. */
const BATCH_ROWS = 2000;

export interface Retention {
  readonly transcriptDays: number;
  readonly deliveryDays: number;
}

/** Deletes expired rows. An open task keeps its whole transcript, and a queued delivery stays until it is handled. */
export async function deleteExpired(db: Database, { transcriptDays, deliveryDays }: Retention): Promise<void> {
  await deleteAll(
    db,
    'transcripts',
    sql`at < ${daysAgo(transcriptDays)} and task_id in (
      select id from tasks where status not in ('queued', 'running', 'waiting') and updated_at < ${daysAgo(transcriptDays)})`,
  );
  await deleteAll(
    db,
    'deliveries',
    sql`received_at < ${daysAgo(deliveryDays)} and (payload is null or id not in (
      select data ->> 'key' from pgboss.job where name = 'intake' and state < 'completed'))`,
  );
  await sql`delete from ignored_events where at < ${daysAgo(KEPT_EVENTS.days)}`.execute(db);
}

function daysAgo(days: number): RawBuilder<Date> {
  return sql`now() - ${days}::float8 * interval '1 day'`;
}

async function deleteAll(db: Database, table: 'transcripts' | 'deliveries', where: RawBuilder<unknown>): Promise<void> {
  const batch = sql`
    delete from ${sql.table(table)} where id in (select id from ${sql.table(table)} where ${where} limit ${BATCH_ROWS})`;
  while (Number((await batch.execute(db)).numAffectedRows) === BATCH_ROWS);
}
