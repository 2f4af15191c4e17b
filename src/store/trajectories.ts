import { type Expression, type SqlBool, sql } from 'kysely';
import {
  type PastTask,
  type PrOutcome,
  prOutcomeSchema,
  type Trajectory,
  trajectorySchema,
} from '../features/learning/trajectories.ts';
import { readRecord, type Warn } from './records.ts';
import type { Database } from './tables.ts';

const MAX_TASKS_OF_PULL = 1000;

/** Ended tasks, and what became of their pull requests. */
export class Trajectories {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /**
   * Gives its position, or null if the task already had one. A failed task can be published, and so end twice: its
   * later end then stands.
   */
  async add(trajectory: Trajectory): Promise<number | null> {
    const { kind, status, attempts, model, specialist, usd, tokens, minutes, pull } = trajectory;
    const values = {
      ...{ kind, status, attempts, model, specialist, usd, tokens, minutes, pull },
      task_id: trajectory.taskId,
      repository_id: trajectory.repositoryId,
      account_id: trajectory.accountId,
      is_follow_up: trajectory.isFollowUp,
      is_proven: trajectory.isProven,
      started_at: trajectory.startedAt,
      ended_at: trajectory.endedAt,
      record: JSON.stringify(trajectory),
    };
    const row = await this.#db
      .insertInto('trajectories')
      .values(values)
      .onConflict((conflict) => conflict.doNothing())
      .returning('position')
      .executeTakeFirst();
    if (row) return row.position;
    await this.#db
      .updateTable('trajectories')
      .set(values)
      .where('task_id', '=', trajectory.taskId)
      .where('ended_at', '<', new Date(trajectory.endedAt))
      .execute();
    return null;
  }

  /** A pull request can be closed, reopened and merged, and webhooks come in any order, so the latest fate stands. */
  async setFate(repositoryId: string, pull: number, fate: PrOutcome): Promise<void> {
    const values = { outcome: fate.outcome, at: fate.at, record: JSON.stringify(fate) };
    await this.#db
      .insertInto('fates')
      .values({ repository_id: repositoryId, pull, ...values })
      .onConflict((conflict) =>
        conflict
          .columns(['repository_id', 'pull'])
          .doUpdateSet(values)
          .where(sql<boolean>`fates.outcome = 'closed' and fates.at <= excluded.at`),
      )
      .execute();
  }

  /** For a pull request that was reopened at that time. */
  async clearFate(repositoryId: string, pull: number, at: string): Promise<void> {
    await sql`delete from fates where repository_id = ${repositoryId} and pull = ${pull}
      and outcome = 'closed' and at <= ${at}`.execute(this.#db);
  }

  /** By position. */
  at(repositoryId: string, positions: readonly number[], warn: Warn): Promise<Map<number, PastTask>> {
    return this.#read(repositoryId, sql`position = any(${positions})`, positions.length, warn);
  }

  /** The tasks that delivered to a pull request, newest first. */
  async ofPull(repositoryId: string, pull: number, warn: Warn): Promise<PastTask[]> {
    return [...(await this.#read(repositoryId, sql`trajectories.pull = ${pull}`, MAX_TASKS_OF_PULL, warn)).values()];
  }

  /** Newest first. */
  async latest(repositoryId: string, limit: number, warn: Warn): Promise<PastTask[]> {
    return [...(await this.#read(repositoryId, sql`true`, limit, warn)).values()];
  }

  async #read(
    repositoryId: string,
    where: Expression<SqlBool>,
    limit: number,
    warn: Warn,
  ): Promise<Map<number, PastTask>> {
    const rows = await this.#db
      .selectFrom('trajectories')
      .leftJoin('fates', (join) =>
        join
          .onRef('fates.repository_id', '=', 'trajectories.repository_id')
          .onRef('fates.pull', '=', 'trajectories.pull'),
      )
      .select(['position', 'task_id', 'trajectories.record', 'fates.record as fate'])
      .where('trajectories.repository_id', '=', repositoryId)
      .where(where)
      .orderBy('ended_at', 'desc')
      .limit(limit)
      .execute();
    return new Map(
      rows.flatMap(({ position, task_id: id, record, fate }) => {
        const trajectory = readRecord(trajectorySchema, record, `task ${id}`, warn);
        const known = fate === null ? null : readRecord(prOutcomeSchema, fate, `the pull request of task ${id}`, warn);
        return trajectory ? [[position, { ...trajectory, prOutcome: known }]] : [];
      }),
    );
  }

  /** Whether this task is the one to tell maintainers of a pattern. Asking again gives the same answer. */
  async claimPattern(repositoryId: string, key: string, tasks: number, taskId: string): Promise<boolean> {
    const { rows } = await sql`
      insert into told_patterns values (${repositoryId}, ${key}, ${tasks}, ${taskId})
      on conflict (repository_id, key) do update set tasks = excluded.tasks, task_id = excluded.task_id
        where told_patterns.tasks < excluded.tasks or told_patterns.task_id = excluded.task_id
      returning 1`.execute(this.#db);
    return rows.length > 0;
  }
}
