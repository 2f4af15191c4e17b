import { sql } from 'kysely';
import type { Database } from './tables.ts';

export interface Session {
  /** The hash of the secret in the cookie. The secret itself is never stored. */
  readonly digest: string;
  /** Null for the operator. */
  readonly login: string | null;
  /** The hash of the admin token with which the operator signed in. */
  readonly tokenDigest: string | null;
  readonly repositoryIds: readonly string[];
}

export interface StoredSession extends Session {
  /** How long ago GitHub last confirmed the repositories. */
  readonly uncheckedSeconds: number;
}

/** Dashboard sessions. All times come from the database's clock, so that servers agree on them. */
export class Sessions {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async open({ digest, login, tokenDigest, repositoryIds }: Session, seconds: number): Promise<void> {
    const expiry = sql<Date>`now() + make_interval(secs => ${seconds})`;
    await this.#db
      .insertInto('sessions')
      .values({ digest, login, token_digest: tokenDigest, repository_ids: [...repositoryIds], expires_at: expiry })
      .execute();
  }

  /** Null once it has expired or was closed. */
  async find(digest: string): Promise<StoredSession | null> {
    const session = await this.#db
      .selectFrom('sessions')
      .select(['digest', 'login', 'token_digest as tokenDigest', 'repository_ids as repositoryIds'])
      .select(sql<number>`extract(epoch from now() - checked_at)::float8`.as('uncheckedSeconds'))
      .where('digest', '=', digest)
      .where('expires_at', '>', sql<Date>`now()`)
      .executeTakeFirst();
    return session ?? null;
  }

  /** Records that GitHub has just confirmed access to these repositories, and no others. */
  async confirm(digest: string, repositoryIds: readonly string[]): Promise<void> {
    await this.#db
      .updateTable('sessions')
      .set({ repository_ids: [...repositoryIds], checked_at: sql`now()` })
      .where('digest', '=', digest)
      .execute();
  }

  async withdraw(digest: string, repositoryId: string): Promise<void> {
    await this.#db
      .updateTable('sessions')
      .set({ repository_ids: sql`array_remove(repository_ids, ${repositoryId})` })
      .where('digest', '=', digest)
      .execute();
  }

  async close(digest: string): Promise<void> {
    await this.#db.deleteFrom('sessions').where('digest', '=', digest).execute();
  }

  /** Deletes the expired sessions. */
  async tidy(): Promise<void> {
    await this.#db.deleteFrom('sessions').where('expires_at', '<=', sql<Date>`now()`).execute();
  }
}
