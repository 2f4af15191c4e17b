import { type OperationNodeSource, sql } from 'kysely';
import { PgBoss } from 'pg-boss';
import { z } from 'zod';
import { indexRounds, insertJobs, type Job } from './job-inserts.ts';
import type { Connection } from './open.ts';
import type { Database } from './tables.ts';
import { REPLAY_PREFIX } from './tasks.ts';

/** Each queue has its own workers, so that a command never waits behind a long task, nor a task behind learning. */
export const QUEUES = ['intake', 'threads', 'learning', 'backtests'] as const;
export type QueueName = (typeof QUEUES)[number];

export type { Job };

export interface WorkOptions {
  readonly concurrency: number;
  /** Once it aborts, the workers fetch no more jobs. */
  readonly signal?: AbortSignal;
}

export interface JobCounts {
  readonly queue: string;
  readonly running: number;
  readonly due: number;
  /** The jobs that wait for their next retry. */
  readonly retrying: number;
  /** How long the oldest due job has waited. */
  readonly oldestSeconds: number;
}

/** How much work there is, across all processes. */
export interface WorkCounts {
  readonly tasks: readonly { status: string; count: number }[];
  /** Empty queues are left out. */
  readonly queues: readonly JobCounts[];
}

/** A worker that sends no heartbeat for this long counts as dead, and its job goes to another worker. */
const HEARTBEAT_SECONDS = 30;
/** One idle worker of each queue looks for a job this often. A look costs milliseconds, so the others seldom do. */
const POLL_SECONDS = 1;
const OWN_POLLING = { pollingIntervalSeconds: 30 };
const SUPERVISE_SECONDS = 5;
const RETRIES = { retryLimit: 12, retryDelay: 1, retryBackoff: true, retryDelayMax: 900 };
/** A queued job must outlast any pause. Finished jobs are never needed, so they are deleted after a day. */
const LIFETIME = { retentionSeconds: 10 * 365 * 24 * 3600, deleteAfterSeconds: 24 * 3600 };
const EXPIRY_SECONDS: Record<QueueName, number> = {
  intake: 300,
  threads: 23 * 3600,
  learning: 23 * 3600,
  backtests: 23 * 3600,
};

/** The largest limit that pg-boss accepts. */
const MAX_FOUND_JOBS = 100_000;
const UNFINISHED_STATES = ['created', 'retry', 'active'];

const jobSchema = z.object({ key: z.string() });

export class Queue {
  readonly #boss: PgBoss;
  readonly #db: Database;
  readonly #urgentDb: Database;
  /** The ids of this process's idle workers, by queue. */
  readonly #idle = new Map<QueueName, Set<string>>();
  /** When this process last sent a job to each queue. */
  readonly #sentAt = new Map<QueueName, number>();
  readonly #polling = setInterval(() => {
    for (const idle of this.#idle.values()) this.#wakeOne(idle);
  }, POLL_SECONDS * 1000).unref();

  private constructor(boss: PgBoss, { db, urgentDb }: Connection) {
    this.#boss = boss;
    this.#db = db;
    this.#urgentDb = urgentDb;
  }

  static async start(connection: Connection, onError: (error: Error) => void): Promise<Queue> {
    const intervals = { superviseIntervalSeconds: SUPERVISE_SECONDS, monitorIntervalSeconds: SUPERVISE_SECONDS };
    const boss = new PgBoss({ ...connection.boss, ...intervals, schedule: false });
    boss.on('error', onError);
    const start = (): Promise<void> => boss.start().then(() => indexRounds(connection.db));
    await (connection.isEmbedded ? start() : underLock(start, connection.db));
    for (const [name, expireInSeconds] of Object.entries(EXPIRY_SECONDS)) {
      await boss.createQueue(name, {
        policy: 'singleton',
        heartbeatSeconds: HEARTBEAT_SECONDS,
        expireInSeconds,
        ...RETRIES,
        ...LIFETIME,
      });
    }
    const queue = new Queue(boss, connection);
    if (connection.isEmbedded) await queue.#requeueOrphans();
    return queue;
  }

  /** Pass the open transaction, and the job is queued only if that commits. */
  async send(name: QueueName, job: Job, db: Database = this.#db): Promise<void> {
    await insertJobs(name, [job], db);
    this.#sentAt.set(name, performance.now());
  }

  /**
   * Runs an insert that returns ids, and queues the jobs whose keys are among them. Both happen in one statement, which
   * is as atomic as a transaction, and takes one round trip. Each account's jobs keep their order.
   */
  async sendWithRows(name: QueueName, jobs: readonly Job[], insert: OperationNodeSource): Promise<void> {
    await insertJobs(name, jobs, this.#urgentDb, insert);
    this.#sentAt.set(name, performance.now());
  }

  /** Queues a job unless one with this key is queued or running. */
  async ensure(name: QueueName, key: string): Promise<void> {
    const jobs = await this.#boss.findJobs(name, { data: { key }, limit: MAX_FOUND_JOBS });
    if (!jobs.some(({ state }) => UNFINISHED_STATES.includes(state))) await this.send(name, { key });
  }

  /**
   * Wakes one idle worker of each queue that was just sent a job, so that it need not wait for its next poll. A worker
   * that finds a job wakes the next one.
   */
  nudge(): void {
    for (const [name, at] of this.#sentAt) {
      if (performance.now() - at < POLL_SECONDS * 1000) this.#wakeOne(this.#idle.get(name) ?? []);
    }
  }

  /** If the handler throws, the job is retried with exponential backoff. */
  async work(
    name: QueueName,
    { concurrency, signal }: WorkOptions,
    handle: (key: string) => Promise<void>,
  ): Promise<void> {
    const idle = new Set<string>();
    this.#idle.set(name, idle);
    // pg-boss can wake only the first of the workers that one call starts, so each has a call of its own.
    for (let count = 0; count < concurrency; count++) {
      const id: string = await this.#boss.work(name, OWN_POLLING, async (jobs) => {
        idle.delete(id);
        this.#wakeOne(idle);
        try {
          for (const job of jobs) await handle(jobSchema.parse(job.data).key);
        } finally {
          idle.add(id);
          this.#boss.notifyWorker(id);
          this.nudge();
        }
      });
      idle.add(id);
    }
    const stopWorkers = (): void => {
      this.#idle.delete(name);
      void this.#boss.offWork(name, { wait: false });
    };
    if (signal?.aborted) stopWorkers();
    else signal?.addEventListener('abort', stopWorkers, { once: true });
  }

  /** Counts the jobs that are due, running, or waiting for a retry. */
  async pending(): Promise<number> {
    return (await countJobs(this.#db)).reduce((sum, { running, due, retrying }) => sum + running + due + retrying, 0);
  }

  /** Waits up to 20 seconds for running handlers. */
  stop(): Promise<void> {
    clearInterval(this.#polling);
    return this.#boss.stop({ graceful: true, timeout: 20_000, close: false });
  }

  #wakeOne([first]: Iterable<string>): void {
    if (first) this.#boss.notifyWorker(first);
  }

  /** No other process uses the embedded database, so a job that is active at start-up has lost its worker. */
  async #requeueOrphans(): Promise<void> {
    for (const name of QUEUES) {
      const jobs = await this.#boss.findJobs(name, { limit: MAX_FOUND_JOBS });
      for (const { id } of jobs.filter(({ state }) => state === 'active')) {
        await this.#boss.fail(name, id);
        // The job itself did not fail, so it is retried without a backoff.
        await this.#boss.update(name, undefined, { id, startAfter: new Date() });
      }
    }
  }
}

/** pg-boss fails when two processes create its schema at once. */
function underLock(start: () => Promise<void>, db: Database): Promise<void> {
  return db.transaction().execute(async (trx) => {
    await sql`select pg_advisory_xact_lock(hashtext('redgreen'), hashtext('queue'))`.execute(trx);
    await start();
  });
}

export async function countWork(db: Database): Promise<WorkCounts> {
  const { rows: tasks } = await sql<WorkCounts['tasks'][number]>`select status, count(*)::integer as count from tasks
    where not starts_with(repository_id, ${REPLAY_PREFIX}) group by status`.execute(db);
  return { tasks, queues: await countJobs(db) };
}

/** This reads pg-boss's own table, since its statistics are cached and do not count retries apart from delayed jobs. */
async function countJobs(db: Database): Promise<JobCounts[]> {
  const isDue = sql`state < 'active' and start_after <= now()`;
  const { rows } = await sql<JobCounts>`
    select name as queue,
      count(*) filter (where state = 'active')::integer as running,
      count(*) filter (where ${isDue})::integer as due,
      count(*) filter (where state = 'retry' and start_after > now())::integer as retrying,
      coalesce(extract(epoch from now() - min(start_after) filter (where ${isDue})), 0)::float8 as "oldestSeconds"
    from pgboss.job where state in ('retry', 'active') or ${isDue} group by name`.execute(db);
  return rows;
}
