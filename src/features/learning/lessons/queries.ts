import { type Expression, type SqlBool, sql } from 'kysely';
import type { Database } from '../../../store/tables.ts';
import { parseRecord, type RepositoryScope, type Warn } from '../context.ts';
import type { Vector } from '../text-index.ts';
import { isRule, type Lesson, lessonSchema, type StoredLesson, searchTermsOf } from './lesson.ts';

/** Identifies the comment that taught a rule, and the installation that delivered it. */
export interface TeachRequest {
  readonly key: string;
  readonly accountId: string;
}

export interface LessonSearch {
  readonly terms: Vector;
  /** The least that the weights of the shared terms must add up to. */
  readonly atLeast: number;
  readonly before: Date | null;
  readonly limit: number;
}

type Row = { readonly id: number; readonly record: string };

/** Runs `edit` in a transaction that holds the lock on the repository's lessons. Every write must go through this. */
export function editLessons<T>(scope: RepositoryScope, edit: (lessons: Lessons) => Promise<T>): Promise<T> {
  return scope.store.transaction(async (store) => {
    await sql`select pg_advisory_xact_lock(hashtext('lessons'), hashtext(${scope.repositoryId}))`.execute(store.db);
    return edit(new Lessons({ ...scope, store }));
  });
}

/** One repository's lessons. A row is one version, valid from `since` to `until`, so a replay can read old versions. */
export class Lessons {
  readonly #db: Database;
  readonly #repositoryId: string;
  readonly #warn: Warn;

  constructor({ store, repositoryId, warn }: RepositoryScope) {
    this.#db = store.db;
    this.#repositoryId = repositoryId;
    this.#warn = warn;
  }

  /** Returns the new lesson's id. */
  async add(lesson: Lesson, request?: TeachRequest): Promise<number> {
    const id = (await this.lastId()) + 1;
    await this.#insert(id, lesson, request);
    return id;
  }

  /** Stores a new version, unless the lesson has been retired. */
  async revise(id: number, lesson: Lesson, request?: TeachRequest): Promise<void> {
    if (await this.retire(id)) await this.#insert(id, lesson, request);
  }

  /** Returns false if there is no current lesson with this id. */
  async retire(id: number): Promise<boolean> {
    const { rows } = await sql`update lessons set until = now()
      where ${this.#validAt(null)} and id = ${id} returning 1`.execute(this.#db);
    return rows.length > 0;
  }

  /** Retires a lesson because a person wants it gone, so that none of its versions is learned again. */
  async delete(id: number): Promise<void> {
    await this.retire(id);
    await this.#setDeleted(id, true);
  }

  /** Stores a new version of a lesson that has no current one. */
  async restore(id: number, lesson: Lesson): Promise<void> {
    await this.#setDeleted(id, false);
    await this.#insert(id, lesson, undefined);
  }

  /** Retires the distilled lessons over the limit: the weakest first, and among those the oldest. */
  async trim(limit: number): Promise<void> {
    await sql`update lessons set until = now() where position in (
      select position from lessons where ${this.#validAt(null)} and not is_rule
      order by strength desc, position desc offset ${limit})`.execute(this.#db);
  }

  /** Returns zero if the repository has never had a lesson. */
  async lastId(): Promise<number> {
    const { rows } = await sql<{ id: number | null }>`
      select max(id) as id from lessons where repository_id = ${this.#repositoryId}`.execute(this.#db);
    return rows[0]?.id ?? 0;
  }

  /** Returns the id of the rule that a request taught, even if it has been forgotten since. */
  async taughtBy({ key }: TeachRequest): Promise<number | null> {
    const { rows } = await sql<{ id: number }>`select id from lessons
      where repository_id = ${this.#repositoryId} and request = ${key} limit 1`.execute(this.#db);
    return rows[0]?.id ?? null;
  }

  async get(id: number): Promise<StoredLesson | null> {
    return (await this.#list(sql`id = ${id} and ${this.#validAt(null)}`))[0] ?? null;
  }

  /** Also finds a lesson that has been retired. */
  async lastVersion(id: number): Promise<StoredLesson | null> {
    const { rows } = await sql<Row>`select id, record from lessons
      where repository_id = ${this.#repositoryId} and id = ${id} order by position desc limit 1`.execute(this.#db);
    return this.#parse(rows)[0] ?? null;
  }

  /** Returns the last version of each lesson that a person deleted, the latest first. */
  async lastDeleted(limit: number): Promise<StoredLesson[]> {
    const { rows } = await sql<Row>`select id, record from lessons where position in (
      select max(position) from lessons where repository_id = ${this.#repositoryId} and is_deleted group by id)
      order by until desc, id desc limit ${limit}`.execute(this.#db);
    return this.#parse(rows);
  }

  /** Returns the wordings that people deleted, those that share the most of these terms first. */
  async deletedTexts(terms: ReadonlySet<string>, limit: number): Promise<string[]> {
    const { rows } = await sql<Row>`select id, record from lessons where position in (
      select max(position) from lessons where repository_id = ${this.#repositoryId} and is_deleted group by id, terms)
      order by (select count(*) from unnest(terms) as term where term = any(${[...terms]}::text[])) desc, until desc
      limit ${limit}`.execute(this.#db);
    return this.#parse(rows).map(({ text }) => text);
  }

  /** Returns the rules and then the distilled lessons, each newest first. */
  all(): Promise<StoredLesson[]> {
    return this.#list(this.#validAt(null));
  }

  /** Returns the newest first. */
  rules(before: Date | null = null): Promise<StoredLesson[]> {
    return this.#list(sql`is_rule and ${this.#validAt(before)}`);
  }

  /** Returns distilled lessons, best first. Rare terms and strong lessons score higher. */
  async search({ terms, atLeast, before, limit }: LessonSearch): Promise<StoredLesson[]> {
    const { rows } = await sql<Row>`
      with hits as (
        select position, strength, weight, count(*) over (partition by term) as frequency
        from lessons cross join unnest(terms) as term
        join unnest(${[...terms.keys()]}::text[], ${[...terms.values()]}::real[]) as given(term, weight) using (term)
        where not is_rule and ${this.#validAt(before)}
      ), best as (
        select position, sum(weight / ln(2 + frequency)) * (1 + ln(strength) / 4) as score
        from hits group by position, strength having sum(weight) >= ${atLeast}
        order by score desc, position desc limit ${limit}
      )
      select id, record from best join lessons using (position) order by score desc, position desc`.execute(this.#db);
    return this.#parse(rows);
  }

  /** Selects this repository's versions that were valid just before the given time. Null means now. */
  #validAt(before: Date | null): Expression<SqlBool> {
    const time = before?.toISOString();
    const isValid = time ? sql`since < ${time} and (until is null or until >= ${time})` : sql`until is null`;
    return sql`repository_id = ${this.#repositoryId} and ${isValid}`;
  }

  async #setDeleted(id: number, isDeleted: boolean): Promise<void> {
    await sql`update lessons set is_deleted = ${isDeleted}
      where repository_id = ${this.#repositoryId} and id = ${id}`.execute(this.#db);
  }

  async #list(where: Expression<SqlBool>): Promise<StoredLesson[]> {
    const query = sql<Row>`select id, record from lessons where ${where} order by is_rule desc, id desc`;
    return this.#parse((await query.execute(this.#db)).rows);
  }

  #parse(rows: readonly Row[]): StoredLesson[] {
    return rows.flatMap(({ id, record }) => {
      const lesson = parseRecord(lessonSchema, record, `lesson ${id}`, this.#warn);
      return lesson ? { id, ...lesson } : [];
    });
  }

  async #insert(id: number, lesson: Lesson, request: TeachRequest | undefined): Promise<void> {
    await sql`insert into lessons (repository_id, id, account_id, request, is_rule, strength, terms, record)
      values (${this.#repositoryId}, ${id}, ${request?.accountId ?? null}, ${request?.key ?? null}, ${isRule(lesson)},
        ${lesson.strength}, ${searchTermsOf(lesson)}::text[], ${JSON.stringify(lessonSchema.parse(lesson))})`.execute(
      this.#db,
    );
  }
}
