import { type Expression, type SqlBool, sql } from 'kysely';
import { isRule, type Lesson, lessonSchema, type StoredLesson } from '../features/learning/lessons/lesson.ts';
import { readRecord, type Warn } from './records.ts';
import type { Database } from './tables.ts';

type Vector = ReadonlyMap<string, number>;

export interface LessonEntry {
  readonly lesson: Lesson;
  /** What it is found by. */
  readonly terms: readonly string[];
  /** Names the comment that taught it, and the installation that the comment came through. */
  readonly request?: { readonly key: string; readonly accountId: string } | undefined;
}

export interface LessonSearch {
  readonly terms: Vector;
  /** What the weights of the shared terms must add up to. */
  readonly atLeast: number;
  readonly before: Date | null;
  readonly limit: number;
}

interface Row {
  readonly id: number;
  readonly record: string;
}

/** A row is one version of a lesson, which stood from `since` to `until`. So a replay can see them as they were. */
export class Lessons {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Call it first in every transaction that writes. The repository's other writers wait until that ends. */
  async lock(repositoryId: string): Promise<void> {
    await sql`select pg_advisory_xact_lock(hashtext('lessons'), hashtext(${repositoryId}))`.execute(this.#db);
  }

  /** Gives its id. */
  async add(repositoryId: string, entry: LessonEntry): Promise<number> {
    const id = (await this.lastId(repositoryId)) + 1;
    await this.#insert(repositoryId, id, entry);
    return id;
  }

  /** Does nothing to a lesson that has been retired meanwhile. */
  async revise(repositoryId: string, id: number, entry: LessonEntry): Promise<void> {
    if (await this.retire(repositoryId, id)) await this.#insert(repositoryId, id, entry);
  }

  /** False when no such lesson stands. */
  async retire(repositoryId: string, id: number): Promise<boolean> {
    const { rows } = await sql`update lessons set until = now()
      where repository_id = ${repositoryId} and id = ${id} and until is null returning 1`.execute(this.#db);
    return rows.length > 0;
  }

  /** Retires the distilled lessons past that many: the weakest, and of those the oldest. */
  async trim(repositoryId: string, limit: number): Promise<void> {
    await sql`update lessons set until = now() where position in (
      select position from lessons where repository_id = ${repositoryId} and until is null and not is_rule
      order by strength desc, position desc offset ${limit})`.execute(this.#db);
  }

  /** Zero before the first. */
  async lastId(repositoryId: string): Promise<number> {
    const { rows } = await sql<{ id: number | null }>`
      select max(id) as id from lessons where repository_id = ${repositoryId}`.execute(this.#db);
    return rows[0]?.id ?? 0;
  }

  /** The id of the rule that a request taught, even if it has been forgotten since. */
  async taughtBy(repositoryId: string, request: string): Promise<number | null> {
    const { rows } = await sql<{ id: number }>`
      select id from lessons where repository_id = ${repositoryId} and request = ${request} limit 1`.execute(this.#db);
    return rows[0]?.id ?? null;
  }

  /** Null when no such lesson stands. */
  async get(repositoryId: string, id: number, warn: Warn): Promise<StoredLesson | null> {
    const [lesson = null] = await this.#list(repositoryId, sql`id = ${id} and ${standing(null)}`, warn);
    return lesson;
  }

  /** Rules first, and the newest first. */
  all(repositoryId: string, warn: Warn): Promise<StoredLesson[]> {
    return this.#list(repositoryId, standing(null), warn);
  }

  /** The newest first. */
  rules(repositoryId: string, before: Date | null, warn: Warn): Promise<StoredLesson[]> {
    return this.#list(repositoryId, sql`is_rule and ${standing(before)}`, warn);
  }

  /** Distilled lessons, best first. A term that few of them have counts for more, and so does a strong lesson. */
  async search(repositoryId: string, search: LessonSearch, warn: Warn): Promise<StoredLesson[]> {
    const { terms, atLeast, before, limit } = search;
    const { rows } = await sql<Row>`
      with hits as (
        select position, strength, weight, count(*) over (partition by term) as holders
        from lessons cross join unnest(terms) as term
        join unnest(${[...terms.keys()]}::text[], ${[...terms.values()]}::real[]) as given(term, weight) using (term)
        where repository_id = ${repositoryId} and not is_rule and ${standing(before)}
      ), best as (
        select position, sum(weight / ln(2 + holders)) * (1 + ln(strength) / 4) as score
        from hits group by position, strength having sum(weight) >= ${atLeast}
        order by score desc, position desc limit ${limit}
      )
      select id, record from best join lessons using (position) order by score desc, position desc`.execute(this.#db);
    return toLessons(rows, warn);
  }

  async #list(repositoryId: string, where: Expression<SqlBool>, warn: Warn): Promise<StoredLesson[]> {
    const { rows } = await sql<Row>`select id, record from lessons
      where repository_id = ${repositoryId} and ${where} order by is_rule desc, id desc`.execute(this.#db);
    return toLessons(rows, warn);
  }

  async #insert(repositoryId: string, id: number, { lesson, terms, request }: LessonEntry): Promise<void> {
    await this.#db
      .insertInto('lessons')
      .values({
        repository_id: repositoryId,
        id,
        account_id: request?.accountId ?? null,
        request: request?.key ?? null,
        is_rule: isRule(lesson),
        strength: lesson.strength,
        terms: sql`${terms}::text[]`,
        record: JSON.stringify(lessonSchema.parse(lesson)),
      })
      .execute();
  }
}

function standing(before: Date | null): Expression<SqlBool> {
  const moment = before?.toISOString();
  return moment ? sql`(since < ${moment} and (until is null or until >= ${moment}))` : sql`until is null`;
}

function toLessons(rows: readonly Row[], warn: Warn): StoredLesson[] {
  return rows.flatMap(({ id, record }) => {
    const lesson = readRecord(lessonSchema, record, `lesson ${id}`, warn);
    return lesson ? { id, ...lesson } : [];
  });
}
