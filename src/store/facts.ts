import { sql } from 'kysely';
import type { Facts } from '../features/learning/facts.ts';
import type { Database } from './tables.ts';

/** A fact that is not seen again for this long is dropped. */
const FRESH_MS = 30 * 24 * 3_600_000;
const MAX_OF_A_TYPE = 100;

/** Each repository's facts. Names must be short and free of NUL, since they are keys. */
export class RepositoryFacts {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Adds these, or renews them. */
  async add(repositoryId: string, type: keyof Facts, names: readonly string[], at: Date): Promise<void> {
    // In one order, or two workers could each hold a row that the other waits for.
    await sql`insert into facts select distinct ${repositoryId}::text, ${type}::text, name, ${at.toISOString()}::timestamptz
      from unnest(${names.slice(0, MAX_OF_A_TYPE)}::text[]) as name order by name
      on conflict (repository_id, type, name) do update set seen_at = excluded.seen_at`.execute(this.#db);
    await sql`delete from facts where repository_id = ${repositoryId} and type = ${type} and name not in (
      select name from facts where repository_id = ${repositoryId} and type = ${type} and seen_at > ${staleFrom(at)}
      order by seen_at desc, name limit ${MAX_OF_A_TYPE})`.execute(this.#db);
  }

  /** These are now the only ones of their type. */
  async replace(repositoryId: string, type: keyof Facts, names: readonly string[], at: Date): Promise<void> {
    await this.add(repositoryId, type, names, at);
    await sql`delete from facts where repository_id = ${repositoryId} and type = ${type}
      and name <> all(${names}::text[])`.execute(this.#db);
  }

  /** Those that were last seen by that moment and are still fresh at it, the latest first. */
  async known(repositoryId: string, at: Date): Promise<Facts> {
    const { rows } = await sql<{ type: string; name: string }>`select type, name from facts
      where repository_id = ${repositoryId} and seen_at > ${staleFrom(at)} and seen_at <= ${at.toISOString()}
      order by seen_at desc, name`.execute(this.#db);
    const named = (type: keyof Facts): string[] => rows.filter((row) => row.type === type).map(({ name }) => name);
    return { commands: named('commands'), failing: named('failing'), flaky: named('flaky') };
  }
}

function staleFrom(at: Date): string {
  return new Date(at.getTime() - FRESH_MS).toISOString();
}
