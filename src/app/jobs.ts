import { advanceBacktests } from '../features/replay/backtest.ts';
import { studyOf } from '../hosts/github/learning.ts';
import type { GitHubDeps } from '../hosts/github/parts.ts';
import { serveThread } from '../hosts/github/threads/serve.ts';
import { intake } from '../hosts/github/webhooks/intake.ts';
import { QUEUES, type QueueName } from '../store/queue.ts';
import { doChores } from './chores.ts';

type Handler = (key: string, parts: GitHubDeps, signal: AbortSignal) => Promise<void>;

const HANDLERS: Readonly<Record<QueueName, Handler>> = { intake, threads: serveThread, learning, backtests };
const CONCURRENCY = { intake: 4, learning: 2, backtests: 1 };

/** Starts workers on every queue. When the signal aborts they end, and running tasks are put back for the next. */
export async function workQueues(parts: GitHubDeps, tasksAtOnce: number, signal: AbortSignal): Promise<void> {
  for (const queue of QUEUES) {
    const concurrency = queue === 'threads' ? tasksAtOnce : CONCURRENCY[queue];
    await parts.queue.work(queue, { concurrency, signal }, (key) =>
      HANDLERS[queue](key, parts, signal).catch((error: unknown) => {
        parts.log.error({ err: error, queue, key }, 'A job failed, and will be tried again');
        // The queue stores what it is thrown, and a client's error can hold a request's headers.
        throw new Error('See the log.');
      }),
    );
  }
}

async function learning(key: string, parts: GitHubDeps, signal: AbortSignal): Promise<void> {
  const study = await studyOf(key, parts, signal);
  if (study) await doChores(study);
  if (await parts.store.specialists.hasCandidate(key)) await parts.queue.send('backtests', { key });
}

async function backtests(key: string, parts: GitHubDeps, signal: AbortSignal): Promise<void> {
  const study = await studyOf(key, parts, signal);
  // Each step is a job, so repositories take turns, and the next start finds the step that a stop cut short.
  if (study && (await advanceBacktests(study))) await parts.queue.send('backtests', { key });
}
