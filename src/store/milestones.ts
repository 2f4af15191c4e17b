import { sql } from 'kysely';
import { type Milestone, milestoneSchema } from '../core/task/figures.ts';
import { readRecord, type Warn } from './records.ts';
import type { Database } from './tables.ts';
import { Value } from './value.ts';

const NUMBERS = [50, 100, 200, 500];

/** The tasks that get a line for their number. Follow-ups are not counted. */
export class Milestones {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Call it once the task's trajectory is stored. The figures are kept, so that its line never changes. */
  async mark(repositoryId: string, taskId: string): Promise<void> {
    const { rows } = await sql<{ number: number }>`select count(*)::integer as number from (
      select 1 from trajectories where repository_id = ${repositoryId} and not is_follow_up
        and position <= (select position from trajectories where task_id = ${taskId} and not is_follow_up)
      limit ${Math.max(...NUMBERS) + 1}) as so_far`.execute(this.#db);
    const number = NUMBERS.find((each) => each === rows[0]?.number);
    if (!number) return;
    const milestone: Milestone = { number, figures: await new Value(this.#db).whole({ repositoryId }) };
    await this.#db
      .insertInto('milestones')
      .values({ repository_id: repositoryId, number, task_id: taskId, record: JSON.stringify(milestone) })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }

  async of(taskId: string, warn: Warn): Promise<Milestone | null> {
    const row = await this.#db
      .selectFrom('milestones')
      .select('record')
      .where('task_id', '=', taskId)
      .executeTakeFirst();
    return row ? readRecord(milestoneSchema, row.record, `the milestone of task ${taskId}`, warn) : null;
  }
}
