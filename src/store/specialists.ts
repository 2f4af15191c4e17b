import { sql } from 'kysely';
import { type Specialist, type SpecialistStatus, specialistSchema } from '../features/specialists/types.ts';
import { readRecord, type Warn } from './records.ts';
import type { Database } from './tables.ts';

const MAX_COURSES = 1000;

const draftSchema = specialistSchema.pick({ page: true, draftedFrom: true, heldOut: true });
const standingSchema = specialistSchema.pick({ name: true, status: true, decidedBy: true, since: true });
type Draft = Pick<Specialist, 'page' | 'draftedFrom' | 'heldOut'>;
const NO_DRAFT: Draft = { page: null, draftedFrom: [], heldOut: [] };

/** How far a task has come on its way to a merge. */
export interface Course {
  readonly startedAt: Date;
  readonly hasEnded: boolean;
  readonly pull: number | null;
  readonly fate: { readonly outcome: string; readonly at: Date } | null;
}

export function fateOf({ outcome, at }: { outcome: string | null; at: Date | null }): Course['fate'] {
  return outcome && at ? { outcome, at } : null;
}

/** The specialists that grew in a repository, and what its writers decided about any. */
export class Specialists {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Oldest first. */
  async all(repositoryId: string, warn: Warn): Promise<Specialist[]> {
    const rows = await this.#db
      .selectFrom('specialists')
      .select(['name', 'status', 'decided_by as decidedBy', 'since', 'record'])
      .where('repository_id', '=', repositoryId)
      .orderBy('position')
      .execute();
    return rows.flatMap(({ record, since, ...row }) => {
      const draft = readRecord(draftSchema, record, `specialist ${row.name}`, warn);
      return draft ? [{ ...draft, ...standingSchema.parse({ ...row, since: since.toISOString() }) }] : [];
    });
  }

  /** A draft with no page only marks its tasks as looked at. It takes the place of a damaged record of its name. */
  async add(repositoryId: string, name: string, draft: Draft): Promise<void> {
    const values = {
      status: draft.page ? 'candidate' : 'archived',
      decided_by: 'draft',
      record: JSON.stringify(draft),
    };
    await this.#db.transaction().execute(async (trx) => {
      await trx.deleteFrom('specialists').where('repository_id', '=', repositoryId).where('name', '=', name).execute();
      await trx
        .insertInto('specialists')
        .values({ repository_id: repositoryId, name, ...values })
        .execute();
    });
  }

  /** Does nothing if its status has changed since it was read, so a job never undoes what a writer did meanwhile. */
  async move(
    repositoryId: string,
    read: Specialist,
    status: SpecialistStatus,
    by: Specialist['decidedBy'],
  ): Promise<void> {
    await sql`update specialists set status = ${status}, decided_by = ${by}, since = now()
      where repository_id = ${repositoryId} and name = ${read.name} and status = ${read.status}`.execute(this.#db);
  }

  /** A writer's word, which outranks a backtest, a trial and a record. */
  async overrule(repositoryId: string, name: string, status: 'active' | 'archived'): Promise<void> {
    const values = { status, decided_by: 'writer' };
    await this.#db
      .insertInto('specialists')
      .values({ repository_id: repositoryId, name, record: JSON.stringify(NO_DRAFT), ...values })
      .onConflict((conflict) =>
        conflict.columns(['repository_id', 'name']).doUpdateSet({ ...values, since: sql`now()` }),
      )
      .execute();
  }

  async hasCandidate(repositoryId: string): Promise<boolean> {
    const query = sql`select 1 from specialists where repository_id = ${repositoryId} and status = 'candidate'`;
    return (await query.execute(this.#db)).rows.length > 0;
  }

  /** The latest tasks that were given a specialist and set out to open a pull request, oldest first. */
  async courses(
    repositoryId: string,
    name: string,
    since: string | null,
  ): Promise<(Course & { minutes: number; usd: number | null })[]> {
    const rows = await this.#db
      .selectFrom('trajectories as task')
      .leftJoin('fates', (join) =>
        join.onRef('fates.repository_id', '=', 'task.repository_id').onRef('fates.pull', '=', 'task.pull'),
      )
      .select(['started_at as startedAt', 'task.pull', 'minutes', 'usd', 'outcome', 'at'])
      .where('task.repository_id', '=', repositoryId)
      .where('specialist', '=', name)
      .where(
        sql<boolean>`not is_follow_up and kind <> 'question' and started_at >= ${since ?? '-infinity'}::text::timestamptz`,
      )
      .orderBy('started_at', 'desc')
      .limit(MAX_COURSES)
      .execute();
    return rows.reverse().map(({ outcome, at, ...row }) => ({ ...row, hasEnded: true, fate: fateOf({ outcome, at }) }));
  }
}
