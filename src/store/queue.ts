import { sql } from 'kysely';
import { fromKysely, type JobInsert, PgBoss } from 'pg-boss';
import { z } from 'zod';
import type { Connection } from './open.ts';
import type { Database } from './tables.ts';

/** Each has workers of its own, so that a command never waits behind a long task, nor a task behind learning. */
export const QUEUES = ['intake', 'threads', 'learning', 'backtests'] as const;
export type QueueName = (typeof QUEUES)[number];

export interface Job {
  /** A delivery's id, a thread, or a repository's id. */
  readonly key: string;
  /** Jobs in one lane run one at a time. It is the key unless given. */
  readonly lane?: string;
  /** Accounts take turns. A job of no account goes first. */
  readonly accountId?: string;
  readonly at?: Date;
}

export interface WorkOptions {
  readonly concurrency: number;
  /** Once it aborts, no more jobs are taken. */
  readonly signal?: AbortSignal;
}

/** A worker that has been silent this long is taken for dead, and its job is given to another. */
const HEARTBEAT_SECONDS = 30;
const POLL_SECONDS = 1;
const SUPERVISE_SECONDS = 5;
const RETRIES = { retryLimit: 12, retryDelay: 1, retryBackoff: true, retryDelayMax: 900 };
/** A job waits out any pause. Nothing reads one that has ended. */
const LIFETIME = { retentionSeconds: 10 * 365 * 24 * 3600, deleteAfterSeconds: 24 * 3600 };
const EXPIRY_SECONDS: Record<QueueName, number> = {
  intake: 300,
  threads: 23 * 3600,
  learning: 23 * 3600,
  backtests: 23 * 3600,
};

const jobSchema = z.object({ key: z.string() });

/** pg-boss fails when two processes make its schema at once. */
function startInTurn(boss: PgBoss, db: Database): Promise<unknown> {
  return db.transaction().execute(async (trx) => {
    await sql`select pg_advisory_xact_lock(hashtext('redgreen'), hashtext('queue'))`.execute(trx);
    return boss.start();
  });
}

/**
 * A priority stands for a round, and rounds count down. An account's job joins the round after its last queued one,
 * or else the round under way. So a backlog delays another account by one job, and a lone account has every worker.
 */
async function roundsFor(name: QueueName, jobs: readonly Job[], db: Database): Promise<Map<string, number>> {
  const accounts = [...new Set(jobs.flatMap(({ accountId }) => accountId || []))];
  if (accounts.length === 0) return new Map();
  // These are the conditions of pg-boss's index by priority, so that a backlog need not be read.
  const queued = sql`select priority from pgboss.job where name = ${name} and state < 'active' and not blocked`;
  const { rows } = await sql<{ account: string; round: number }>`
    select account, coalesce(
      (${queued} and group_id = account order by priority limit 1) - 1,
      (${queued} and group_id is not null order by priority desc limit 1),
      0
    ) as round from unnest(${accounts}::text[]) as account`.execute(db);
  return new Map(rows.map(({ account, round }) => [account, round]));
}

export class Queue {
  readonly #boss: PgBoss;
  readonly #db: Database;
  /** Of each queue, the ids of this process's workers that have no job in hand. */
  readonly #idle = new Map<QueueName, Set<string>>();
  /** When this process last sent a job to each queue. */
  readonly #sentAt = new Map<QueueName, number>();

  private constructor(boss: PgBoss, db: Database) {
    this.#boss = boss;
    this.#db = db;
  }

  static async start(connection: Connection, onError: (error: Error) => void): Promise<Queue> {
    const intervals = { superviseIntervalSeconds: SUPERVISE_SECONDS, monitorIntervalSeconds: SUPERVISE_SECONDS };
    const boss = new PgBoss({ ...connection.boss, ...intervals, schedule: false });
    boss.on('error', onError);
    await (connection.isEmbedded ? boss.start() : startInTurn(boss, connection.db));
    for (const [name, expireInSeconds] of Object.entries(EXPIRY_SECONDS)) {
      await boss.createQueue(name, {
        policy: 'singleton',
        heartbeatSeconds: HEARTBEAT_SECONDS,
        expireInSeconds,
        ...RETRIES,
        ...LIFETIME,
      });
    }
    const queue = new Queue(boss, connection.db);
    if (connection.isEmbedded) await queue.#takeBackOrphans();
    return queue;
  }

  /** Pass the open transaction, and the job is queued only if that commits. */
  send(name: QueueName, job: Job, db: Database = this.#db): Promise<void> {
    return this.sendAll(name, [job], db);
  }

  /** In one statement. The jobs of an account keep their order. */
  async sendAll(name: QueueName, jobs: readonly Job[], db: Database): Promise<void> {
    const nextRounds = await roundsFor(name, jobs, db);
    const inserts: JobInsert[] = [];
    for (const { key, lane = key, accountId, at } of jobs) {
      const insert = { data: { key }, singletonKey: lane, ...(at && { startAfter: at }) };
      if (accountId) {
        const priority = nextRounds.get(accountId) ?? 0;
        nextRounds.set(accountId, priority - 1);
        inserts.push({ ...insert, group: { id: accountId }, priority });
      } else inserts.push(insert);
    }
    if (inserts.length > 0) await this.#boss.insert(name, inserts, { db: fromKysely(db) });
    this.#sentAt.set(name, performance.now());
  }

  /** Queues a job unless one with this key is queued or running. */
  async ensure(name: QueueName, key: string): Promise<void> {
    const { rows } = await sql`
      select 1 from pgboss.job where name = ${name} and data ->> 'key' = ${key} and state < 'completed'`.execute(
      this.#db,
    );
    if (rows.length === 0) await this.send(name, { key });
  }

  /**
   * Lets one idle worker of each queue that was just sent a job look at once, not at its next poll. One that finds a
   * job wakes the next.
   */
  nudge(): void {
    for (const [name, at] of this.#sentAt) {
      if (performance.now() - at < POLL_SECONDS * 1000) this.#wakeOne(this.#idle.get(name) ?? []);
    }
  }

  /** A handler that throws has its job tried again, ever more slowly. */
  async work(
    name: QueueName,
    { concurrency, signal }: WorkOptions,
    handle: (key: string) => Promise<void>,
  ): Promise<void> {
    const idle = new Set<string>();
    this.#idle.set(name, idle);
    // pg-boss can wake only the first of the workers that one call starts, so each has a call of its own.
    for (let count = 0; count < concurrency; count++) {
      const id: string = await this.#boss.work(name, { pollingIntervalSeconds: POLL_SECONDS }, async (jobs) => {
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
    const rest = (): void => {
      this.#idle.delete(name);
      void this.#boss.offWork(name, { wait: false });
    };
    if (signal?.aborted) rest();
    else signal?.addEventListener('abort', rest, { once: true });
  }

  /** Jobs that are due, running, or about to be tried again. */
  async pending(): Promise<number> {
    const { rows } = await sql<{ count: number }>`
      select count(*)::integer as count from pgboss.job
      where state in ('retry', 'active') or (state = 'created' and start_after <= now())`.execute(this.#db);
    return rows[0]?.count ?? 0;
  }

  /** Waits for running handlers, for a while. */
  stop(): Promise<void> {
    return this.#boss.stop({ graceful: true, timeout: 20_000, close: false });
  }

  #wakeOne([first]: Iterable<string>): void {
    if (first) this.#boss.notifyWorker(first);
  }

  /** With no other process on the database, a job that is active at the start has lost its worker. */
  async #takeBackOrphans(): Promise<void> {
    const { rows } = await sql<{
      name: string;
      id: string;
    }>`select name, id from pgboss.job where state = 'active'`.execute(this.#db);
    for (const { name, id } of rows) {
      await this.#boss.fail(name, id);
      // The job itself did not fail, so there is nothing to back off from.
      await sql`update pgboss.job set start_after = now() where name = ${name} and id = ${id}`.execute(this.#db);
    }
  }
}
