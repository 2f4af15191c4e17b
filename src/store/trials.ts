import type { Task } from '../core/task/task.ts';
import type { BacktestCase, Observation } from '../features/specialists/types.ts';
import { type Course, fateOf } from './specialists.ts';
import type { Database } from './tables.ts';

/** The evidence about candidates: their backtests, and the live tasks in their trials. */
export class Trials {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  backtest(repositoryId: string, name: string): Promise<BacktestCase[]> {
    return this.#db
      .selectFrom('backtest_cases')
      .select([
        'task_id as taskId',
        'solved_with as solvedWith',
        'solved_without as solvedWithout',
        'is_usable as isUsable',
      ])
      .where('repository_id', '=', repositoryId)
      .where('name', '=', name)
      .orderBy('task_id')
      .execute();
  }

  async saveCase(
    repositoryId: string,
    name: string,
    { taskId, solvedWith, solvedWithout, isUsable }: BacktestCase,
  ): Promise<void> {
    const values = { solved_with: solvedWith, solved_without: solvedWithout, is_usable: isUsable };
    await this.#db
      .insertInto('backtest_cases')
      .values({ repository_id: repositoryId, name, task_id: taskId, ...values })
      .onConflict((conflict) => conflict.columns(['repository_id', 'name', 'task_id']).doUpdateSet(values))
      .execute();
  }

  /** Gives the task's first entry, so one that is run again after a crash keeps its trial and its arm. */
  enter(
    { id, repositoryId }: Pick<Task, 'id' | 'repositoryId'>,
    name: string,
    hadCandidate: boolean,
  ): Promise<{ name: string; hadCandidate: boolean }> {
    return this.#db
      .insertInto('trial_tasks')
      .values({ task_id: id, repository_id: repositoryId, name, had_candidate: hadCandidate })
      .onConflict((conflict) => conflict.column('task_id').doUpdateSet({ task_id: id }))
      .returning(['name', 'had_candidate as hadCandidate'])
      .executeTakeFirstOrThrow();
  }

  /** Those with no reward yet, in the order of their entry. */
  async unsettled(repositoryId: string, name: string): Promise<(Course & { taskId: string })[]> {
    const rows = await this.#db
      .selectFrom('trial_tasks as entry')
      .leftJoin('trajectories as task', 'task.task_id', 'entry.task_id')
      .leftJoin('fates', (join) =>
        join.onRef('fates.repository_id', '=', 'task.repository_id').onRef('fates.pull', '=', 'task.pull'),
      )
      .select(['entry.task_id as taskId', 'entered_at as startedAt', 'task.status', 'task.pull', 'outcome', 'at'])
      .where('entry.repository_id', '=', repositoryId)
      .where('name', '=', name)
      .where('is_merged', 'is', null)
      .orderBy('entry.position')
      .execute();
    return rows.map(({ status, outcome, at, ...row }) => ({
      ...row,
      hasEnded: status !== null,
      fate: fateOf({ outcome, at }),
    }));
  }

  async settle(taskId: string, isMerged: boolean): Promise<void> {
    await this.#db.updateTable('trial_tasks').set({ is_merged: isMerged }).where('task_id', '=', taskId).execute();
  }

  /** Those with a reward, in the order of their entry. */
  async observations(repositoryId: string, name: string): Promise<Observation[]> {
    const rows = await this.#db
      .selectFrom('trial_tasks')
      .select(['had_candidate as hadCandidate', 'is_merged as isMerged'])
      .where('repository_id', '=', repositoryId)
      .where('name', '=', name)
      .orderBy('position')
      .execute();
    return rows.flatMap(({ hadCandidate, isMerged }) => (isMerged === null ? [] : [{ hadCandidate, isMerged }]));
  }
}
