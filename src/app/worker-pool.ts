import type { Environment } from '../config/environment.ts';
import { Runner } from '../core/runner/runner.ts';
import { replayIdsOf } from '../features/replay/types.ts';
import type { GitHubDeps } from '../hosts/github/parts.ts';
import { every } from '../lib/every.ts';
import type { AppContext } from './app-context.ts';
import { workQueues } from './jobs.ts';
import { runUnlessPaused } from './pause.ts';
import type { ServerDeps } from './server-deps.ts';
import type { AppSettings } from './server-settings.ts';
import { createTaskRuntime, runnerDeps, type TaskRuntime } from './task-runtime.ts';

const DROP_PURGED_EVERY_MS = 60_000;

/** The workers of one process. Disposing of it puts their running tasks back for the next worker. */
export interface WorkerPool extends AsyncDisposable {
  start(settings: AppSettings, github: ServerDeps['github'], signal: AbortSignal): void;
}

/** Opens the sandbox at once, so that a machine that cannot work says so before any App is set up. */
export async function createWorkerPool(environment: Environment, app: AppContext): Promise<WorkerPool> {
  const { store, queue, log, metrics } = app;
  const resources = new AsyncDisposableStack();
  const options = { environment, envFile: app.envFile, log, warn: (text: string) => log.warn(text) };
  const runtime = resources.use(await createTaskRuntime(store, options));
  // Jobs in hand end before the sandbox that they use.
  resources.defer(() => queue.stop());
  resources.use(dropPurged(runtime));

  const start: WorkerPool['start'] = ({ environment, catalog }, github, signal) => {
    const built = runnerDeps(runtime, environment, catalog);
    const running = { ...built, stages: { ...built.stages, ...app.stages }, keepsTranscripts: true, monitor: metrics };
    const { mirrors, sandboxes, models } = running;
    const parts: GitHubDeps = {
      ...github,
      store,
      queue,
      runner: new Runner(running),
      runnerDeps: running,
      mirrors,
      sandboxes,
      models,
      publicUrl: environment.publicUrl,
      log,
    };
    resources.use(runUnlessPaused(app, (shift) => workQueues(parts, environment.concurrency, shift), signal));
  };
  return { start, [Symbol.asyncDispose]: () => resources.disposeAsync() };
}

/** The worker that purges a repository clears its own disk. The others follow, and so does what a crashed backtest left. */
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
  return every(DROP_PURGED_EVERY_MS, drop, (error) => log.warn({ err: error }, 'Purged repositories were not dropped'));
}
