import { createHash } from 'node:crypto';
import { sql } from 'kysely';
import { type Milestone, milestoneSchema } from '../../core/task/figures.ts';
import { isFollowUp } from '../../core/task/routes.ts';
import { type Attempt, mentionAsksFor, type State } from '../../core/task/state.ts';
import type { Bill } from '../../core/task/task.ts';
import { hasOutsiderText } from '../../core/task/task.ts';
import { cutBytes, headAndTail, oneLine } from '../../lib/format.ts';
import { masked } from '../../lib/redact.ts';
import type { Store } from '../../store/store.ts';
import type { StoredTask } from '../../store/tasks.ts';
import type { Mirror } from '../../workspace/mirror.ts';
import { parseRecord, type RepositoryScope, type TaskScope } from './context.ts';
import { recallNote } from './recall-types.ts';
import { addToIndex, vectorOf } from './text-index.ts';
import { type AttemptError, insertTrajectory, type Trajectory, trajectorySchema } from './trajectories.ts';

const MAX_BODY_BYTES = 20_000;
const MAX_SENTENCE_BYTES = 300;
const MAX_PATHS = 200;
/** The status comments of these tasks show the repository's figures so far. Follow-ups are not counted. */
const MILESTONES = [50, 100, 200, 500];

/**
 * Stores what later tasks can learn from an ended one. Repeating it changes nothing. A mention that was only sorted is
 * no task of its own, and the figures count only its cost.
 */
export async function recordTask({ store, task: { id }, secrets }: TaskScope, mirror: Mirror): Promise<void> {
  const [task, bill] = [await store.tasks.get(id), await store.ledger.bill(id)];
  if (task.state.isMention && mentionAsksFor(task.state) !== 'answer') return;
  await saveTrajectory(store, await trajectoryOf(task, bill, mirror, secrets));
  await markMilestone(store, task.repositoryId, id);
}

export async function trajectoryOf(
  task: StoredTask,
  bill: Bill,
  mirror: Mirror,
  secrets: readonly string[],
): Promise<Trajectory> {
  // Secrets are masked before any text is truncated, since half a secret would not be recognised.
  const { brief, state } = masked({ brief: task.brief, state: task.state }, secrets);
  const change = (state.candidate ?? state.attempts.findLast(({ candidate }) => candidate)?.candidate)?.change;
  return trajectorySchema.parse({
    taskId: task.id,
    repositoryId: task.repositoryId,
    accountId: task.accountId,
    thread: task.thread,
    kind: state.kind,
    isFollowUp: isFollowUp(state.kind),
    fromOutsider: hasOutsiderText(task),
    labels: brief.labels,
    title: sentence(brief.title),
    body: headAndTail(brief.body, MAX_BODY_BYTES),
    base: state.pins?.base ?? null,
    status: state.status,
    isProven: state.delivery !== null && state.candidate?.evidence?.proof.status === 'proven',
    stages: [...Object.keys(state.done), ...Object.keys(state.candidate?.verdicts ?? {})],
    subject: change?.title ? sentence(change.title) : null,
    paths: change && state.pins ? await changedPaths(mirror, state.pins.startTree, change.tree) : [],
    attempts: state.attempts.length + (state.candidate && state.status !== 'failed' ? 1 : 0),
    escalations: state.attempts.filter(({ escalated, ruling }) => escalated || ruling).length,
    mishaps: attemptErrors(state),
    model: (bill.lines.find(({ stage }) => stage === 'code' || stage === 'document') ?? bill.lines[0])?.model ?? null,
    specialist: recallNote.read(state)?.specialist?.name ?? null,
    usd: bill.usd,
    tokens: bill.tokens,
    minutes: bill.minutes,
    pull: state.delivery?.pull?.number ?? null,
    head: state.delivery?.head ?? null,
    startedAt: task.createdAt.toISOString(),
    endedAt: task.savedAt.toISOString(),
  });
}

export function saveTrajectory(store: Store, trajectory: Trajectory): Promise<void> {
  return store.transaction(async ({ db }) => {
    const position = await insertTrajectory(db, trajectory);
    // A follow-up repeats its first task's text, and a task with no change and no error is of no use to others.
    const isUseful = !trajectory.isFollowUp && (trajectory.paths.length > 0 || trajectory.mishaps.length > 0);
    if (position !== null && isUseful) await addToIndex(db, trajectory.repositoryId, position, vectorOf(trajectory));
  });
}

/** Returns no paths if this machine never had the trees, as when a waiting task is cancelled. */
async function changedPaths({ history, trees }: Mirror, from: string, to: string): Promise<string[]> {
  const changes = await trees.changes(from, to).catch(async (error: unknown) => {
    if ((await history.has(from)) && (await history.has(to))) throw error;
    return [];
  });
  return changes.slice(0, MAX_PATHS).map(({ path }) => path);
}

function attemptErrors({ attempts }: State): AttemptError[] {
  return attempts.flatMap((attempt) =>
    causesOf(attempt).map(({ type, signature, summary }) => ({
      key: createHash('sha256').update(`${type} ${signature}`).digest('hex').slice(0, 16),
      type,
      summary: sentence(summary),
      reflection: attempt.reflection && sentence(attempt.reflection),
    })),
  );
}

/** Two causes have the same signature if the same tests failed in the same way, or a gate raised the same category. */
function causesOf({ cause }: Attempt): { type: string; signature: string; summary: string }[] {
  switch (cause.type) {
    case 'failure': {
      const { type, summary } = cause.failure;
      return [{ type, signature: summary.replace(/\d+/g, '0'), summary }];
    }
    case 'objections':
      return cause.objections.map(({ check, finding: { category, title } }) => ({
        type: check,
        signature: category.toLowerCase(),
        summary: `The ${check} gate objected (${category}): ${title}`,
      }));
    case 'dispute':
      return [{ type: 'dispute', signature: '', summary: 'The coder disputed a test.' }];
    case 'weak-test':
      return [{ type: 'weak-test', signature: cause.reason, summary: cause.reason }];
  }
}

function sentence(text: string): string {
  return cutBytes(oneLine(text), MAX_SENTENCE_BYTES);
}

/** Call this after the trajectory is stored. The figures are stored too, so that the status comment never changes. */
export async function markMilestone({ db, value }: Store, repositoryId: string, taskId: string): Promise<void> {
  const { rows } = await sql<{ number: number }>`select count(*)::integer as number from (
    select 1 from trajectories where repository_id = ${repositoryId} and not is_follow_up
      and position <= (select position from trajectories where task_id = ${taskId} and not is_follow_up)
    limit ${Math.max(...MILESTONES) + 1}) as so_far`.execute(db);
  const number = MILESTONES.find((each) => each === rows[0]?.number);
  if (!number) return;
  const milestone: Milestone = { number, figures: await value.whole({ repositoryId }) };
  await sql`insert into milestones (repository_id, number, task_id, record)
    values (${repositoryId}, ${number}, ${taskId}, ${JSON.stringify(milestone)}) on conflict do nothing`.execute(db);
}

export async function milestoneOf({ store, warn }: RepositoryScope, taskId: string): Promise<Milestone | null> {
  const query = store.db.selectFrom('milestones').select('record').where('task_id', '=', taskId);
  const row = await query.executeTakeFirst();
  return row ? parseRecord(milestoneSchema, row.record, `the milestone of task ${taskId}`, warn) : null;
}
