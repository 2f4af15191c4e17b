import { sql } from 'kysely';
import type { Database } from './tables.ts';

export const MAX_TRIES = 6;
/** Each wait is four times the last, so the tries span more than a day and outlast a spent daily budget. */
const FIRST_WAIT_MINUTES = 5;

/** The end of a task or of a pull request, from which something may be learned. */
export interface LearningTrigger {
  readonly key: string;
  readonly type: 'task' | 'pull';
  /** The position of its task's trajectory. For a pull request, that of its last task. */
  readonly position: number;
}

/** They follow from trajectories and fates, so none can be missed. A row only records the tries at one. */
const DUE = sql`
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

export class Occasions {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** The oldest first. */
  async due(repositoryId: string, limit: number): Promise<LearningTrigger[]> {
    const { rows } = await sql<LearningTrigger>`select key, type, position from (${DUE}) as due
      where repository_id = ${repositoryId} order by position, type desc limit ${limit}`.execute(this.#db);
    return rows;
  }

  async repositoriesWithDue(): Promise<string[]> {
    const { rows } = await sql<{ id: string }>`select distinct repository_id as id from (${DUE}) as due`.execute(
      this.#db,
    );
    return rows.map(({ id }) => id);
  }

  /** Counted before the work, so that one which kills its worker is not tried for ever. */
  async begin(repositoryId: string, key: string): Promise<void> {
    await sql`insert into occasions values (${repositoryId}, ${key}, 1, now())
      on conflict (repository_id, key) do update set tries = occasions.tries + 1`.execute(this.#db);
  }

  async postpone(repositoryId: string, key: string): Promise<void> {
    await sql`update occasions set due_at = now() + interval '1 minute' * ${sql.lit(FIRST_WAIT_MINUTES)} * 4 ^ (tries - 1)
      where repository_id = ${repositoryId} and key = ${key} and due_at is not null`.execute(this.#db);
  }

  /** False when another worker has finished it, or its repository was purged meanwhile. */
  async finish(repositoryId: string, key: string): Promise<boolean> {
    const { rows } = await sql`update occasions set due_at = null
      where repository_id = ${repositoryId} and key = ${key} and due_at is not null returning 1`.execute(this.#db);
    return rows.length > 0;
  }
}
