import { createHash } from 'node:crypto';
import { isFollowUp } from '../../core/task/routes.ts';
import type { Attempt, State } from '../../core/task/state.ts';
import type { Bill } from '../../core/task/task.ts';
import { masked } from '../../lib/mask.ts';
import { cutBytes, headAndTail, oneLine } from '../../messages/text.ts';
import type { Store } from '../../store/store.ts';
import type { StoredTask } from '../../store/tasks.ts';
import type { Mirror } from '../../workspace/mirror.ts';
import { recallNote } from './recall-types.ts';
import { vectorOf } from './text-index.ts';
import { type AttemptError, type Trajectory, trajectorySchema } from './trajectories.ts';

const MAX_BODY_BYTES = 20_000;
const MAX_SENTENCE_BYTES = 300;
const MAX_PATHS = 200;

/** What is kept of a task that has ended. */
export async function trajectoryOf(
  task: StoredTask,
  bill: Bill,
  mirror: Mirror,
  secrets: readonly string[],
): Promise<Trajectory> {
  // Before anything is cut, since half a secret would not be recognised.
  const { brief, state } = masked({ brief: task.brief, state: task.state }, secrets);
  const change = (state.candidate ?? state.attempts.findLast(({ candidate }) => candidate)?.candidate)?.change;
  return trajectorySchema.parse({
    taskId: task.id,
    repositoryId: task.repositoryId,
    accountId: task.accountId,
    thread: task.thread,
    kind: state.kind,
    isFollowUp: isFollowUp(state.kind),
    fromOutsider: brief.fromOutsider,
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
    mishaps: mishapsOf(state),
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

/** Storing it again changes nothing. */
export function saveTrajectory(store: Store, trajectory: Trajectory): Promise<void> {
  return store.transaction(async ({ trajectories, textIndex }) => {
    const position = await trajectories.add(trajectory);
    // A follow-up repeats its first task's text, and a task that changed nothing has nothing to tell.
    const isTelling = !trajectory.isFollowUp && (trajectory.paths.length > 0 || trajectory.mishaps.length > 0);
    if (position !== null && isTelling) await textIndex.add(trajectory.repositoryId, position, vectorOf(trajectory));
  });
}

/** None where this machine never had the trees, as when a waiting task is cancelled. */
async function changedPaths({ history, trees }: Mirror, from: string, to: string): Promise<string[]> {
  const changes = await trees.changes(from, to).catch(async (error: unknown) => {
    if ((await history.has(from)) && (await history.has(to))) throw error;
    return [];
  });
  return changes.slice(0, MAX_PATHS).map(({ path }) => path);
}

function mishapsOf({ attempts }: State): AttemptError[] {
  return attempts.flatMap((attempt) =>
    faultsOf(attempt).map(({ type, likeness, summary }) => ({
      key: createHash('sha256').update(`${type} ${likeness}`).digest('hex').slice(0, 16),
      type,
      summary: sentence(summary),
      reflection: attempt.reflection && sentence(attempt.reflection),
    })),
  );
}

/** Two are alike when the same tests failed in the same way, or a gate objected to the same kind of fault. */
function faultsOf({ cause }: Attempt): { type: string; likeness: string; summary: string }[] {
  switch (cause.type) {
    case 'failure': {
      const { type, summary } = cause.failure;
      return [{ type, likeness: summary.replace(/\d+/g, '0'), summary }];
    }
    case 'objections':
      return cause.objections.map(({ check, finding: { category, title } }) => ({
        type: check,
        likeness: category.toLowerCase(),
        summary: `The ${check} gate objected (${category}): ${title}`,
      }));
    case 'dispute':
      return [{ type: 'dispute', likeness: '', summary: 'The coder disputed the reproducing test.' }];
  }
}

function sentence(text: string): string {
  return cutBytes(oneLine(text), MAX_SENTENCE_BYTES);
}
