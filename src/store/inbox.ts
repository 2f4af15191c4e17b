import { type InsertQueryBuilder, sql } from 'kysely';
import type { Database, Tables } from './tables.ts';

const CHECKED_UNTIL = 'deliveries-checked-until';
const STOP_PREFIX = 'stop:';

export interface Delivery {
  readonly id: string;
  readonly event: string;
  readonly payload: string;
}

interface StoredRequest {
  readonly id: number;
  readonly payload: unknown;
}

/** When someone asked or said to stop. */
export interface Moment {
  /** By GitHub's clock, to the second. Null where GitHub gives no time. */
  readonly at: string | null;
  readonly receivedAt: Date;
}

/** Stores received webhooks, and the requests that were made from them and wait in a thread. */
export class Inbox {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** The statement that stores the deliveries, not yet run. It returns the ids of those that were not already stored. */
  insertDeliveries(deliveries: readonly Delivery[]): InsertQueryBuilder<Tables, 'deliveries', { id: string }> {
    // Rows are sorted, so that two statements with the same deliveries cannot deadlock.
    const rows = deliveries.toSorted((a, b) => a.id.localeCompare(b.id));
    return this.#db
      .insertInto('deliveries')
      .values(rows)
      .onConflict((c) => c.doNothing())
      .returning('id');
  }

  /** Returns null once the delivery has been handled. */
  async delivery(id: string): Promise<(Delivery & { receivedAt: Date }) | null> {
    const row = await this.#db
      .selectFrom('deliveries')
      .select(['event', 'payload', 'received_at'])
      .where('id', '=', id)
      .executeTakeFirst();
    return row?.payload ? { id, event: row.event, payload: row.payload, receivedAt: row.received_at } : null;
  }

  async hasDelivery(id: string): Promise<boolean> {
    return (await this.#db.selectFrom('deliveries').select('id').where('id', '=', id).executeTakeFirst()) !== undefined;
  }

  /** Returns the ids of the deliveries that no worker has handled yet. */
  async unhandledDeliveries(): Promise<string[]> {
    const query = this.#db.selectFrom('deliveries').select('id').where('payload', 'is not', null);
    return (await query.execute()).map(({ id }) => id);
  }

  async finishDelivery(id: string): Promise<void> {
    await this.#db.updateTable('deliveries').set({ payload: null }).where('id', '=', id).execute();
  }

  /** Returns the ISO time up to which GitHub's delivery log has been searched for missed webhooks. */
  async deliveriesCheckedUntil(): Promise<string | undefined> {
    const query = this.#db.selectFrom('controls').select('value').where('name', '=', CHECKED_UNTIL);
    return (await query.executeTakeFirst())?.value;
  }

  async setDeliveriesCheckedUntil(value: string): Promise<void> {
    const insert = this.#db.insertInto('controls').values({ name: CHECKED_UNTIL, value });
    await insert.onConflict((c) => c.column('name').doUpdateSet({ value })).execute();
  }

  async hasRequest(key: string): Promise<boolean> {
    return (await this.#db.selectFrom('requests').select('id').where('key', '=', key).executeTakeFirst()) !== undefined;
  }

  /** Returns false if a request with this key already exists. */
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

  /** Returns false if another worker has already finished the request. */
  async finishRequest(id: number): Promise<boolean> {
    const update = this.#db.updateTable('requests').set({ handled_at: sql`now()`, payload: 'null' });
    const { numUpdatedRows } = await update.where('id', '=', id).where('handled_at', 'is', null).executeTakeFirst();
    return numUpdatedRows > 0;
  }

  /** Keeps the latest stop on an issue or a pull request, as a request that is already handled. */
  async setStop(repositoryId: string, subject: string, { at, receivedAt }: Moment): Promise<void> {
    const stop = { payload: JSON.stringify(at), handled_at: receivedAt };
    await this.#db
      .insertInto('requests')
      .values({ key: STOP_PREFIX + subject, repository_id: repositoryId, thread: subject, ...stop })
      .onConflict((c) => c.column('key').doUpdateSet(stop).where('requests.handled_at', '<', receivedAt))
      .execute();
  }

  async lastStop(subject: string): Promise<Moment | null> {
    const query = this.#db.selectFrom('requests').select(['payload', 'handled_at']);
    const row = await query.where('key', '=', STOP_PREFIX + subject).executeTakeFirst();
    return row?.handled_at ? { at: JSON.parse(row.payload), receivedAt: row.handled_at } : null;
  }

  /** Locks the thread against other transactions until this one ends. */
  async lockThread(thread: string): Promise<void> {
    await sql`select pg_advisory_xact_lock(hashtext(${thread}))`.execute(this.#db);
  }
}
