import { sql } from 'kysely';
import type { Database } from './tables.ts';
import { REPLAY_PREFIX } from './tasks.ts';

/** How much there is to do, over all processes. */
export interface WorkCounts {
  readonly tasks: readonly { status: string; count: number }[];
  /** Only the queues that hold something. */
  readonly queues: readonly { queue: string; running: number; due: number; oldestSeconds: number }[];
}

export async function countWork(db: Database): Promise<WorkCounts> {
  const tasks = await db
    .selectFrom('tasks')
    .select(['status', sql<number>`count(*)::integer`.as('count')])
    .where('repository_id', 'not like', `${REPLAY_PREFIX}%`)
    .groupBy('status')
    .execute();
  const { rows: queues } = await sql<WorkCounts['queues'][number]>`
    select name as queue,
      count(*) filter (where state = 'active')::integer as running,
      count(*) filter (where state < 'active')::integer as due,
      coalesce(extract(epoch from now() - min(start_after) filter (where state < 'active')), 0)::float8 as "oldestSeconds"
    from pgboss.job where state <= 'active' and start_after <= now() group by name`.execute(db);
  return { tasks, queues };
}
export type { WorkCounts as Census }; // TEMPORARY
export { countWork as takeCensus }; // TEMPORARY
