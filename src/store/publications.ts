import type { Database } from './tables.ts';

export interface Publication {
  /** GitHub's id for it. Null until the response to the creating request has arrived. */
  readonly remoteId: string | null;
  /** The hash of what GitHub shows, if that is known. */
  readonly contentHash: string | null;
  /** One worker is creating it, and the others wait until this time. */
  readonly reservedUntil: Date | null;
}

/** Records what has been written to GitHub, so that writing it again costs nothing and makes no duplicate. */
export class Publications {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async get(repositoryId: string, key: string): Promise<Publication | null> {
    const row = await this.#db
      .selectFrom('publications')
      .select(['remote_id as remoteId', 'content_hash as contentHash', 'reserved_until as reservedUntil'])
      .where('repository_id', '=', repositoryId)
      .where('key', '=', key)
      .executeTakeFirst();
    return row ?? null;
  }

  /**
   * If `expected` is given, it writes only while the stored row still equals it (null means no row), so only one of
   * several concurrent callers succeeds. Returns whether it wrote.
   */
  async set(repositoryId: string, key: string, next: Publication, expected?: Publication | null): Promise<boolean> {
    const values = { remote_id: next.remoteId, content_hash: next.contentHash, reserved_until: next.reservedUntil };
    const insert = this.#db.insertInto('publications').values({ repository_id: repositoryId, key, ...values });
    const upsert = insert.onConflict((c) => {
      if (expected === null) return c.doNothing();
      const update = c.columns(['repository_id', 'key']).doUpdateSet(values);
      if (!expected) return update;
      return update
        .where('publications.remote_id', 'is not distinct from', expected.remoteId)
        .where('publications.content_hash', 'is not distinct from', expected.contentHash)
        .where('publications.reserved_until', 'is not distinct from', expected.reservedUntil);
    });
    return (await upsert.returning('key').executeTakeFirst()) !== undefined;
  }
}

export interface OpenHead {
  readonly thread: string;
  readonly sha: string;
  readonly repositoryId: string;
  readonly accountId: string;
}

/** The commits whose checks are shown as queued or in progress, each with the thread that must conclude them. */
export class OpenChecks {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async add({ thread, sha, repositoryId, accountId }: OpenHead): Promise<void> {
    await this.#db
      .insertInto('open_checks')
      .values({ thread, sha, repository_id: repositoryId, account_id: accountId })
      .onConflict((c) => c.doNothing())
      .execute();
  }

  inThread(thread: string): Promise<OpenHead[]> {
    return this.#db
      .selectFrom('open_checks')
      .select(['thread', 'sha', 'repository_id as repositoryId', 'account_id as accountId'])
      .where('thread', '=', thread)
      .execute();
  }

  async remove({ thread, sha }: OpenHead): Promise<void> {
    await this.#db.deleteFrom('open_checks').where('thread', '=', thread).where('sha', '=', sha).execute();
  }
}
