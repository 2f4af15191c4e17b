import type { Environment } from '../config/environment.ts';
import { Runner } from '../core/runner/runner.ts';
import { learningHooks } from '../features/learning/github.ts';
import { replayIdsOf } from '../features/replay/types.ts';
import { every } from '../lib/every.ts';
import type { AppContext, ServerDeps } from './app-context.ts';
import { createCommands } from './commands.ts';
import { type JobDeps, requeueLearning, workQueues } from './jobs.ts';
import type { AppSettings } from './server-settings.ts';
import { createTaskRuntime, runnerDeps, type TaskRuntime } from './task-runtime.ts';

const DROP_PURGED_EVERY_MS = 60_000;
const REQUEUE_LEARNING_EVERY_MS = 5 * 60_000;
const CHECK_PAUSE_EVERY_MS = 1000;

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
  resources.use(dropPurged(runtime));

  const start: WorkerPool['start'] = ({ environment, catalog }, github, signal) => {
    const built = runnerDeps(runtime, environment, catalog);
    const running = { ...built, stages: { ...built.stages, ...app.stages }, keepsTranscripts: true, monitor: metrics };
    const { mirrors, sandboxes, models } = running;
    const deps: JobDeps = {
      ...github,
      store,
      queue,
      runner: new Runner(running),
      commands: createCommands(running),
      hooks: learningHooks,
      learning: running,
      mirrors,
      sandboxes,
      models,
      publicUrl: environment.publicUrl,
      log,
    };
    resources.use(runUnlessPaused(app, (until) => workQueues(deps, environment.concurrency, until), signal));
    const onError = (error: unknown): void => log.warn({ err: error }, 'Learning jobs could not be requeued');
    resources.use(every(REQUEUE_LEARNING_EVERY_MS, () => requeueLearning(deps), onError));
  };
  return { start, [Symbol.asyncDispose]: () => resources.disposeAsync() };
}

/**
 * Only the worker that purges a repository clears its own disk. This clears the others', and what a crashed backtest
 * left.
 */
function dropPurged({ store, sandboxes, mirrors, log }: TaskRuntime): AsyncDisposable {
  const dropped = new Set<number>();
  const drop = async (): Promise<void> => {
    for (const { position, repositoryId } of await store.purges.all()) {
      if (dropped.has(position) || (await store.repositories.isKnown(repositoryId))) continue;
      for (const id of [repositoryId, ...Object.values(replayIdsOf(repositoryId))]) {
        await sandboxes.forget(id);
        await mirrors.forget(id);
      }
      dropped.add(position);
    }
  };
  return every(DROP_PURGED_EVERY_MS, drop, (error) =>
    log.warn({ err: error }, 'Purged repositories could not be deleted from disk'),
  );
}

/**
 * Runs `work` unless the operator has paused or the disk is full. Either aborts its signal, as a shutdown does, and it
 * restarts afterwards. A lost database aborts nothing: no new job can start, and running jobs may outlast the outage.
 */
function runUnlessPaused(
  { health, log }: Pick<AppContext, 'health' | 'log'>,
  work: (signal: AbortSignal) => Promise<void>,
  stopping: AbortSignal,
): AsyncDisposable {
  let current: AbortController | null = null;
  let pauseReason: string | null = null;
  const onError = (error: unknown): void => log.error({ err: error }, 'The workers could not be started');

  const check = async (): Promise<void> => {
    const { isPaused, faults } = await health();
    const reason = faults.disk ?? (isPaused ? 'The operator has paused all work.' : null);
    if (reason) {
      if (reason !== pauseReason) log.warn(`Tasks are on hold. ${reason}`);
      pauseReason = reason;
      current?.abort();
      current = null;
    } else if (!current && !faults.database && !stopping.aborted) {
      if (pauseReason) log.info('Work has resumed');
      pauseReason = null;
      const next = new AbortController();
      await work(AbortSignal.any([next.signal, stopping])).catch((error: unknown) => {
        next.abort();
        throw error;
      });
      current = next;
    }
  };
  return every(CHECK_PAUSE_EVERY_MS, check, onError);
}
