import { type RawBuilder, sql } from 'kysely';
import { checkSchema } from '../core/task/routes.ts';
import type { Database } from './tables.ts';
import { REPLAY_PREFIX } from './tasks.ts';

const PAGE_ROWS = 200;

/** The person who performed an action. */
export interface Actor {
  /** A GitHub login, or `operator`. */
  readonly name: string;
  readonly isOperator: boolean;
}

/** Something that a person did. */
export interface AuditEntry {
  readonly actor: Actor;
  readonly action:
    | 'sign-in'
    | 'sign-out'
    | 'request'
    | 'stop'
    | 'add-lesson'
    | 'edit-lesson'
    | 'delete-lesson'
    | 'restore-lesson'
    | 'promote-specialist'
    | 'archive-specialist'
    | 'pause'
    | 'resume';
  /** An entry without a repository is shown only to the operator. */
  readonly repositoryId?: string;
  readonly taskId?: string;
  readonly details?: Readonly<Record<string, string | number | null>>;
}

/** An entry as it is stored. */
export interface Action extends Omit<AuditEntry, 'actor'> {
  /** Null when no person asked, as for the repair of a failed CI run. */
  readonly actor: Actor | null;
  readonly via: 'github' | 'dashboard' | 'api';
  /** A second action with the same key is not stored. */
  readonly key?: string;
}

/** One row of any of the tables that the audit export reads. */
export interface AuditRecord {
  /** Records with the same time are ordered by this name. */
  readonly source: 'action' | 'begin' | 'charge' | 'event' | 'finish';
  /** Unique within its source. */
  readonly id: number;
  /** ISO 8601 in UTC, to the microsecond. */
  readonly at: string;
  readonly repositoryId: string | null;
  readonly repository: string | null;
  readonly taskId: string | null;
  readonly actor: string | null;
  readonly type: string;
  readonly data: unknown;
}

export interface AuditScope {
  /** Null selects all repositories, and also the records that belong to none. */
  readonly repositoryIds: readonly string[] | null;
  readonly from: Date | null;
  /** This bound is exclusive. */
  readonly to: Date | null;
}

/** Each selects `id, at, repository_id, task_id, actor, type, data`. JSON is concatenated as text: see `Tables`. */
const SOURCES: Record<AuditRecord['source'], RawBuilder<unknown>> = {
  action: sql`select id, at, repository_id, task_id, actor, type,
    '{"via":"' || via || '","details":' || data || '}' from actions`,
  begin: sql`select position, created_at, repository_id, id, null, 'task-created',
    '{"origin":' || origin || ',"brief":' || brief || '}' from tasks`,
  charge: sql`select id, at, repository_id, task_id, null, 'spend',
    json_build_object('stage', stage, 'model', model, 'input_tokens', input_tokens,
      'cached_tokens', cached_tokens, 'output_tokens', output_tokens, 'usd', usd)::text
    from charges where model is not null`,
  event: sql`select events.id, at, repository_id, task_id, null, type,
    '{"event":' || data || ',"settings":'
      || case when stage in (${sql.join(checkSchema.options)}) then settings else 'null' end || '}'
    from events join tasks on tasks.id = task_id`,
  finish: sql`select position, ended_at, repository_id, task_id, null, 'task-ended',
    json_build_object('status', status, 'kind', kind, 'proven', is_proven, 'attempts', attempts,
      'pull', pull, 'tokens', tokens, 'usd', usd)::text
    from trajectories`,
};

type Row = Omit<AuditRecord, 'data'> & { readonly data: string };

/** Records people's actions, and merges them with what tasks did into one audit trail. */
export class Audit {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async add({ key, actor, via, action, repositoryId, taskId, details = {} }: Action): Promise<void> {
    const subject = { repository_id: repositoryId, task_id: taskId };
    await this.#db
      .insertInto('actions')
      .values({ ...subject, key, actor: actor && nameOf(actor), via, type: action, data: JSON.stringify(details) })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }

  async has(key: string): Promise<boolean> {
    return (await this.#db.selectFrom('actions').select('id').where('key', '=', key).executeTakeFirst()) !== undefined;
  }

  /** Yields pages, oldest first. No connection is held between pages, so a slow reader blocks nobody. */
  async *trail(scope: AuditScope): AsyncIterable<AuditRecord[]> {
    for (let rows = await this.#page(scope); rows.length > 0; rows = await this.#page(scope, rows.at(-1))) {
      yield rows.map((row) => ({ ...row, data: JSON.parse(row.data) }));
    }
  }

  async #page({ repositoryIds, from, to }: AuditScope, last?: Row): Promise<Row[]> {
    const start = sql`${last?.at ?? from?.toISOString() ?? '-infinity'}::text::timestamptz`;
    const end = sql`${to?.toISOString() ?? 'infinity'}::text::timestamptz`;
    const isInScope = repositoryIds
      ? sql`repository_id = any(${[...repositoryIds]}::text[])`
      : sql`not starts_with(coalesce(repository_id, ''), ${REPLAY_PREFIX})`;
    const heads = Object.entries(SOURCES).map(
      ([source, rows]) => sql`(
        select ${sql.lit(source)} as source, *
        from (${rows}) as rows (id, at, repository_id, task_id, actor, type, data)
        where at >= ${start} and at < ${end} and ${isInScope}
          and (at > ${start} or (${sql.lit(source)}::text, id) > (${last?.source ?? ''}, ${last?.id ?? 0}))
        order by at, id limit ${sql.lit(PAGE_ROWS)})`,
    );
    const { rows } = await sql<Row>`
      select source, id, to_char(at at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"') as at,
        repository_id as "repositoryId", name as repository, task_id as "taskId", actor, type, data
      from (${sql.join(heads, sql` union all `)}) as heads left join repositories using (repository_id)
      order by heads.at, source, id limit ${sql.lit(PAGE_ROWS)}`.execute(this.#db);
    return rows;
  }
}

/** Logins get a prefix, since someone's GitHub login may be `operator`. */
function nameOf({ name, isOperator }: Actor): string {
  return isOperator ? 'operator' : `github:${name}`;
}
