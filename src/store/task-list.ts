import { type Expression, type SqlBool, sql } from 'kysely';
import type { Kind } from '../core/task/routes.ts';
import type { State, Status } from '../core/task/state.ts';
import { parseState } from './stored-state.ts';
import type { Database } from './tables.ts';
import { type SearchTerm, searchTerms } from './task-search.ts';
import { REPLAY_PREFIX } from './tasks.ts';

/** Null means every repository. */
export type RepositoryIds = readonly string[] | null;

export interface TaskFilter {
  readonly repositoryIds: RepositoryIds;
  readonly thread?: string | undefined;
  readonly status?: Status | undefined;
  readonly kind?: Kind | undefined;
  readonly proof?: 'proven' | 'unproven' | undefined;
  /** Words in any order and letter case, as `searchTerms` reads them. */
  readonly text?: string | undefined;
}

export interface ListedTask {
  readonly id: string;
  readonly repositoryId: string;
  readonly title: string;
  readonly origin: unknown;
  readonly state: State;
  readonly createdAt: Date;
  /** Null when some call's price is not known. */
  readonly usd: number | null;
  readonly tokens: number;
}

export interface Activity {
  readonly repositoryId: string;
  readonly tasks: number;
  readonly running: number;
  readonly queued: number;
  readonly waiting: number;
  readonly lastAt: Date;
}

type Row = Omit<ListedTask, 'origin' | 'state'> & Record<'origin' | 'state', string> & { status: Status };

/** The escapes of NUL and of lone surrogates, on which PostgreSQL's JSON operators fail. */
const UNREADABLE_ESCAPE = String.raw`\\u(0000|d[89a-f]..)`;

/** A task whose run was interrupted, as by a pause, is stored as running. Until a worker has it again, it is queued. */
const SHOWN_STATUS = sql<Status>`(case when status = 'running' and lease is null then 'queued' else status end)`;

const SPEND = sql`(case when count(usd) = count(model) then coalesce(sum(usd), 0) end)::float8 as usd,
  coalesce(sum(input_tokens + output_tokens), 0)::float8 as tokens`;

/** Searches and counts tasks for the dashboard. */
export class TaskList {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** The newest first. */
  async find(filter: TaskFilter, { offset, limit }: Record<'offset' | 'limit', number>): Promise<ListedTask[]> {
    const { repositoryIds, thread, status } = filter;
    // `offset 0` keeps the planner from reading documents before it sorts, so it reads only until the page is full.
    const { rows } = await sql<Row>`
      select id, repository_id as "repositoryId", ${jsonField('brief', 'title')} as title, origin, state,
        ${SHOWN_STATUS} as status, created_at as "createdAt", usd, tokens
      from (
        select * from (
          select * from tasks
          where ${inRepositories(repositoryIds)} and ${equals(sql`thread`, thread)} and ${equals(SHOWN_STATUS, status)}
          order by position desc offset 0
        ) as newest where ${documentsMatch(filter)} order by position desc offset ${offset} limit ${limit}
      ) as page, lateral (select ${SPEND} from charges where task_id = page.id) as spend
      order by position desc`.execute(this.#db);
    return rows.map(({ status, ...row }) => ({
      ...row,
      origin: JSON.parse(row.origin),
      state: { ...parseState(row.state), status },
    }));
  }

  /** A repository without a task is left out. */
  async activity(repositoryIds: RepositoryIds): Promise<Activity[]> {
    const { rows } = await sql<Activity>`
      select repository_id as "repositoryId", count(*)::integer as tasks, max(updated_at) as "lastAt",
        count(*) filter (where ${SHOWN_STATUS} = 'running')::integer as running,
        count(*) filter (where ${SHOWN_STATUS} = 'queued')::integer as queued,
        count(*) filter (where status = 'waiting')::integer as waiting
      from tasks where ${inRepositories(repositoryIds)} group by repository_id`.execute(this.#db);
    return rows;
  }

  /** Since midnight in UTC. */
  async spentToday(repositoryIds: RepositoryIds): Promise<Pick<ListedTask, 'usd' | 'tokens'>> {
    // The query goes through the tasks that were active today, since charges have no index on time alone.
    const { rows } = await sql<Pick<ListedTask, 'usd' | 'tokens'>>`select ${SPEND} from charges
      where at >= date_trunc('day', now(), 'UTC') and task_id in (
        select id from tasks
        where ${inRepositories(repositoryIds)} and (status = 'running' or updated_at >= date_trunc('day', now(), 'UTC'))
      )`.execute(this.#db);
    return rows[0] ?? { usd: 0, tokens: 0 };
  }
}

/** Replayed tasks are left out. */
export function inRepositories(ids: RepositoryIds): Expression<SqlBool> {
  return ids ? sql`repository_id = any(${ids}::text[])` : sql`not starts_with(repository_id, ${REPLAY_PREFIX})`;
}

function equals(column: Expression<unknown>, value: string | undefined): Expression<SqlBool> {
  return value === undefined ? sql`true` : sql`${column} = ${value}`;
}

function documentsMatch({ kind, proof, text }: TaskFilter): Expression<SqlBool> {
  const conditions = [
    kind && jsonEquals('state', ['kind'], kind),
    proof && jsonEquals('state', ['candidate', 'evidence', 'proof', 'status'], proof),
    proof === 'proven' && sql`status not in ('failed', 'cancelled')`,
    ...searchTerms(text ?? '').map(matches),
  ];
  return sql`${sql.join([sql`true`, ...conditions.filter(Boolean)], sql` and `)}`;
}

function matches(term: SearchTerm): Expression<SqlBool> {
  const title = sql`lower(${jsonField('brief', 'title')})`;
  const inRepository = (condition: Expression<SqlBool>): Expression<SqlBool> =>
    sql`repository_id in (select repository_id from repositories where ${condition})`;
  switch (term.type) {
    case 'word': {
      const { word } = term;
      return sql`(id = lower(${word}) or ${inRepository(sql`strpos(lower(name), lower(${word})) > 0`)}
        or strpos(${title}, lower(${word})) > 0 or ${/^\d{1,9}$/.test(word) ? hasNumber(Number(word)) : sql`false`})`;
    }
    case 'number':
      return sql`(${hasNumber(term.number)} or ${title} ~ ${`#${term.number}(?![0-9])`})`;
    case 'reference':
      return sql`(${inRepository(sql`lower(name) = lower(${term.repository})`)} and ${hasNumber(term.number)}
        or strpos(${title}, lower(${term.word})) > 0)`;
  }
}

function hasNumber(number: number): Expression<SqlBool> {
  return sql`(${jsonEquals('origin', ['number'], number)} or ${jsonEquals('state', ['delivery', 'pull', 'number'], number)})`;
}

/** A substring search comes first, so that most documents need not be parsed. */
export function jsonEquals(column: string, path: readonly string[], value: string | number): Expression<SqlBool> {
  const serialized = `"${path.at(-1)}":${JSON.stringify(value)}`;
  return sql`case when strpos(${sql.ref(column)}, ${serialized}) > 0 then ${jsonField(column, ...path)} = ${String(value)} end`;
}

export function jsonField(column: string, ...path: string[]): Expression<string | null> {
  return sql`(regexp_replace(${sql.ref(column)}, ${UNREADABLE_ESCAPE}, ${String.raw`\\ufffd`}, 'g')::json #>> ${path}::text[])`;
}
