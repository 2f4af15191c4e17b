import { type Expression, sql } from 'kysely';
import type { Figures } from '../core/task/figures.ts';
import { kindSchema, startsFromRed } from '../core/task/routes.ts';
import type { Database } from './tables.ts';
import { REPLAY_PREFIX } from './tasks.ts';

/** One repository, several (null means all) or one installation. */
type Owner =
  | { readonly repositoryId: string }
  | { readonly repositoryIds: readonly string[] | null }
  | { readonly accountId: string };

/** The tasks that ended, and the other calls that were made, from `from` on and before `until`. */
export type Scope = Owner & {
  readonly from?: Date;
  readonly until?: Date;
};

const GROUPS = {
  kind: sql`kind`,
  model: sql`model`,
  specialist: sql`specialist`,
  repository: sql`repository_id`,
  /** A week's key is the date of its Monday, in UTC. */
  week: sql`to_char(date_trunc('week', counted_at at time zone 'UTC'), 'YYYY-MM-DD')`,
};

export type Grouping = keyof typeof GROUPS;

export interface Group extends Figures {
  /** Null for the tasks that had no kind yet, no model or no specialist. */
  readonly key: string | null;
}

type Totals = Omit<Group, 'provenShare' | 'mergeRate' | 'usdPerMerged'>;

const TOTALS = sql`
  count(*) filter (where not is_follow_up)::integer as tasks,
  count(*) filter (where is_follow_up)::integer as "followUps",
  count(*) filter (where is_provable)::integer as provable,
  count(*) filter (where is_provable and is_proven)::integer as proven,
  count(opened)::integer as opened,
  count(*) filter (where outcome in ('merged', 'edited'))::integer as merged,
  count(*) filter (where outcome = 'edited')::integer as edited,
  count(*) filter (where outcome = 'closed')::integer as closed,
  (avg(attempts) filter (where not is_follow_up and attempts > 0))::float8 as attempts,
  percentile_cont(0.5) within group (order by extract(epoch from ended_at - started_at)::float8 / 60)
    filter (where opened is not null) as "minutesToPull",
  (case when count(usd) = count(*) then coalesce(sum(usd), 0) end)::float8 as usd,
  coalesce(sum(tokens), 0)::float8 as tokens`;

/**
 * Computes merge rates, times and costs from ended tasks. A merge counts with its task, so the figures of an earlier
 * week can still change. Costs also cover open tasks and learning, but not replays.
 */
export class Value {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async whole(scope: Scope): Promise<Figures> {
    const { rows } = await sql<Omit<Totals, 'key'>>`select ${TOTALS} from ${countedRows(scope)}`.execute(this.#db);
    if (!rows[0]) throw new Error('An aggregate query returned no row.');
    return withRates(rows[0]);
  }

  /** In the order of their keys. A group without a task or a cost is left out. */
  async by(grouping: Grouping, scope: Scope): Promise<Group[]> {
    const { rows } = await sql<Totals>`select ${GROUPS[grouping]} as key, ${TOTALS}
      from ${countedRows(scope)} group by 1 order by 1`.execute(this.#db);
    return rows.map((row) => ({ key: row.key, ...withRates(row) }));
  }
}

/**
 * A row for each trajectory. A follow-up takes the kind, model, specialist and date of the task before it in its
 * thread, so that a pull request's whole cost is in the same group as its merge. A retry delivers the same pull request
 * again, which counts with the task that opened it.
 *
 * There is also a row for each call that no trajectory includes, because its task is still open or learning made it
 * afterwards. Such a row has only a cost and a date, and is neither a task nor a follow-up.
 */
function countedRows(scope: Scope): Expression<unknown> {
  const inherited = (column: string): Expression<unknown> =>
    sql`case when series > 0 then first_value(${sql.ref(column)}) over series else ${sql.ref(column)} end`;
  return sql`(
    with threaded as (
      select own.position, own.repository_id, kind, model, specialist, is_follow_up, is_proven, attempts, usd, tokens,
        started_at, ended_at, coalesce(thread, task_id) as thread,
        kind = any(${kindSchema.options.filter(startsFromRed)}::text[]) and own.status = 'succeeded' as is_provable,
        case when not is_follow_up
          and row_number() over (partition by own.repository_id, pull, is_follow_up order by own.position) = 1
          then pull end as opened,
        count(*) filter (where not is_follow_up)
          over (partition by own.repository_id, coalesce(thread, task_id) order by own.position) as series
      from trajectories as own left join tasks on tasks.id = own.task_id where ${ownedBy(scope)}
    ), attributed as (
      select threaded.repository_id, is_follow_up, is_provable, is_proven, attempts, usd, tokens, started_at, ended_at,
        opened, outcome, ${inherited('kind')} as kind, ${inherited('model')} as model,
        ${inherited('specialist')} as specialist, ${inherited('ended_at')} as counted_at
      from threaded left join fates on fates.repository_id = threaded.repository_id and fates.pull = opened
      window series as (partition by threaded.repository_id, thread, series order by position)
    ), other_calls as (
      select own.repository_id, null::boolean, false, false, 0, own.usd, input_tokens + output_tokens, at, at,
        null::integer, null, kind, ended.model, specialist, at
      from charges as own left join trajectories as ended using (task_id)
      where ${ownedBy(scope)} and own.model is not null and not starts_with(own.repository_id, ${REPLAY_PREFIX})
        and (ended_at is null or at > ended_at)
    )
    select * from (select * from attributed union all select * from other_calls) as rows
    where ${scope.from ? sql`counted_at >= ${scope.from.toISOString()}` : sql`true`}
      and ${scope.until ? sql`counted_at < ${scope.until.toISOString()}` : sql`true`}
  ) as counted`;
}

function ownedBy(owner: Owner): Expression<unknown> {
  if ('accountId' in owner) return sql`own.account_id = ${owner.accountId}`;
  if ('repositoryId' in owner) return sql`own.repository_id = ${owner.repositoryId}`;
  return owner.repositoryIds ? sql`own.repository_id = any(${owner.repositoryIds}::text[])` : sql`true`;
}

function withRates(totals: Omit<Totals, 'key'>): Figures {
  const { proven, provable, merged, closed, usd } = totals;
  return {
    ...totals,
    provenShare: ratio(proven, provable),
    mergeRate: ratio(merged, merged + closed),
    usdPerMerged: usd === null ? null : ratio(usd, merged),
  };
}

function ratio(part: number, whole: number): number | null {
  return whole > 0 ? part / whole : null;
}
