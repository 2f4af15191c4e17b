import { type Expression, type SqlBool, sql } from 'kysely';
import { z } from 'zod';
import { kindSchema } from '../../core/task/routes.ts';
import type { Database } from '../../store/tables.ts';
import { parseRecord, type RepositoryScope } from './context.ts';

const MAX_TASKS_PER_PULL = 1000;

/** Why one attempt failed. */
const attemptErrorSchema = z.object({
  /** Similar errors have the same key. */
  key: z.string(),
  /** A failure's type, the check that objected, or `dispute`. */
  type: z.string(),
  summary: z.string(),
  reflection: z.string().nullable(),
});
export type AttemptError = z.infer<typeof attemptErrorSchema>;

/** The stored summary of a task that has ended, whatever its result. Secrets are masked. */
export const trajectorySchema = z.object({
  taskId: z.string(),
  repositoryId: z.string(),
  accountId: z.string(),
  thread: z.string(),
  kind: kindSchema.nullable(),
  /** The task worked on a pull request that already existed. */
  isFollowUp: z.boolean(),
  fromOutsider: z.boolean(),
  labels: z.array(z.string()),
  title: z.string(),
  body: z.string(),
  base: z.string().nullable(),
  status: z.enum(['succeeded', 'failed', 'cancelled']),
  isProven: z.boolean(),
  stages: z.array(z.string()),
  /** The subject and the paths of its change, or of its last attempt. */
  subject: z.string().nullable(),
  paths: z.array(z.string()),
  attempts: z.number(),
  escalations: z.number(),
  mishaps: z.array(attemptErrorSchema),
  /** The coder's model, or else the first model that was called. */
  model: z.string().nullable(),
  /** The name of the specialist that was assigned to the task. */
  specialist: z.string().nullable(),
  /** Null when some call's price is not known. */
  usd: z.number().nullable(),
  tokens: z.number(),
  minutes: z.number(),
  /** The pull request that it delivered to, and the commit that it left at the tip. */
  pull: z.number().nullable(),
  head: z.string().nullable(),
  startedAt: z.iso.datetime(),
  endedAt: z.iso.datetime(),
});
export type Trajectory = z.infer<typeof trajectorySchema>;

/** How one of Redgreen's pull requests ended. These are stored in the `fates` table. */
const prOutcomeSchema = z.object({
  /** `edited` means merged with a person's commits. */
  outcome: z.enum(['merged', 'edited', 'closed']),
  head: z.string(),
  /** The commits in it that Redgreen did not make, oldest first and without merges. */
  edits: z.array(z.string()),
  /** Whether the person who closed or merged it has write access. */
  byWriter: z.boolean(),
  at: z.iso.datetime(),
});
export type PrOutcome = z.infer<typeof prOutcomeSchema>;

export interface PastTask extends Trajectory {
  /** Null while its pull request is open, or if it has none. */
  readonly prOutcome: PrOutcome | null;
}

export function isMerged(prOutcome: PrOutcome | null): boolean {
  return prOutcome !== null && prOutcome.outcome !== 'closed';
}

/**
 * Returns the new row's position, or null if the task already has a row. A failed task can still be published, and so
 * ends twice. The later end replaces the earlier one.
 */
export async function insertTrajectory(db: Database, trajectory: Trajectory): Promise<number | null> {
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
  const insert = db.insertInto('trajectories').values(values).returning('position');
  const row = await insert.onConflict((conflict) => conflict.doNothing()).executeTakeFirst();
  if (row) return row.position;
  const update = db.updateTable('trajectories').set(values).where('task_id', '=', trajectory.taskId);
  await update.where('ended_at', '<', new Date(trajectory.endedAt)).execute();
  return null;
}

/** A pull request can be closed, reopened and merged, and webhooks arrive in any order, so the latest outcome wins. */
export async function savePrOutcome(db: Database, repositoryId: string, pull: number, ended: PrOutcome): Promise<void> {
  await sql`insert into fates (repository_id, pull, outcome, at, record)
    values (${repositoryId}, ${pull}, ${ended.outcome}, ${ended.at}, ${JSON.stringify(ended)})
    on conflict (repository_id, pull) do update set outcome = excluded.outcome, at = excluded.at, record = excluded.record
      where fates.outcome = 'closed' and fates.at <= excluded.at`.execute(db);
}

/** Records that a pull request was reopened at the given time. */
export async function clearPrOutcome(db: Database, repositoryId: string, pull: number, at: string): Promise<void> {
  await sql`delete from fates where repository_id = ${repositoryId} and pull = ${pull}
    and outcome = 'closed' and at <= ${at}`.execute(db);
}

export function tasksByPosition(scope: RepositoryScope, positions: readonly number[]): Promise<Map<number, PastTask>> {
  return selectTasks(scope, sql`position = any(${positions})`, positions.length);
}

/** Returns the tasks that delivered to a pull request, newest first. */
export async function tasksOfPull(scope: RepositoryScope, pull: number): Promise<PastTask[]> {
  return [...(await selectTasks(scope, sql`pull = ${pull}`, MAX_TASKS_PER_PULL)).values()];
}

/** Returns the newest first. */
export async function latestTasks(scope: RepositoryScope, limit: number): Promise<PastTask[]> {
  return [...(await selectTasks(scope, sql`true`, limit)).values()];
}

async function selectTasks(
  { store, repositoryId, warn }: RepositoryScope,
  where: Expression<SqlBool>,
  limit: number,
): Promise<Map<number, PastTask>> {
  const { rows } = await sql<{ position: number; id: string; record: string; outcome: string | null }>`
    select position, task_id as id, trajectories.record, fates.record as outcome
    from trajectories left join fates using (repository_id, pull)
    where repository_id = ${repositoryId} and ${where} order by ended_at desc limit ${limit}`.execute(store.db);
  return new Map(
    rows.flatMap(({ position, id, record, outcome }) => {
      const trajectory = parseRecord(trajectorySchema, record, `task ${id}`, warn);
      const prOutcome =
        outcome === null ? null : parseRecord(prOutcomeSchema, outcome, `the pull request of task ${id}`, warn);
      return trajectory ? [[position, { ...trajectory, prOutcome }]] : [];
    }),
  );
}
