import type { Environment } from '../config/environment.ts';
import { Runner } from '../core/runner/runner.ts';
import { learningHooks } from '../features/learning/github.ts';
import { replayIdsOf } from '../features/replay/types.ts';
import { every } from '../lib/every.ts';
import { QUEUES, type QueueName } from '../store/queue.ts';
import type { Health } from '../web/ports.ts';
import type { AppContext, ServerDeps } from './app-context.ts';
import { createCommands } from './commands.ts';
import { type JobDeps, requeueLearning, workQueues } from './jobs.ts';
import type { AppSettings } from './server-settings.ts';
import { createTaskRuntime, runnerDeps, type TaskRuntime } from './task-runtime.ts';

const DELETE_PURGED_EVERY_MS = 60_000;
const REQUEUE_LEARNING_EVERY_MS = 5 * 60_000;
const CHECK_PAUSE_EVERY_MS = 1000;

/** Queues that are put on hold together. */
interface QueueGroup {
  /** What the log calls their jobs. */
  readonly name: string;
  readonly queues: readonly QueueName[];
  holdReason(health: Health): string | null;
}

/** Webhooks are handled during a pause, so that what people ask for is queued, and can be seen and stopped. */
const QUEUE_GROUPS: readonly QueueGroup[] = [
  { name: 'Webhooks', queues: ['intake'], holdReason: ({ faults }) => faults.disk ?? null },
  {
    name: 'Tasks',
    queues: QUEUES.filter((queue) => queue !== 'intake'),
    holdReason: ({ faults, isPaused }) => faults.disk ?? (isPaused ? 'The operator has paused all work.' : null),
  },
];

/** The workers of one process. Disposing of it requeues their running tasks. */
export interface WorkerPool extends AsyncDisposable {
  start(settings: AppSettings, github: ServerDeps['github'], signal: AbortSignal): void;
}

/** Opens the sandbox at once, so that a machine without a working one fails before any App is set up. */
export async function createWorkerPool(environment: Environment, app: AppContext): Promise<WorkerPool> {
  const { store, queue, log, metrics } = app;
  const resources = new AsyncDisposableStack();
  const options = { environment, envFile: app.envFile, log, warn: (text: string) => log.warn(text) };
  const runtime = resources.use(await createTaskRuntime(store, options));
  // Running jobs must end before the sandbox that they use is closed.
  resources.defer(() => queue.stop());
  resources.use(deletePurgedFilesPeriodically(runtime));

  const start: WorkerPool['start'] = ({ environment, catalog }, github, signal) => {
    const base = runnerDeps(runtime, environment, catalog);
    const taskDeps = { ...base, stages: { ...base.stages, ...app.stages }, keepsTranscripts: true, monitor: metrics };
    const { mirrors, sandboxes, models } = taskDeps;
    const deps: JobDeps = {
      ...github,
      store,
      queue,
      runner: new Runner(taskDeps),
      commands: createCommands(taskDeps),
      hooks: learningHooks,
      learning: taskDeps,
      mirrors,
      sandboxes,
      models,
      publicUrl: environment.publicUrl,
      log,
    };
    for (const group of QUEUE_GROUPS) {
      const work = (until: AbortSignal): Promise<void> =>
        workQueues(group.queues, deps, environment.concurrency, until);
      resources.use(runUnlessHeld(app, group, work, signal));
    }
    const onError = (error: unknown): void => log.warn({ err: error }, 'Learning jobs could not be requeued');
    resources.use(every(REQUEUE_LEARNING_EVERY_MS, () => requeueLearning(deps), onError));
  };
  return { start, [Symbol.asyncDispose]: () => resources.disposeAsync() };
}

/**
 * Deletes the mirrors and snapshots of purged repositories from this worker's disk, including those that a crashed
 * backtest left. The worker that handles a purge can clear only its own disk, so every worker polls the purge log.
 */
function deletePurgedFilesPeriodically({ store, sandboxes, mirrors, log }: TaskRuntime): AsyncDisposable {
  const handledPurges = new Set<number>();
  const deleteFiles = async (): Promise<void> => {
    for (const { position, repositoryId } of await store.purges.all()) {
      // Skip a repository that is known again, because it was reinstalled after the purge or is still being purged.
      if (handledPurges.has(position) || (await store.repositories.isKnown(repositoryId))) continue;
      for (const id of [repositoryId, ...Object.values(replayIdsOf(repositoryId))]) {
        await sandboxes.forget(id);
        await mirrors.forget(id);
      }
      handledPurges.add(position);
    }
  };
  return every(DELETE_PURGED_EVERY_MS, deleteFiles, (error) =>
    log.warn({ err: error }, 'Purged repositories could not be deleted from disk'),
  );
}

/**
 * Starts the work, and aborts its signal, as a shutdown would, while there is a reason to hold it. Once that is over,
 * it starts the work again. A database outage aborts nothing: no new job can start anyway, and running jobs may outlast
 * the outage.
 */
function runUnlessHeld(
  { health, log }: Pick<AppContext, 'health' | 'log'>,
  { name, holdReason }: QueueGroup,
  start: (signal: AbortSignal) => Promise<void>,
  stopping: AbortSignal,
): AsyncDisposable {
  let activeWork: AbortController | null = null;
  let lastReason: string | null = null;
  const onError = (error: unknown): void => log.error({ err: error }, 'The workers could not be started');
  const check = async (): Promise<void> => {
    const now = await health();
    const reason = holdReason(now);
    if (reason) {
      if (reason !== lastReason) log.warn(`${name} are on hold. ${reason}`);
      lastReason = reason;
      activeWork?.abort();
      activeWork = null;
    } else if (!activeWork && !now.faults.database && !stopping.aborted) {
      if (lastReason) log.info(`${name} have resumed`);
      lastReason = null;
      const newWork = new AbortController();
      await start(AbortSignal.any([newWork.signal, stopping])).catch((error: unknown) => {
        newWork.abort();
        throw error;
      });
      activeWork = newWork;
    }
  };
  return every(CHECK_PAUSE_EVERY_MS, check, onError);
}
