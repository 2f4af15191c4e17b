// A trigger is the end of a task or of a pull request, from which lessons may be distilled. Triggers are derived from
// trajectories and pull request outcomes, so none can be missed. The `occasions` table only counts the tries at each.

import { sql } from 'kysely';
import type { Database } from '../../store/tables.ts';
import type { RepositoryScope } from './context.ts';

export const MAX_TRIES = 6;
/** Each wait is four times the last, so the tries span about 28 hours and outlast a spent daily budget. */
const FIRST_WAIT_MINUTES = 5;

export interface LearningTrigger {
  readonly key: string;
  readonly type: 'task' | 'pull';
  /** The position of the task's trajectory. For a pull request, that of its last task. */
  readonly position: number;
}

/** A task that succeeded at its first attempt is no trigger, unless it acted on a review. */
const DUE_TRIGGERS = sql`
  select repository_id, key, type, position from (
    select t.repository_id, 'task:' || task_id as key, 'task' as type, t.position
    from trajectories t join tasks on tasks.id = task_id
    where t.status <> 'cancelled' and (attempts > 1 or t.status = 'failed' or kind = 'revise')
    union all
    select f.repository_id, 'pull:' || f.pull || ':' || outcome, 'pull', max(t.position)
    from fates f join trajectories t using (repository_id, pull) join tasks on tasks.id = task_id
    group by f.repository_id, f.pull, outcome
  ) as ended left join occasions using (repository_id, key)
  where tries is null or (tries < ${sql.lit(MAX_TRIES)} and due_at <= now())`;

/** Returns the oldest first. */
export async function dueTriggers({ store, repositoryId }: RepositoryScope, limit: number): Promise<LearningTrigger[]> {
  const { rows } = await sql<LearningTrigger>`select key, type, position from (${DUE_TRIGGERS}) as due
    where repository_id = ${repositoryId} order by position, type desc limit ${limit}`.execute(store.db);
  return rows;
}

export async function repositoriesWithDueTriggers(db: Database): Promise<string[]> {
  const { rows } = await sql<{ id: string }>`select distinct repository_id as id from (${DUE_TRIGGERS}) as due`.execute(
    db,
  );
  return rows.map(({ id }) => id);
}

/** Call this before the work, so that a trigger which crashes its worker is not retried for ever. */
export async function countTry({ store, repositoryId }: RepositoryScope, key: string): Promise<void> {
  await sql`insert into occasions values (${repositoryId}, ${key}, 1, now())
    on conflict (repository_id, key) do update set tries = occasions.tries + 1`.execute(store.db);
}

export async function postponeTrigger({ store, repositoryId }: RepositoryScope, key: string): Promise<void> {
  await sql`update occasions set due_at = now() + interval '1 minute' * ${sql.lit(FIRST_WAIT_MINUTES)} * 4 ^ (tries - 1)
    where repository_id = ${repositoryId} and key = ${key} and due_at is not null`.execute(store.db);
}

/** Returns false if another worker has finished it, or its repository was purged meanwhile. */
export async function finishTrigger({ store, repositoryId }: RepositoryScope, key: string): Promise<boolean> {
  const { rows } = await sql`update occasions set due_at = null
    where repository_id = ${repositoryId} and key = ${key} and due_at is not null returning 1`.execute(store.db);
  return rows.length > 0;
}
