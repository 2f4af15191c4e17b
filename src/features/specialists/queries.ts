// The stored specialists of each repository, and the results of their backtests and trials.

import { sql } from 'kysely';
import type { z } from 'zod';
import { kindSchema, onlyAnswers } from '../../core/task/routes.ts';
import { parseRecord, type RepositoryScope } from '../learning/context.ts';
import {
  type BacktestCase,
  type Observation,
  type Specialist,
  type SpecialistStatus,
  specialistSchema,
  type TaskRecord,
  type TaskResult,
} from './types.ts';

const MAX_TASK_RECORDS = 1000;

const draftSchema = specialistSchema.pick({ page: true, draftedFrom: true, heldOut: true });
const statusSchema = specialistSchema.pick({ name: true, status: true, decidedBy: true, since: true });
type StoredDraft = z.infer<typeof draftSchema>;
const NO_DRAFT: StoredDraft = { page: null, draftedFrom: [], heldOut: [] };

type Scope = Pick<RepositoryScope, 'store' | 'repositoryId'>;

/** Returns the grown specialists, and any other whose status a maintainer has set, oldest first. */
export async function storedSpecialists({ store, repositoryId, warn }: RepositoryScope): Promise<Specialist[]> {
  const { rows } = await sql<{ name: string; since: Date; record: string }>`
    select name, status, decided_by as "decidedBy", since, record from specialists
    where repository_id = ${repositoryId} order by position`.execute(store.db);
  return rows.flatMap(({ record, since, ...row }) => {
    const draft = parseRecord(draftSchema, record, `specialist ${row.name}`, warn);
    return draft ? { ...draft, ...statusSchema.parse({ ...row, since: since.toISOString() }) } : [];
  });
}

/** A draft without a page only marks its tasks as considered. A damaged record with the same name is replaced. */
export function saveDraft({ store, repositoryId }: Scope, name: string, draft: StoredDraft): Promise<void> {
  const status = draft.page ? 'candidate' : 'archived';
  return store.transaction(async ({ db }) => {
    await sql`delete from specialists where repository_id = ${repositoryId} and name = ${name}`.execute(db);
    await sql`insert into specialists (repository_id, name, status, decided_by, record)
      values (${repositoryId}, ${name}, ${status}, 'draft', ${JSON.stringify(draft)})`.execute(db);
  });
}

/** Does nothing if the status has changed since `read` was read, so a job never undoes a maintainer's decision. */
export async function changeStatus(
  { store, repositoryId }: Scope,
  read: Specialist,
  status: SpecialistStatus,
  by: Specialist['decidedBy'],
): Promise<void> {
  await sql`update specialists set status = ${status}, decided_by = ${by}, since = now()
    where repository_id = ${repositoryId} and name = ${read.name} and status = ${read.status}`.execute(store.db);
}

/** Stores a maintainer's decision, which overrides any backtest, trial or track record. */
export async function overrideStatus(scope: Scope, name: string, status: 'active' | 'archived'): Promise<void> {
  await sql`insert into specialists (repository_id, name, status, decided_by, record)
    values (${scope.repositoryId}, ${name}, ${status}, 'writer', ${JSON.stringify(NO_DRAFT)})
    on conflict (repository_id, name)
    do update set status = excluded.status, decided_by = excluded.decided_by, since = now()`.execute(scope.store.db);
}

export async function hasCandidate({ store, repositoryId }: Scope): Promise<boolean> {
  const query = sql`select 1 from specialists where repository_id = ${repositoryId} and status = 'candidate'`;
  return (await query.execute(store.db)).rows.length > 0;
}

/** Returns the latest tasks that had this specialist and were meant to open a pull request, oldest first. */
export async function tasksWithSpecialist(
  { store, repositoryId }: Scope,
  name: string,
  since: string | null,
): Promise<(TaskRecord & Omit<TaskResult, 'isMerged'>)[]> {
  const { rows } = await sql<TaskRecord & Omit<TaskResult, 'isMerged'>>`
    select started_at as "startedAt", true as "hasEnded", pull, outcome, at as "closedAt", minutes, usd
    from trajectories left join fates using (repository_id, pull)
    where repository_id = ${repositoryId} and specialist = ${name} and not is_follow_up
      and kind <> all(${kindSchema.options.filter(onlyAnswers)}::text[])
      and started_at >= ${since ?? '-infinity'}::text::timestamptz
    order by started_at desc limit ${MAX_TASK_RECORDS}`.execute(store.db);
  return rows.reverse();
}

export async function backtestCases({ store, repositoryId }: Scope, name: string): Promise<BacktestCase[]> {
  const { rows } = await sql<BacktestCase>`
    select task_id as "taskId", solved_with as "solvedWith", solved_without as "solvedWithout", is_usable as "isUsable"
    from backtest_cases where repository_id = ${repositoryId} and name = ${name} order by task_id`.execute(store.db);
  return rows;
}

export async function saveBacktestCase(scope: Scope, name: string, result: BacktestCase): Promise<void> {
  const values = { solved_with: result.solvedWith, solved_without: result.solvedWithout, is_usable: result.isUsable };
  await scope.store.db
    .insertInto('backtest_cases')
    .values({ repository_id: scope.repositoryId, name, task_id: result.taskId, ...values })
    .onConflict((conflict) => conflict.columns(['repository_id', 'name', 'task_id']).doUpdateSet(values))
    .execute();
}

/** Returns the task's first enrolment, so a task that is rerun after a crash stays in the same trial and group. */
export function enrolInTrial(
  { store, repositoryId }: Scope,
  taskId: string,
  name: string,
  hadCandidate: boolean,
): Promise<{ name: string; hadCandidate: boolean }> {
  return store.db
    .insertInto('trial_tasks')
    .values({ task_id: taskId, repository_id: repositoryId, name, had_candidate: hadCandidate })
    .onConflict((conflict) => conflict.column('task_id').doUpdateSet({ task_id: taskId }))
    .returning(['name', 'had_candidate as hadCandidate'])
    .executeTakeFirstOrThrow();
}

/** Returns a trial's tasks that have no stored result yet, in order of enrolment. */
export async function openTrialTasks(scope: Scope, name: string): Promise<(TaskRecord & { taskId: string })[]> {
  const { rows } = await sql<TaskRecord & { taskId: string }>`
    select task_id as "taskId", entered_at as "startedAt", status is not null as "hasEnded", pull, outcome, at as "closedAt"
    from trial_tasks left join trajectories using (repository_id, task_id) left join fates using (repository_id, pull)
    where repository_id = ${scope.repositoryId} and name = ${name} and is_merged is null
    order by trial_tasks.position`.execute(scope.store.db);
  return rows;
}

export async function saveTrialResult({ store }: Scope, taskId: string, isMerged: boolean): Promise<void> {
  await store.db.updateTable('trial_tasks').set({ is_merged: isMerged }).where('task_id', '=', taskId).execute();
}

/** Returns a trial's stored results, in order of enrolment. */
export async function trialResults({ store, repositoryId }: Scope, name: string): Promise<Observation[]> {
  const { rows } =
    await sql<Observation>`select had_candidate as "hadCandidate", is_merged as "isMerged" from trial_tasks
    where repository_id = ${repositoryId} and name = ${name} and is_merged is not null order by position`.execute(
      store.db,
    );
  return rows;
}
