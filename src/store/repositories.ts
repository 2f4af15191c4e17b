import { sql } from 'kysely';
import type { Database } from './tables.ts';
import { REPLAY_PREFIX } from './tasks.ts';

/** The tables that hold a repository's data. Rows that refer to a task are deleted with the task, by cascade. */
const TABLES = [
  'tasks',
  'requests',
  'ignored_events',
  'baselines',
  'recipes',
  'failed_setups',
  'publications',
  'own_pulls',
  'commits',
  'trigger_labels',
  'open_checks',
  'trajectories',
  'fates',
  'postings',
  'term_counts',
  'told_patterns',
  'lessons',
  'occasions',
  'specialists',
  'backtest_cases',
  'trial_tasks',
  'facts',
  'milestones',
  'readiness',
  'actions',
  'repositories',
] as const;

export interface NamedRepository {
  readonly id: string;
  readonly accountId: string;
  /** As `owner/name`. */
  readonly name: string;
}

/** Queries about whole repositories, across tables. */
export class Repositories {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async remember({ id, accountId, name }: NamedRepository): Promise<void> {
    await sql`insert into repositories values (${id}, ${accountId}, ${name})
      on conflict (repository_id) do update set account_id = excluded.account_id, name = excluded.name
      where repositories is distinct from excluded`.execute(this.#db);
  }

  /** Returns these repositories, or all for null, sorted by name. */
  named(ids: readonly string[] | null): Promise<NamedRepository[]> {
    return this.#db
      .selectFrom('repositories')
      .select(['repository_id as id', 'account_id as accountId', 'name'])
      .$if(ids !== null, (query) => query.where(sql<boolean>`repository_id = any(${ids}::text[])`))
      .orderBy(sql`lower(name)`)
      .execute();
  }

  /** Returns up to `limit` of these ids, those with the latest tasks first. */
  async lastActive(ids: readonly string[], limit: number): Promise<string[]> {
    const { rows } = await sql<{ id: string }>`
      select given.id from unnest(${ids}::text[]) as given (id) left join tasks on repository_id = given.id
      group by given.id order by max(position) desc nulls last, given.id limit ${limit}`.execute(this.#db);
    return rows.map(({ id }) => id);
  }

  /** Returns the repositories that the account is known to have, or in which it has had a task or taught a rule. */
  async ofAccount(accountId: string): Promise<string[]> {
    const rows = await this.#db
      .selectFrom('tasks')
      .select('repository_id')
      .distinct()
      .where('account_id', '=', accountId)
      .union(this.#db.selectFrom('lessons').select('repository_id').where('account_id', '=', accountId))
      .union(this.#db.selectFrom('repositories').select('repository_id').where('account_id', '=', accountId))
      .execute();
    return rows.map((row) => row.repository_id);
  }

  /** Returns the account of the repository's latest task. */
  async accountOf(repositoryId: string): Promise<string | null> {
    const latest = this.#db.selectFrom('tasks').where('repository_id', '=', repositoryId).orderBy('position', 'desc');
    return (await latest.select('account_id').limit(1).executeTakeFirst())?.account_id ?? null;
  }

  async moveToAccount(repositoryId: string, accountId: string): Promise<void> {
    for (const table of ['tasks', 'open_checks', 'trajectories', 'lessons', 'repositories'] as const) {
      await this.#db
        .updateTable(table)
        .set({ account_id: accountId })
        .where('repository_id', '=', repositoryId)
        .execute();
    }
  }

  /** The repository's threads with a task that has not ended, or a request that waits. */
  async openThreads(repositoryId: string): Promise<string[]> {
    const { rows } = await sql<{ thread: string }>`
      select thread from tasks where repository_id = ${repositoryId} and status in ('queued', 'running', 'waiting')
      union select thread from requests where repository_id = ${repositoryId} and handled_at is null`.execute(this.#db);
    return rows.map(({ thread }) => thread);
  }

  /**
   * Returns every thread in which a worker has something to do. Replays are left out, since their own process runs
   * them.
   */
  async unfinishedThreads(): Promise<string[]> {
    const { rows } = await sql<{ thread: string }>`
      select thread from tasks where not starts_with(thread, ${REPLAY_PREFIX}) and (status in ('queued', 'running')
        or wakes_at is not null or cancellation is not null or reported_revision < revision)
      union select thread from open_checks
      union select thread from requests where handled_at is null`.execute(this.#db);
    return rows.map(({ thread }) => thread);
  }

  /** Whether a worker is running one of the repository's tasks, or is about to. */
  async isBusy(repositoryId: string): Promise<boolean> {
    const { rows } = await sql`
      select 1 from tasks where repository_id = ${repositoryId}
        and (status in ('queued', 'running') or cancellation is not null or reported_revision < revision) limit 1`.execute(
      this.#db,
    );
    return rows.length > 0;
  }

  async isKnown(repositoryId: string): Promise<boolean> {
    const selects = TABLES.map((table) => sql`select 1 from ${sql.table(table)} where repository_id = ${repositoryId}`);
    return (await sql`${sql.join(selects, sql` union all `)} limit 1`.execute(this.#db)).rows.length > 0;
  }

  /** Also deletes any rows that a crashed replay of the repository left. */
  async purge(repositoryId: string): Promise<void> {
    const ids = [repositoryId, REPLAY_PREFIX + repositoryId];
    for (const table of TABLES) await this.#db.deleteFrom(table).where('repository_id', 'in', ids).execute();
  }
}
