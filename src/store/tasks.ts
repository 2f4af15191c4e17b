import { randomUUID } from 'node:crypto';
import { type Selectable, sql } from 'kysely';
import { settingsSchema } from '../core/task/settings.ts';
import { type Cancellation, cancellationSchema } from '../core/task/stop.ts';
import { briefSchema, type Task } from '../core/task/task.ts';
import { inBatches } from './batches.ts';
import { parseState } from './stored-state.ts';
import type { Database, Tables } from './tables.ts';

/** A replayed task is stored under a repository, account and thread with this prefix. Lists and counts leave it out. */
export const REPLAY_PREFIX = 'replay-';
const OPEN_STATUSES = ['queued', 'running', 'waiting'];

export interface StoredTask extends Task {
  /** It increases with every save. */
  readonly revision: number;
  readonly createdAt: Date;
  readonly savedAt: Date;
  /** Whether this revision has been reported to the host. */
  readonly isReported: boolean;
  /** A cancellation that was asked for and is not yet in the state. */
  readonly cancellation: Cancellation | null;
}

/** The right to save and publish one task. A later claim revokes it. */
export interface Lease {
  readonly taskId: string;
  readonly token: string;
}

export interface SavedPatch {
  readonly tree: string;
  /** The commit to which the patch applies. */
  readonly against: string;
  readonly patch: Uint8Array;
}

export interface TaskEvent {
  readonly stage: string | null;
  readonly type: string;
  readonly data: unknown;
}

export interface Checkpoint {
  readonly task: Task;
  readonly patches: readonly SavedPatch[];
  readonly events: readonly TaskEvent[];
  /** The revision that this one follows. With it, a save whose reply was lost can safely be repeated. */
  readonly follows?: number;
}

export class Tasks {
  readonly #db: Database;
  readonly #usedThreads = inBatches((threads: readonly string[]) =>
    sql<{ thread: string }>`select thread from tasks where thread = any(${threads}::text[])`.execute(this.#db),
  );

  constructor(db: Database) {
    this.#db = db;
  }

  async create(task: Task): Promise<void> {
    const { id, repositoryId, accountId, thread } = task;
    const keys = { id, repository_id: repositoryId, account_id: accountId, thread };
    await this.#db
      .insertInto('tasks')
      .values({ ...keys, ...documents(task) })
      .execute();
  }

  async get(id: string): Promise<StoredTask> {
    return toTask(await this.#db.selectFrom('tasks').selectAll().where('id', '=', id).executeTakeFirstOrThrow());
  }

  /** Newest first. */
  async inThread(thread: string): Promise<StoredTask[]> {
    const rows = await this.#db
      .selectFrom('tasks')
      .selectAll()
      .where('thread', '=', thread)
      .orderBy('position', 'desc')
      .execute();
    return rows.map(toTask);
  }

  /** Calls that overlap share one query, because every comment in every repository asks this. */
  async existIn(thread: string): Promise<boolean> {
    return (await this.#usedThreads(thread)).rows.some((row) => row.thread === thread);
  }

  /** The tasks that have not ended, in one repository, one account, or anywhere. */
  async open(scope: { repositoryId?: string; accountId?: string } = {}): Promise<StoredTask[]> {
    const rows = await this.#db
      .selectFrom('tasks')
      .selectAll()
      .where('status', 'in', OPEN_STATUSES)
      .$if(scope.repositoryId !== undefined, (query) => query.where('repository_id', '=', scope.repositoryId ?? ''))
      .$if(scope.accountId !== undefined, (query) => query.where('account_id', '=', scope.accountId ?? ''))
      .orderBy('position')
      .execute();
    return rows.map(toTask);
  }

  /** The account's cancelled tasks that are still the latest of their thread. */
  async lastCancelled(accountId: string): Promise<StoredTask[]> {
    const latest = this.#db.selectFrom('tasks').selectAll().where('account_id', '=', accountId);
    const rows = await this.#db
      .selectFrom(latest.distinctOn('thread').orderBy('thread').orderBy('position', 'desc').as('latest'))
      .selectAll()
      .where('status', '=', 'cancelled')
      .execute();
    return rows.map(toTask);
  }

  /** Takes the lease from any other holder. An unreleased lease counts as a crash, unless it has the same token. */
  async claim(id: string, token: string = randomUUID()): Promise<{ task: StoredTask; lease: Lease; crashes: number }> {
    const row = await this.#db
      .updateTable('tasks')
      .set({ lease: token, crashes: sql`crashes + (lease is not null and lease <> ${token})::integer` })
      .where('id', '=', id)
      .returningAll()
      .executeTakeFirstOrThrow();
    return { task: toTask(row), lease: { taskId: id, token }, crashes: row.crashes };
  }

  async release({ taskId, token }: Lease): Promise<void> {
    await this.#db
      .updateTable('tasks')
      .set({ lease: null })
      .where('id', '=', taskId)
      .where('lease', '=', token)
      .execute();
  }

  /** Null when the lease is lost. */
  async poll(lease: Lease): Promise<{ cancellation: Cancellation | null } | null> {
    const row = await this.#leased(lease);
    return row ? { cancellation: toCancellation(row.cancellation) } : null;
  }

  /** Returns the new revision, or null when the lease is lost and nothing was saved. Call it in a transaction. */
  async save({ taskId, token }: Lease, { task, patches, events, follows }: Checkpoint): Promise<number | null> {
    const hasEnded = !OPEN_STATUSES.includes(task.state.status);
    const row = await this.#db
      .updateTable('tasks')
      .set({ ...documents(task), revision: sql`revision + 1`, updated_at: sql`now()`, crashes: 0 })
      .$if(hasEnded, (update) => update.set({ cancellation: null }))
      .where('id', '=', taskId)
      .where('lease', '=', token)
      .$if(follows !== undefined, (update) => update.where('revision', '=', follows ?? 0))
      .returning('revision')
      .executeTakeFirst();
    if (!row) return (await this.#leased({ taskId, token }))?.revision ?? null;
    for (const patch of patches) {
      await this.#db
        .insertInto('patches')
        .values({ task_id: taskId, ...patch })
        .onConflict((c) => c.doNothing())
        .execute();
    }
    for (const { stage, type, data } of events) {
      await this.#db
        .insertInto('events')
        .values({ task_id: taskId, stage, type, data: JSON.stringify(data) })
        .execute();
    }
    return row.revision;
  }

  patches(id: string): Promise<SavedPatch[]> {
    return this.#db.selectFrom('patches').select(['tree', 'against', 'patch']).where('task_id', '=', id).execute();
  }

  async markReported(id: string, revision: number): Promise<void> {
    await this.#db.updateTable('tasks').set({ reported_revision: revision }).where('id', '=', id).execute();
  }

  /** The task's worker sees this within a second. Returns false if the task has ended. */
  async requestCancellation(id: string, cancellation: Cancellation): Promise<boolean> {
    const { numUpdatedRows } = await this.#db
      .updateTable('tasks')
      .set({ cancellation: JSON.stringify(cancellation) })
      .where('id', '=', id)
      .where('status', 'in', OPEN_STATUSES)
      .executeTakeFirst();
    return numUpdatedRows > 0;
  }

  /** Returns the requested cancellation if no worker holds the task. None can claim it until the transaction ends. */
  async lockIdleCancellation(id: string): Promise<Cancellation | null> {
    const query = this.#db.selectFrom('tasks').select('cancellation').where('id', '=', id).where('lease', 'is', null);
    return toCancellation((await query.forUpdate().executeTakeFirst())?.cancellation ?? null);
  }

  #leased({ taskId, token }: Lease): Promise<{ revision: number; cancellation: string | null } | undefined> {
    const query = this.#db.selectFrom('tasks').select(['revision', 'cancellation']);
    return query.where('id', '=', taskId).where('lease', '=', token).executeTakeFirst();
  }
}

type Documents = Record<'status' | 'origin' | 'brief' | 'settings' | 'state', string> & { wakes_at: string | null };

function documents({ origin, brief, settings, state }: Task): Documents {
  return {
    status: state.status,
    wakes_at: state.stop?.cause === 'time' ? state.stop.until : null,
    origin: JSON.stringify(origin),
    brief: JSON.stringify(brief),
    settings: JSON.stringify(settings),
    state: JSON.stringify(state),
  };
}

function toCancellation(text: string | null): Cancellation | null {
  return text === null ? null : cancellationSchema.parse(JSON.parse(text));
}

function toTask(row: Selectable<Tables['tasks']>): StoredTask {
  const brief = briefSchema.parse(JSON.parse(row.brief));
  return {
    id: row.id,
    repositoryId: row.repository_id,
    accountId: row.account_id,
    thread: row.thread,
    origin: JSON.parse(row.origin),
    brief,
    settings: settingsSchema.parse(JSON.parse(row.settings)),
    state: parseState(row.state, brief.parentKind),
    revision: row.revision,
    createdAt: row.created_at,
    savedAt: row.updated_at,
    isReported: row.reported_revision >= row.revision,
    cancellation: toCancellation(row.cancellation),
  };
}
