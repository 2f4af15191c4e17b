// Finds the tasks that wait for a person. Ended tasks are reached only through open pull requests, so the cost follows
// the open work and not the history.
import { type Expression, type SqlBool, sql } from 'kysely';
import type { Database } from './tables.ts';
import { inRepositories, jsonEquals, jsonField, type RepositoryIds } from './task-list.ts';

export interface NeedsFilter {
  readonly repositoryIds: RepositoryIds;
  readonly thread?: string;
}

/** A task that waits for a time or for a free pull request slot resumes by itself. One without an origin is a terminal's. */
const WAITS_FOR_PERSON = sql`status = 'waiting' and cancellation is null and wakes_at is null and origin <> 'null'
  and strpos(state, '"stop":{"cause":"crowded"') = 0`;

/** A review has a verdict on its pull request however it ends, and any other task only if it succeeds. */
const LAST_JUDGED = sql`select * from tasks
  where thread = own.repository_id || '#' || own.issue and (status = 'succeeded' or ${jsonEquals('state', ['kind'], 'review')})
  order by position desc limit 1`;

const IS_UNPROVEN = sql`case when ${jsonEquals('state', ['candidate', 'evidence', 'proof', 'status'], 'unproven')}
  then ${jsonField('state', 'candidate', 'verdicts', 'tester', 'status')} = 'passed'
    and ${jsonField('state', 'accepted', 'tree')} is distinct from ${jsonField('state', 'candidate', 'change', 'tree')} end`;

/** Returns their ids, with the longest wait first. A task is left out once a request in its thread is queued. */
export async function findNeeds(
  db: Database,
  { repositoryIds, thread }: NeedsFilter,
  { offset, limit }: Record<'offset' | 'limit', number>,
): Promise<string[]> {
  const inThread = (column: Expression<string>): Expression<SqlBool> =>
    thread === undefined ? sql`true` : sql`${column} = ${thread}`;
  const { rows } = await sql<{ id: string }>`
    select id from (
      select id, thread, updated_at from tasks
      where ${inRepositories(repositoryIds)} and ${inThread(sql`thread`)} and ${WAITS_FOR_PERSON}
      union all
      select id, thread, updated_at
      from (
        select * from own_pulls
        where is_open and ${inRepositories(repositoryIds)} and ${inThread(sql`repository_id || '#' || issue`)}
      ) as own, lateral (${LAST_JUDGED}) as judged
      where ${IS_UNPROVEN} and (own.head is null or strpos(state, own.head) > 0) and not exists (
        select from tasks where thread = judged.thread and status in ('queued', 'running', 'waiting'))
    ) as need
    where not exists (select from requests where thread = need.thread and handled_at is null)
    order by updated_at, id offset ${offset} limit ${limit}`.execute(db);
  return rows.map(({ id }) => id);
}
