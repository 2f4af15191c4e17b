import { sql } from 'kysely';
import type { Database } from './tables.ts';

/** Of the tasks that have a term, only the latest are looked at. That bounds a search, however many there are. */
const POSTINGS_PER_TERM = 200;
/** Every task has this one, so its count is theirs. */
const EVERY_TASK = '';

/** Terms, each with its weight. */
export type Vector = ReadonlyMap<string, number>;

/** An inverted index of one repository's trajectories, by position. */
export class TextIndex {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Call it in the transaction that adds the trajectory. */
  async add(repositoryId: string, position: number, vector: Vector): Promise<void> {
    const terms = [...vector.keys()];
    await sql`insert into postings select ${repositoryId}, term, ${position}, weight
      from unnest(${terms}::text[], ${[...vector.values()]}::real[]) as given(term, weight)`.execute(this.#db);
    // In one order, or two workers could each hold a row that the other waits for.
    await sql`insert into term_counts select ${repositoryId}, term, 1
      from unnest(${[EVERY_TASK, ...terms]}::text[]) as term order by term
      on conflict (repository_id, term) do update set count = term_counts.count + 1`.execute(this.#db);
  }

  /** How many tasks there are, and how many have each term. A term that none has is left out. */
  async counts(
    repositoryId: string,
    terms: readonly string[],
  ): Promise<{ tasks: number; byTerm: Map<string, number> }> {
    const { rows } = await sql<{ term: string; count: number }>`select term, count from term_counts
      where repository_id = ${repositoryId} and term = any(${[EVERY_TASK, ...terms]}::text[])`.execute(this.#db);
    const byTerm = new Map(rows.map(({ term, count }) => [term, count]));
    const tasks = byTerm.get(EVERY_TASK) ?? 0;
    byTerm.delete(EVERY_TASK);
    return { tasks, byTerm };
  }

  /**
   * The positions whose vectors have the largest dot product with this one, best first. One that shares only `weak`
   * terms is left out.
   */
  async search(
    repositoryId: string,
    vector: Vector,
    before: Date | null,
    limit: number,
    weak: readonly string[] = [],
  ): Promise<Map<number, number>> {
    const cutOff = before
      ? sql`and position <= (select max(position) from trajectories
          where repository_id = ${repositoryId} and ended_at < ${before.toISOString()})`
      : sql``;
    const { rows } = await sql<{ position: number; score: number }>`
      select found.position, sum(found.weight * given.weight)::float8 as score
      from unnest(${[...vector.keys()]}::text[], ${[...vector.values()]}::real[]) as given(term, weight)
      cross join lateral (
        select position, weight from postings where repository_id = ${repositoryId} and term = given.term ${cutOff}
        order by position desc limit ${sql.lit(POSTINGS_PER_TERM)}
      ) as found
      group by found.position having bool_or(given.term <> all(${weak}::text[]))
      order by score desc, found.position desc limit ${limit}`.execute(this.#db);
    return new Map(rows.map(({ position, score }) => [position, score]));
  }
}
