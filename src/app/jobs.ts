import type { LearningDeps } from '../features/learning/context.ts';
import { learningJobContext } from '../features/learning/github.ts';
import { learnLessons } from '../features/learning/learn.ts';
import { repositoriesWithDueTriggers } from '../features/learning/triggers.ts';
import { advanceBacktests } from '../features/replay/feature.ts';
import { maintainSpecialists } from '../features/specialists/feature.ts';
import { hasCandidate } from '../features/specialists/queries.ts';
import type { CommandDeps } from '../hosts/github/commands/command.ts';
import { serveThread } from '../hosts/github/threads/serve.ts';
import { handleDelivery } from '../hosts/github/webhooks/dispatch.ts';
import type { QueueName } from '../store/queue.ts';

export interface JobDeps extends CommandDeps {
  readonly learning: LearningDeps;
}

interface JobType {
  run(key: string, deps: JobDeps, signal: AbortSignal): Promise<void>;
  /** How many run at once in one process. Without it, the operator's task concurrency applies. */
  readonly concurrency?: number;
}

const JOBS: Readonly<Record<QueueName, JobType>> = {
  intake: { run: handleDelivery, concurrency: 4 },
  threads: { run: serveThread },
  learning: { run: learn, concurrency: 2 },
  backtests: { run: backtest, concurrency: 1 },
};

/** Starts workers on the queues. When the signal aborts they stop, and running tasks are requeued. */
export async function workQueues(
  queues: readonly QueueName[],
  deps: JobDeps,
  tasksAtOnce: number,
  signal: AbortSignal,
): Promise<void> {
  for (const queue of queues) {
    const { run, concurrency = tasksAtOnce } = JOBS[queue];
    await deps.queue.work(queue, { concurrency, signal }, (key) =>
      run(key, deps, signal).catch((error: unknown) => {
        deps.log.error({ err: error, queue, key }, 'A job failed, and will be tried again');
        // Throw a blank error, because the queue stores it, and a client's error can hold a request's headers.
        throw new Error('See the log.');
      }),
    );
  }
}

/**
 * Queues learning for each repository where it is due: its job may have run out of retries, or run before it was due.
 */
export async function requeueLearning({ store, queue }: JobDeps): Promise<void> {
  for (const key of await repositoriesWithDueTriggers(store.db)) await queue.ensure('learning', key);
}

/** Runs for a repository after one of its tasks or pull requests has ended. */
async function learn(key: string, { app, learning, store, queue }: JobDeps, signal: AbortSignal): Promise<void> {
  const context = await learningJobContext(key, app, learning, signal);
  if (context) {
    using _mirror = learning.mirrors.hold(key);
    for (const step of [learnLessons, maintainSpecialists]) if (!signal.aborted) await step(context);
  }
  if (await hasCandidate({ store, repositoryId: key })) await queue.send('backtests', { key });
}

/** Each step is its own job, so that repositories take turns and a restart resumes at the interrupted step. */
async function backtest(key: string, { app, learning, queue }: JobDeps, signal: AbortSignal): Promise<void> {
  const context = await learningJobContext(key, app, learning, signal);
  if (context && (await advanceBacktests(context))) await queue.send('backtests', { key });
}
