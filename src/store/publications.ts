import type { Database } from './tables.ts';

export interface Publication {
  /** Null from just before the write that creates it until that write's answer has come. */
  readonly remoteId: string | null;
  /** A hash of what was last written. While there is no id yet, the time until which its creator is left alone. */
  readonly digest: string | null;
}

/** What has been written to a host, so that writing it again costs nothing and makes no duplicate. */
export class Publications {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async get(repositoryId: string, key: string): Promise<Publication | null> {
    const row = await this.#db
      .selectFrom('publications')
      .select(['remote_id as remoteId', 'digest'])
      .where('repository_id', '=', repositoryId)
      .where('key', '=', key)
      .executeTakeFirst();
    return row ?? null;
  }

  /** The keys that start with the prefix and have this digest. */
  async keys(repositoryId: string, prefix: string, digest: string): Promise<string[]> {
    const query = this.#db.selectFrom('publications').select('key').where('repository_id', '=', repositoryId);
    const rows = await query.where('key', '^@', prefix).where('digest', '=', digest).execute();
    return rows.map(({ key }) => key);
  }

  async set(repositoryId: string, key: string, { remoteId, digest }: Publication): Promise<void> {
    await this.#db
      .insertInto('publications')
      .values({ repository_id: repositoryId, key, remote_id: remoteId, digest })
      .onConflict((c) => c.columns(['repository_id', 'key']).doUpdateSet({ remote_id: remoteId, digest }))
      .execute();
  }

  /** Like `set`, but only if what is stored is still what was seen. Of several who try at once, one succeeds. */
  async swap(repositoryId: string, key: string, seen: Publication | null, next: Publication): Promise<boolean> {
    const values = { remote_id: next.remoteId, digest: next.digest };
    const row = await this.#db
      .insertInto('publications')
      .values({ repository_id: repositoryId, key, ...values })
      .onConflict((c) =>
        seen
          ? c
              .columns(['repository_id', 'key'])
              .doUpdateSet(values)
              .where('publications.remote_id', 'is not distinct from', seen.remoteId)
              .where('publications.digest', 'is not distinct from', seen.digest)
          : c.doNothing(),
      )
      .returning('key')
      .executeTakeFirst();
    return row !== undefined;
  }
}
