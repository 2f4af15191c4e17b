import { sql } from 'kysely';
import type { Database } from './tables.ts';

export interface Delivery {
  readonly id: string;
  readonly event: string;
  readonly payload: string;
}

export interface StoredRequest {
  readonly id: number;
  readonly payload: unknown;
}

/** Webhooks as they arrived, and the requests that were read from them and wait their turn in a thread. */
export class Inbox {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Gives the ids of those that were not stored before. */
  async addDeliveries(deliveries: readonly Delivery[]): Promise<Set<string>> {
    // In one order, so that two transactions with the same deliveries cannot deadlock.
    const rows = deliveries.toSorted((a, b) => a.id.localeCompare(b.id));
    const insert = this.#db
      .insertInto('deliveries')
      .values(rows)
      .onConflict((c) => c.doNothing());
    return new Set((await insert.returning('id').execute()).map(({ id }) => id));
  }

  /** Null once it has been handled. */
  async delivery(id: string): Promise<Delivery | null> {
    const row = await this.#db
      .selectFrom('deliveries')
      .select(['event', 'payload'])
      .where('id', '=', id)
      .executeTakeFirst();
    return row?.payload ? { id, event: row.event, payload: row.payload } : null;
  }

  async hasDelivery(id: string): Promise<boolean> {
    return (await this.#db.selectFrom('deliveries').select('id').where('id', '=', id).executeTakeFirst()) !== undefined;
  }

  /** Those that no worker has handled yet. */
  async unhandledDeliveries(): Promise<string[]> {
    const query = this.#db.selectFrom('deliveries').select('id').where('payload', 'is not', null);
    return (await query.execute()).map(({ id }) => id);
  }

  async finishDelivery(id: string): Promise<void> {
    await this.#db.updateTable('deliveries').set({ payload: null }).where('id', '=', id).execute();
  }

  async hasRequest(key: string): Promise<boolean> {
    return (await this.#db.selectFrom('requests').select('id').where('key', '=', key).executeTakeFirst()) !== undefined;
  }

  /** False when a request with this key was made before. */
  async addRequest(request: { key: string; repositoryId: string; thread: string; payload: unknown }): Promise<boolean> {
    const { key, repositoryId, thread, payload } = request;
    const values = { key, repository_id: repositoryId, thread, payload: JSON.stringify(payload) };
    const insert = this.#db
      .insertInto('requests')
      .values(values)
      .onConflict((c) => c.doNothing());
    return (await insert.returning('id').executeTakeFirst()) !== undefined;
  }

  /** Oldest first. */
  async pendingRequests(thread: string): Promise<StoredRequest[]> {
    const rows = await this.#db
      .selectFrom('requests')
      .select(['id', 'payload'])
      .where('thread', '=', thread)
      .where('handled_at', 'is', null)
      .orderBy('id')
      .execute();
    return rows.map(({ id, payload }) => ({ id, payload: JSON.parse(payload) }));
  }

  /** False when it was finished before, by a worker that has since lost the thread. */
  async finishRequest(id: number): Promise<boolean> {
    const update = this.#db.updateTable('requests').set({ handled_at: sql`now()`, payload: 'null' });
    const { numUpdatedRows } = await update.where('id', '=', id).where('handled_at', 'is', null).executeTakeFirst();
    return numUpdatedRows > 0;
  }

  /** Makes other transactions wait, until this one ends, before they look at the thread. */
  async lockThread(thread: string): Promise<void> {
    await sql`select pg_advisory_xact_lock(hashtext(${thread}))`.execute(this.#db);
  }
}
