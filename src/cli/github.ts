import type { AppCredentials } from '../config/app-credentials.ts';
import type { Environment } from '../config/environment.ts';
import type { ModelCatalog } from '../config/models.ts';
import { GitHubApp } from '../github/api/app.ts';
import { intake } from '../github/intake/intake.ts';
import { studyOf } from '../github/learning.ts';
import type { GitHubParts } from '../github/parts.ts';
import { serveThread } from '../github/threads/serve.ts';
import { advanceBacktests } from '../replay/backtest.ts';
import { Runner } from '../runner/runner.ts';
import type { Queue, QueueName } from '../store/queue.ts';
import { doChores } from './chores.ts';
import { type Engine, runnerParts } from './engine.ts';

const INTAKE_CONCURRENCY = 4;
const LEARNING_CONCURRENCY = 2;
const BACKTEST_CONCURRENCY = 1;

export function gitHubParts(
  engine: Engine,
  queue: Queue,
  environment: Environment,
  credentials: AppCredentials,
  catalog: ModelCatalog,
): GitHubParts {
  const parts = runnerParts(engine, environment, catalog);
  const { store, mirrors, sandbox, log, models, services } = parts;
  const app = new GitHubApp(credentials, environment.github, log);
  const operator = { ceilings: environment.ceilings, modelNames: models.names };
  return {
    app,
    store,
    queue,
    runner: new Runner(parts),
    runnerParts: parts,
    mirrors,
    sandbox,
    models,
    operator,
    secrets: services.secrets,
    log,
  };
}

/** Works every queue. When the signal aborts, running tasks are put back for the next worker. */
export async function startWorkers(parts: GitHubParts, environment: Environment, signal: AbortSignal): Promise<void> {
  const logged =
    (queue: QueueName, handle: (key: string) => Promise<void>) =>
    (key: string): Promise<void> =>
      handle(key).catch((error: unknown) => {
        parts.log.error({ err: error, queue, key }, 'A job failed, and will be tried again');
        // The queue stores what it is thrown, and a client's error can hold a request's headers.
        throw new Error('See the log.');
      });
  await parts.queue.work(
    'intake',
    { concurrency: INTAKE_CONCURRENCY },
    logged('intake', (key) => intake(key, parts)),
  );
  await parts.queue.work(
    'threads',
    { concurrency: environment.concurrency },
    logged('threads', (key) => serveThread(key, parts, signal)),
  );
  await parts.queue.work(
    'learning',
    { concurrency: LEARNING_CONCURRENCY },
    logged('learning', async (key) => {
      const study = await studyOf(key, parts, signal);
      if (study) await doChores(study);
      if (await parts.store.specialists.hasCandidate(key)) await parts.queue.send('backtests', { key });
    }),
  );
  await parts.queue.work(
    'backtests',
    { concurrency: BACKTEST_CONCURRENCY },
    logged('backtests', async (key) => {
      const study = await studyOf(key, parts, signal);
      // Each step is a job, so repositories take turns, and the next start finds the step that a stop cut short.
      if (study && (await advanceBacktests(study))) await parts.queue.send('backtests', { key });
    }),
  );
}
